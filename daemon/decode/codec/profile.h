// Converts a file's colours to sRGB, through the ICC profile that it carries.
#pragma once

#include "decode/codec/encoded.h"

// What the four bytes of a pixel hold beforehand.
enum profile_input {
    PROFILE_COLORS, // or greys, with alpha
    PROFILE_INKS,
    PROFILE_INKS_INVERTED,
};

struct profile;

// Null if there is nothing to do: with no data, or a profile that is sRGB in all but name. Also for
// one that cannot be used, which the sink is told of.
struct profile *profile_create(const void *data, size_t size, enum profile_input input,
                               struct sink *sink);
// Both take null too.
void profile_destroy(struct profile *profile);
void profile_apply(const struct profile *profile, uint32_t *pixels, size_t count);

static inline void profile_destroy_at(struct profile **profile)
{
    profile_destroy(*profile);
}
#define PROFILE_SCOPED __attribute__((cleanup(profile_destroy_at)))
