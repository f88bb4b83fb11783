#pragma once

#define VECTOR_BYTES 16
#define MAX_SHUFFLED_PALETTE 0 // SSE2 has no byte shuffle
#define NATIVE __m128i
#define INTRINSIC(name) _mm_##name

#include "compose/isa/x86.h"

INLINE void stream(void *to, bytes vector)
{
    _mm_stream_si128(to, (__m128i)vector);
}

INLINE bytes deal(bytes vector)
{
    return vector;
}
