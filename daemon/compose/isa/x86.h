// What the x86 sets share. Each names its intrinsics through NATIVE and INTRINSIC.
#pragma once

#include <immintrin.h>

#include "compose/isa/vector.h"

static void stream_fence(void)
{
    _mm_sfence();
}

INLINE shorts divide_by_255(shorts value)
{
    return (shorts)INTRINSIC(mulhi_epu16)((NATIVE)(value + 128), INTRINSIC(set1_epi16)(257));
}

// x86 unpacks each 16-byte lane by itself, which is why the wider sets have a `deal`.
INLINE void interleave(const bytes channels[4], bytes out[4])
{
    NATIVE blue = (NATIVE)channels[0], green = (NATIVE)channels[1];
    NATIVE red = (NATIVE)channels[2], alpha = (NATIVE)channels[3];
    NATIVE low[] = {INTRINSIC(unpacklo_epi8)(blue, green), INTRINSIC(unpacklo_epi8)(red, alpha)};
    NATIVE high[] = {INTRINSIC(unpackhi_epi8)(blue, green), INTRINSIC(unpackhi_epi8)(red, alpha)};
    out[0] = (bytes)INTRINSIC(unpacklo_epi16)(low[0], low[1]);
    out[1] = (bytes)INTRINSIC(unpackhi_epi16)(low[0], low[1]);
    out[2] = (bytes)INTRINSIC(unpacklo_epi16)(high[0], high[1]);
    out[3] = (bytes)INTRINSIC(unpackhi_epi16)(high[0], high[1]);
}
