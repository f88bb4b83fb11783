// What tells one file's contents from another's. It is no defence against forgery.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <xxhash.h>

struct digest {
    uint64_t low, high;
};

static inline struct digest digest_from_hash(XXH128_hash_t hash)
{
    return (struct digest){.low = hash.low64, .high = hash.high64};
}

static inline struct digest digest_of(const void *data, size_t size)
{
    return digest_from_hash(XXH3_128bits(data, size));
}

static inline bool digest_equal(struct digest a, struct digest b)
{
    return a.low == b.low && a.high == b.high;
}
