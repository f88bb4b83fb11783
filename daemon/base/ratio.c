#include "base/ratio.h"

#include <glib.h>
#include <math.h>
#include <stdckdint.h>
#include <stdlib.h>

// Both are at least zero, and `b` is more.
static int64_t common_divisor(int64_t a, int64_t b)
{
    for (int64_t rest = a % b; rest != 0; rest = a % b) {
        a = b;
        b = rest;
    }
    return b;
}

struct ratio ratio_of(int64_t numerator, int64_t denominator)
{
    int64_t divisor = common_divisor(llabs(numerator), llabs(denominator));
    if (denominator < 0)
        divisor = -divisor;
    return (struct ratio){numerator / divisor, denominator / divisor};
}

static struct ratio approximate(double value)
{
    int exponent;
    value = CLAMP(value, -0x1p60, 0x1p60);
    frexp(value, &exponent);
    int bits = CLAMP(61 - exponent, 0, 61);
    return ratio_of(llround(ldexp(value, bits)), INT64_C(1) << bits);
}

struct ratio ratio_add(struct ratio a, struct ratio b)
{
    int64_t divisor = common_divisor(a.denominator, b.denominator);
    int64_t left, right, sum, denominator;
    if (ckd_mul(&left, a.numerator, b.denominator / divisor) ||
        ckd_mul(&right, b.numerator, a.denominator / divisor) ||
        ckd_mul(&denominator, a.denominator, b.denominator / divisor) || ckd_add(&sum, left, right))
        return approximate(ratio_to_double(a) + ratio_to_double(b));
    return ratio_of(sum, denominator);
}

struct ratio ratio_multiply(struct ratio a, struct ratio b)
{
    struct ratio left = ratio_of(a.numerator, b.denominator);
    struct ratio right = ratio_of(b.numerator, a.denominator);
    struct ratio product;
    if (ckd_mul(&product.numerator, left.numerator, right.numerator) ||
        ckd_mul(&product.denominator, left.denominator, right.denominator))
        return approximate(ratio_to_double(a) * ratio_to_double(b));
    return product;
}

struct ratio ratio_divide(struct ratio a, struct ratio b)
{
    return ratio_multiply(a, ratio_of(b.denominator, b.numerator));
}

struct ratio ratio_times(struct ratio a, int64_t factor)
{
    return ratio_multiply(a, (struct ratio){factor, 1});
}

int64_t ratio_floor_times(struct ratio a, int64_t count)
{
    int64_t product;
    if (!ckd_mul(&product, a.numerator, count))
        return floor_divide(product, a.denominator);

    // Long multiplication a bit at a time: 32-bit CPUs have no 128-bit type.
    uint64_t denominator = (uint64_t)a.denominator;
    uint64_t fraction = (uint64_t)floor_modulo(a.numerator, a.denominator);
    uint64_t quotient = 0, rest = 0;
    for (int bit = 62; bit >= 0; bit--) {
        quotient = 2 * quotient + 2 * rest / denominator;
        rest = 2 * rest % denominator + ((count >> bit & 1) ? fraction : 0);
        quotient += rest / denominator;
        rest %= denominator;
    }
    return floor_divide(a.numerator, a.denominator) * count + (int64_t)quotient;
}

int64_t ratio_ceil_times(struct ratio a, int64_t count)
{
    a.numerator = -a.numerator;
    return -ratio_floor_times(a, count);
}

int64_t ratio_round(struct ratio a)
{
    int64_t rest = floor_modulo(a.numerator, a.denominator);
    return floor_divide(a.numerator, a.denominator) + (rest >= a.denominator - rest);
}
