#include "cli/program.h"

#include <locale.h>
#include <stdio.h>

void program_parse_options(GOptionContext *context, int *argc, char ***argv)
{
    // Dates follow the user's language. Numbers do not: other programs read them.
    setlocale(LC_ALL, "");
    setlocale(LC_NUMERIC, "C");
    gboolean version = FALSE;
    const GOptionEntry entries[] = {
        {"version", 0, 0, G_OPTION_ARG_NONE, &version, "Show the version", NULL},
        {0},
    };
    g_option_context_add_main_entries(context, entries, NULL);
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse(context, argc, argv, &error))
        program_misused("%s", error->message);
    if (version) {
        printf("%s %s\n", g_get_prgname(), PARALLAXD_VERSION);
        exit(EXIT_SUCCESS);
    }
}

void program_parse_value(const char *option, const struct value_type *type, const char *text,
                         void *value)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    g_autofree char *problem = valid ? value_parse(type, valid, value) : NULL;
    if (problem)
        program_misused("%s: %s", option, problem);
}

const struct kernels *program_kernels(void)
{
    g_autoptr(GError) error = NULL;
    const struct kernels *kernels = kernels_choose(g_getenv("PARALLAXD_SIMD"), &error);
    if (!kernels)
        program_misused("PARALLAXD_SIMD: %s", error->message);
    return kernels;
}

void program_misused(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s: %s\nSee \"%s --help\".\n", g_get_prgname(), text, g_get_prgname());
    exit(EXIT_USAGE);
}

int program_failed(const GError *error)
{
    fprintf(stderr, "%s: %s\n", g_get_prgname(), error->message);
    return EXIT_FAILURE;
}
