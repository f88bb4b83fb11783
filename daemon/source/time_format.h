// The words of a `clock`.
#pragma once

#include <stdint.h>

// In local time. The caller frees it.
char *time_format(const char *format, int64_t unix_ns);
// The next time at which they may be different.
int64_t time_format_next_change(const char *format, int64_t unix_ns);
