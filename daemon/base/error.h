// Failures that are told to a person. Those that a caller must tell apart have a function
// for that.
#pragma once

#include <glib.h>

// Sets `error` to the message and yields false, for `return fail(error, ...)`.
#define fail(error, ...) (error_set(error, __VA_ARGS__), false)

void error_set(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
