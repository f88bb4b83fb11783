#include "config/scan.h"

#include <glib.h>
#include <string.h>

#include "base/pixel.h"
#include "config/color_names.h"
#include "config/spaces.h"

#define MAX_NUMBER 1'000'000
// Digits after the twelfth decimal move nothing by a pixel in a century.
#define FINEST_DENOMINATOR INT64_C(1'000'000'000'000)
#define MINUS_SIGN "\u2212"

static const char *skip_space(const char *at)
{
    while (is_invisible(at))
        at = g_utf8_next_char(at);
    return at;
}

bool scan_end(const char **at)
{
    return *skip_space(*at) == '\0';
}

bool scan_word(const char **at, const char *word)
{
    const char *next = skip_space(*at);
    for (; *word; word++) {
        if (*word == '/')
            next = skip_space(next);
        if (g_ascii_tolower(*next) != g_ascii_tolower(*word))
            return false;
        next = *word == '/' ? skip_space(next + 1) : next + 1;
    }
    *at = next;
    return true;
}

static bool scan_decimal(const char **at, struct ratio *number)
{
    const char *next = skip_space(*at);
    int64_t numerator = 0, denominator = 1;
    if (!g_ascii_isdigit(next[*next == '.']))
        return false;
    for (; g_ascii_isdigit(*next); next++) {
        numerator = numerator * 10 + (*next - '0');
        if (numerator > MAX_NUMBER)
            return false;
    }
    if (*next == '.' && g_ascii_isdigit(next[1]))
        for (next++; g_ascii_isdigit(*next); next++)
            if (denominator < FINEST_DENOMINATOR) {
                numerator = numerator * 10 + (*next - '0');
                denominator *= 10;
            }
    *number = ratio_of(numerator, denominator);
    *at = next;
    return true;
}

bool scan_number(const char **at, struct ratio *number)
{
    const char *next = *at;
    bool negative =
        !scan_word(&next, "+") && (scan_word(&next, "-") || scan_word(&next, MINUS_SIGN));
    if (!scan_decimal(&next, number))
        return false;
    *at = next;
    struct ratio divisor;
    if (scan_word(&next, "/") && scan_decimal(&next, &divisor) && ratio_to_double(divisor) >= 1) {
        *number = ratio_divide(*number, divisor);
        *at = next;
    }
    if (negative)
        number->numerator = -number->numerator;
    return true;
}

bool scan_integer(const char **at, int least, int most, int *integer)
{
    const char *next = *at;
    struct ratio number;
    if (!scan_decimal(&next, &number) || number.denominator != 1 || number.numerator < least ||
        number.numerator > most)
        return false;
    *integer = (int)number.numerator;
    *at = next;
    return true;
}

bool scan_dash(const char **at)
{
    return scan_word(at, "-") || scan_word(at, "\u2013");
}

bool scan_length(const char **at, struct length *length)
{
    if (!scan_number(at, &length->amount))
        return false;
    length->unit = scan_word(at, "%") ? LENGTH_SHARE : LENGTH_PIXELS;
    if (length->unit == LENGTH_SHARE)
        length->amount = ratio_divide(length->amount, ratio_of(100, 1));
    else
        scan_word(at, "px");
    return true;
}

static bool parse_hex_color(const char *digits, size_t count, uint32_t *color)
{
    uint32_t rgba = 0;
    for (size_t i = 0; i < count; i++) {
        if (!g_ascii_isxdigit(digits[i]))
            return false;
        uint32_t digit = (uint32_t)g_ascii_xdigit_value(digits[i]);
        rgba = count <= 4 ? rgba << 8 | digit * 0x11 : rgba << 4 | digit;
    }
    *color = count % 4 == 0 ? color_with_alpha(rgba >> 8, rgba & 0xff) : rgba | COLOR_BLACK;
    return count == 3 || count == 4 || count == 6 || count == 8;
}

bool scan_color(const char **at, uint32_t *color)
{
    const char *word = skip_space(*at);
    size_t length = *word == '#';
    while (g_ascii_isalnum(word[length]))
        length++;
    g_autofree char *name = g_strndup(word, length);
    if (*word == '#' ? !parse_hex_color(word + 1, length - 1, color) : !color_by_name(name, color))
        return false;
    *at = word + length;
    return true;
}
