#include <glib.h>
#include <string.h>

#include "output/modes.h"

#define MODE(khz, width, total_width, height, total_height, ...)                                   \
    {khz,                                                                                          \
     .hdisplay = (width),                                                                          \
     .htotal = (total_width),                                                                      \
     .vdisplay = (height),                                                                         \
     .vtotal = (total_height),                                                                     \
     __VA_ARGS__}
#define PREFERRED .type = DRM_MODE_TYPE_PREFERRED
#define INTERLACED .flags = DRM_MODE_FLAG_INTERLACE

// A 4K television on a port that carries 4K only at 30 Hz.
static const drmModeModeInfo television[] = {
    MODE(297000, 3840, 4400, 2160, 2250, PREFERRED),
    MODE(297000, 4096, 5500, 2160, 2250),
    MODE(162000, 1600, 2160, 1200, 1250),
    MODE(74250, 1920, 2200, 1080, 1125, INTERLACED),
    MODE(148352, 1920, 2200, 1080, 1125),
    MODE(148500, 1920, 2640, 1080, 1125),
    MODE(148500, 1920, 2200, 1080, 1125),
    MODE(297000, 1920, 2200, 1080, 1125),
    MODE(74250, 1280, 1650, 720, 750),
};

static void check_choice(const drmModeModeInfo *offered, size_t count, struct panel wanted,
                         const char *expected, bool matches)
{
    g_autofree drmModeModeInfo *modes = g_memdup2(offered, count * sizeof *modes);
    modes_sort(modes, (int)count, &wanted);
    g_autofree char *chosen = mode_describe(modes);
    g_assert_cmpstr(chosen, ==, expected);
    g_assert_true(mode_matches(modes, &wanted) == matches);
}

static void test_television(void)
{
    static const struct {
        struct panel wanted;
        const char *expected;
        bool matches;
    } cases[] = {
        {{}, "1920x1080@60", true},
        {{1920, 1080}, "1920x1080@60", true},
        {{1920, 1080, 59940}, "1920x1080@59.94", true},
        {{1920, 1080, 60000}, "1920x1080@60", true},
        {{1920, 1080, 50000}, "1920x1080@50", true},
        {{3840, 2160}, "3840x2160@30", true},
        {{1280, 720, 50000}, "1280x720@60", false},
        {{3840, 2160, 60000}, "1920x1080@60", false},
        {{1366, 768}, "1920x1080@60", false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        check_choice(television, G_N_ELEMENTS(television), cases[i].wanted, cases[i].expected,
                     cases[i].matches);
}

static void test_a_smooth_preferred_mode_wins(void)
{
    const drmModeModeInfo modes[] = {television[6], MODE(74250, 1280, 1980, 720, 750, PREFERRED),
                                     television[8]};
    check_choice(modes, G_N_ELEMENTS(modes), (struct panel){}, "1280x720@50", true);
}

static void test_a_slow_display_gets_what_it_has(void)
{
    check_choice(television, 2, (struct panel){}, "3840x2160@30", true);
    check_choice(television + 3, 1, (struct panel){}, "1920x1080i@60", true);
}

static void test_rate_is_exact(void)
{
    g_assert_cmpint(mode_refresh_mhz(&television[4]), ==, 59940);
    g_assert_cmpint(mode_refresh_mhz(&(drmModeModeInfo)MODE(1, 320, 320, 240, 240)), ==, 60000);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/modes/television", test_television);
    g_test_add_func("/modes/preferred", test_a_smooth_preferred_mode_wins);
    g_test_add_func("/modes/slow", test_a_slow_display_gets_what_it_has);
    g_test_add_func("/modes/rate", test_rate_is_exact);
    return g_test_run();
}
