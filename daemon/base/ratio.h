// Exact fractions, so that motion and sizes never drift by a rounding error.
#pragma once

#include <stdint.h>

// In lowest terms, with a positive denominator.
struct ratio {
    int64_t numerator, denominator;
};

struct ratio ratio_of(int64_t numerator, int64_t denominator);
// A result whose terms outgrow 63 bits keeps the precision of a double.
struct ratio ratio_add(struct ratio a, struct ratio b);
struct ratio ratio_multiply(struct ratio a, struct ratio b);
struct ratio ratio_divide(struct ratio a, struct ratio b);
struct ratio ratio_times(struct ratio a, int64_t factor);
// floor(a * count) for count >= 0, with no overflow on the way.
int64_t ratio_floor_times(struct ratio a, int64_t count);
int64_t ratio_ceil_times(struct ratio a, int64_t count);
// A half goes up.
int64_t ratio_round(struct ratio a);

static inline bool ratio_equal(struct ratio a, struct ratio b)
{
    return a.numerator == b.numerator && a.denominator == b.denominator;
}

static inline double ratio_to_double(struct ratio a)
{
    return (double)a.numerator / (double)a.denominator;
}

// Never negative.
static inline int64_t floor_modulo(int64_t value, int64_t divisor)
{
    int64_t rest = value % divisor;
    return rest < 0 ? rest + divisor : rest;
}

static inline int64_t floor_divide(int64_t value, int64_t divisor)
{
    return value / divisor - (value % divisor < 0);
}
