#include "decode/codec/profile.h"

#include <lcms2.h>
#include <stdlib.h>

#define BATCH_PIXELS 1024
// The profiles that call themselves sRGB differ by this much, through rounding.
#define SRGB_TOLERANCE 1

struct profile {
    cmsHTRANSFORM transform;
    enum profile_input input;
    bool is_grey;
};

void profile_apply(const struct profile *profile, uint32_t *pixels, size_t count)
{
    for (size_t done = 0; profile && done < count; done += BATCH_PIXELS) {
        uint32_t *batch = pixels + done, converted[BATCH_PIXELS];
        size_t size = MIN(count - done, BATCH_PIXELS);
        cmsDoTransform(profile->transform, batch, converted, (cmsUInt32Number)size);
        for (size_t i = 0; i < size; i++)
            batch[i] = color_with_alpha(
                converted[i], profile->input == PROFILE_COLORS ? color_alpha(batch[i]) : 255);
    }
}

static bool keeps_color(const struct profile *profile, uint32_t color)
{
    uint32_t converted = color;
    profile_apply(profile, &converted, 1);
    for (int channel = 0; channel < 3; channel++)
        if (abs((int)color_channel(color, channel) - (int)color_channel(converted, channel)) >
            SRGB_TOLERANCE)
            return false;
    return true;
}

// Editors add such a profile unasked. Converting by it would spoil key colours, and take time.
static bool is_srgb(const struct profile *profile)
{
    for (uint32_t level = 0; level < 256; level += 5) {
        const uint32_t rest = 255 - level;
        if (!keeps_color(profile, color_of(255, level, level, level)))
            return false;
        if (!profile->is_grey && !(keeps_color(profile, color_of(255, level, rest, 128)) &&
                                   keeps_color(profile, color_of(255, 128, level, rest)) &&
                                   keeps_color(profile, color_of(255, rest, 128, level))))
            return false;
    }
    return true;
}

static cmsUInt32Number layout_of(const struct profile *profile)
{
    if (profile->input != PROFILE_COLORS)
        return profile->input == PROFILE_INKS ? TYPE_CMYK_8 : TYPE_CMYK_8_REV;
    return profile->is_grey ? TYPE_GRAY_8 | EXTRA_SH(3) : TYPE_BGRA_8;
}

struct profile *profile_create(const void *data, size_t size, enum profile_input input,
                               struct sink *sink)
{
    if (!data || size == 0)
        return nullptr;
    cmsHPROFILE own = cmsOpenProfileFromMem(data, (cmsUInt32Number)size);
    cmsHPROFILE srgb = cmsCreate_sRGBProfile();
    PROFILE_SCOPED struct profile *profile = g_new(struct profile, 1);
    *profile = (struct profile){
        .input = input,
        .is_grey = own && cmsGetColorSpace(own) == cmsSigGrayData,
    };
    if (own && srgb)
        profile->transform = cmsCreateTransform(own, layout_of(profile), srgb, TYPE_BGRA_8,
                                                INTENT_PERCEPTUAL, cmsFLAGS_BLACKPOINTCOMPENSATION);
    cmsCloseProfile(own);
    cmsCloseProfile(srgb);
    if (!profile->transform) {
        sink->note(sink, DECODER_WARNING,
                   "has a colour profile that cannot be applied, so its colours may be off; export "
                   "it in sRGB");
        return nullptr;
    }
    if (input == PROFILE_COLORS && is_srgb(profile))
        return nullptr;
    sink->colors_were_converted = true;
    return g_steal_pointer(&profile);
}

void profile_destroy(struct profile *profile)
{
    if (profile && profile->transform)
        cmsDeleteTransform(profile->transform);
    g_free(profile);
}
