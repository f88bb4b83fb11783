#pragma once

#include <arm_neon.h>

#define VECTOR_BYTES 16
#define SLICE_ENTRIES 64
#define MAX_SHUFFLED_PALETTE 128

#include "compose/isa/vector.h"

// Arm cores notice a run of whole-line stores and stop caching them by themselves.
INLINE void stream(void *to, bytes vector)
{
    vst1q_u8(to, vector);
}

static void stream_fence(void)
{
}

INLINE shorts divide_by_255(shorts value)
{
    return vrshrq_n_u16(vrsraq_n_u16(value, value, 8), 8);
}

INLINE bytes deal(bytes vector)
{
    return vector;
}

INLINE void interleave(const bytes channels[4], bytes out[4])
{
    uint8x16x2_t blue_red = vzipq_u8(channels[0], channels[2]);
    uint8x16x2_t green_alpha = vzipq_u8(channels[1], channels[3]);
    out[0] = vzip1q_u8(blue_red.val[0], green_alpha.val[0]);
    out[1] = vzip2q_u8(blue_red.val[0], green_alpha.val[0]);
    out[2] = vzip1q_u8(blue_red.val[1], green_alpha.val[1]);
    out[3] = vzip2q_u8(blue_red.val[1], green_alpha.val[1]);
}

INLINE bytes shuffle_slice(const uint8_t *table, bytes index)
{
    return vqtbl4q_u8(vld1q_u8_x4(table), index);
}
