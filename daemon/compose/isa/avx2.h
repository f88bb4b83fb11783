#pragma once

#define VECTOR_BYTES 32
#define SLICE_ENTRIES 16
#define MAX_SHUFFLED_PALETTE 96
#define NATIVE __m256i
#define INTRINSIC(name) _mm256_##name

#include "compose/isa/x86.h"

INLINE void stream(void *to, bytes vector)
{
    _mm256_stream_si256(to, (__m256i)vector);
}

INLINE bytes deal(bytes vector)
{
    __m256i order = _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7);
    return (bytes)_mm256_permutevar8x32_epi32((__m256i)vector, order);
}

INLINE bytes shuffle_slice(const uint8_t *table, bytes index)
{
    __m256i slice = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)table));
    // From 16 up, the sum has its top bit set, which the shuffle turns into 0.
    return (bytes)_mm256_shuffle_epi8(slice,
                                      _mm256_adds_epu8((__m256i)index, _mm256_set1_epi8(0x70)));
}
