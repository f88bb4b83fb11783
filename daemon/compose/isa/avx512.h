// AVX-512 with BW and VBMI: Ice Lake, Zen 4 and later.
#pragma once

#define VECTOR_BYTES 64
#define SLICE_ENTRIES 64
#define MAX_SHUFFLED_PALETTE 256
#define NATIVE __m512i
#define INTRINSIC(name) _mm512_##name

#include "compose/isa/x86.h"

INLINE void stream(void *to, bytes vector)
{
    _mm512_stream_si512(to, (__m512i)vector);
}

INLINE bytes deal(bytes vector)
{
    __m512i order = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    return (bytes)_mm512_permutexvar_epi32(order, (__m512i)vector);
}

INLINE bytes shuffle_slice(const uint8_t *table, bytes index)
{
    __mmask64 within = _mm512_cmplt_epu8_mask((__m512i)index, _mm512_set1_epi8(SLICE_ENTRIES));
    return (bytes)_mm512_maskz_permutexvar_epi8(within, (__m512i)index, _mm512_loadu_si512(table));
}
