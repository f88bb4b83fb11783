// What every instruction set's header starts from, once it has set VECTOR_BYTES.
#pragma once

#include <stdint.h>

#define INLINE static inline __attribute__((always_inline))

typedef uint8_t bytes __attribute__((vector_size(VECTOR_BYTES)));
typedef uint16_t shorts __attribute__((vector_size(VECTOR_BYTES)));
