#include "output/modes.h"

#include <glib.h>
#include <stdlib.h>

#include "base/ratio.h"

#define SMOOTH_MHZ 49500 // 50 Hz, as loosely as displays keep it
#define USUAL_MHZ 60000
#define RATE_TOLERANCE_MHZ 500
#define CRITERIA 8

static bool is_interlaced(const drmModeModeInfo *mode)
{
    return mode->flags & DRM_MODE_FLAG_INTERLACE;
}

int mode_refresh_mhz(const drmModeModeInfo *mode)
{
    int64_t clocks = (int64_t)mode->htotal * mode->vtotal * MAX(mode->vscan, 1) *
                     (mode->flags & DRM_MODE_FLAG_DBLSCAN ? 2 : 1);
    int64_t fields = is_interlaced(mode) ? 2 : 1;
    int64_t mhz = clocks ? ratio_round(ratio_of(mode->clock * fields * 1'000'000, clocks)) : 0;
    // Panels on SPI and USB make up their timings, some to no rate at all.
    return mhz >= 1000 && mhz <= 1'000'000 ? (int)mhz : USUAL_MHZ;
}

char *mode_describe(const drmModeModeInfo *mode)
{
    return g_strdup_printf("%ux%u%s@%g", mode->hdisplay, mode->vdisplay,
                           is_interlaced(mode) ? "i" : "",
                           (double)ratio_round(ratio_of(mode_refresh_mhz(mode), 10)) / 100);
}

static bool has_size(const drmModeModeInfo *mode, int width, int height)
{
    return mode->hdisplay == width && mode->vdisplay == height;
}

bool mode_matches(const drmModeModeInfo *mode, const struct panel *wanted)
{
    return (!wanted->width || has_size(mode, wanted->width, wanted->height)) &&
           (!wanted->refresh_mhz ||
            abs(mode_refresh_mhz(mode) - wanted->refresh_mhz) <= RATE_TOLERANCE_MHZ);
}

struct preference {
    const struct panel *wanted;
    drmModeModeInfo preferred;
};

// Lower is better, and each criterion outweighs all that follow it.
static void score(const drmModeModeInfo *mode, const struct preference *preference,
                  int64_t scores[CRITERIA])
{
    const struct panel *wanted = preference->wanted;
    const drmModeModeInfo *preferred = &preference->preferred;
    int mhz = mode_refresh_mhz(mode), best_mhz = mode_refresh_mhz(preferred);
    if (wanted->refresh_mhz || best_mhz < SMOOTH_MHZ)
        best_mhz = wanted->refresh_mhz ? wanted->refresh_mhz : USUAL_MHZ;
    int64_t shape = (int64_t)mode->hdisplay * preferred->vdisplay;
    int64_t other_shape = (int64_t)preferred->hdisplay * mode->vdisplay;
    int64_t excess = (int64_t)mode->hdisplay * mode->vdisplay -
                     (int64_t)preferred->hdisplay * preferred->vdisplay;
    scores[0] = !mode_matches(mode, wanted);
    scores[1] = is_interlaced(mode) || mhz < SMOOTH_MHZ;
    scores[2] = !has_size(mode, wanted->width, wanted->height);
    scores[3] = llabs(shape - other_shape) * 50 > shape; // the display would stretch it
    scores[4] = excess > 0;
    scores[5] = llabs(excess);
    scores[6] = is_interlaced(mode);
    scores[7] = 2 * abs(mhz - best_mhz) + !(mode->type & DRM_MODE_TYPE_PREFERRED);
}

static int compare_modes(gconstpointer a, gconstpointer b, gpointer preference)
{
    int64_t first[CRITERIA], second[CRITERIA];
    score(a, preference, first);
    score(b, preference, second);
    for (int i = 0; i < CRITERIA; i++)
        if (first[i] != second[i])
            return first[i] < second[i] ? -1 : 1;
    return 0;
}

void modes_sort(drmModeModeInfo *modes, int count, const struct panel *wanted)
{
    if (count == 0)
        return;
    struct preference preference = {.wanted = wanted, .preferred = modes[0]};
    for (int i = count - 1; i >= 0; i--)
        if (modes[i].type & DRM_MODE_TYPE_PREFERRED)
            preference.preferred = modes[i];
    qsort_r(modes, (size_t)count, sizeof *modes, compare_modes, &preference);
}
