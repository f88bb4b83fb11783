// The words of a `clock`.
#pragma once

#include <stdint.h>

// In local time, and empty while the clock was never set. The caller frees it.
char *time_format(const char *format, int64_t unix_ns);
// The next time at which they may be different.
int64_t time_format_next_change(const char *format, int64_t unix_ns);
// What this machine lacks to show them in its language, or null. The caller frees it.
char *time_format_remark(const char *format);
