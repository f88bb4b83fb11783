// Reads the words that values are made of. Each function skips white space, and moves on only if
// it finds what it is asked for.
#pragma once

#include "config/values.h"

// 12, -0.75 or 1/3, up to a million either way.
bool scan_number(const char **at, struct ratio *number);
bool scan_integer(const char **at, int least, int most, int *integer);
// Ignores case, and lets white space stand around a slash.
bool scan_word(const char **at, const char *word);
bool scan_dash(const char **at);
bool scan_length(const char **at, struct length *length);
bool scan_color(const char **at, uint32_t *color);
bool scan_end(const char **at);
