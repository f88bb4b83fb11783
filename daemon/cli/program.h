// What the programs have in common: options, messages and exit statuses.
#pragma once

#include <stdlib.h>

#include "compose/kernels.h"
#include "config/values.h"

#define EXIT_USAGE 2

// Parses the options and leaves the other arguments. Exits after --help, --version or a mistake.
void program_parse_options(GOptionContext *context, int *argc, char ***argv);
// Exits if the text is no such value. A null text leaves the value as it is.
void program_parse_value(const char *option, const struct value_type *type, const char *text,
                         void *value);
// From --size and --rate, either of which may be null. Exits on a mistake.
struct panel program_panel(const char *size, const char *rate);
// From --date, or the present for null. Exits on a mistake.
int64_t program_unix_ns(const char *date);
// Obeys PARALLAXD_SIMD, or exits.
const struct kernels *program_kernels(void);

[[noreturn]] void program_misused(const char *format, ...) G_GNUC_PRINTF(1, 2);
// Prints the error, and returns EXIT_FAILURE.
int program_failed(const GError *error);
