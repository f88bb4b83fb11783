// Memory whose size the user's files decide. It comes out of one budget, and asking can fail.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

// Returns zeroed memory, or null and a message that names the budget.
void *memory_allocate(uint64_t size, GError **error);
// Like realloc: `block` may be null, and stays valid on failure. Added bytes are not zeroed.
void *memory_resize(void *block, uint64_t size, GError **error);
void memory_free(void *block);
size_t memory_size(const void *block);

// "4.1 MB". The caller frees it.
char *memory_describe(uint64_t size);

// Charges the budget for memory that a library is about to allocate, and refunds it.
bool memory_reserve(uint64_t size, GError **error);
void memory_release(uint64_t size);

uint64_t memory_budget(void);
uint64_t memory_left(void);
// Sets the error of asking for more than is left. Is false.
bool memory_refuse(uint64_t size, GError **error);
// Sets the error of a decoder that has reached its cap, and needs an unknown amount more. Is false.
bool memory_exhaust(uint64_t cap, GError **error);
// Whether it is either of those errors.
bool memory_was_short(const GError *error);
// How much was asked for and refused, if that is the error; otherwise 0.
uint64_t memory_shortfall(const GError *error);

// For a decoder, whose budget is its parent's: `borrow` returns once that much is granted in all.
void memory_borrow_from(void (*borrow)(uint64_t total));

static inline void memory_free_at(void *variable)
{
    memory_free(*(void **)variable);
}
#define MEMORY_SCOPED __attribute__((cleanup(memory_free_at)))
