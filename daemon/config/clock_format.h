// The format of a `clock`: the codes of strftime(3), and a few more that GLib has.
#pragma once

#include <stdint.h>

// In local time and UTF-8, or null if a code is unknown. The caller frees it.
char *clock_format_expand(const char *format, int64_t unix_ns);
// Whether it has names, or anything else that differs between languages.
bool clock_format_uses_locale(const char *format);
