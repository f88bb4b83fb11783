#include "cli/program.h"

#include <locale.h>
#include <malloc.h>
#include <stdio.h>
#include <string.h>

#include "base/clock.h"

#define LAST_YEAR 2200
#define MAPPED_BLOCK_BYTES (2 << 20)

void program_parse_options(GOptionContext *context, int *argc, char ***argv)
{
    // Left to itself, malloc raises this, and each thread's heap holds on to freed pictures, which
    // the budget knows nothing of.
    mallopt(M_MMAP_THRESHOLD, MAPPED_BLOCK_BYTES);
    // Dates follow the user's language. Numbers do not: other programs read them.
    if (!setlocale(LC_ALL, "")) {
        // One category whose locale is missing fails them all.
        setlocale(LC_CTYPE, "");
        setlocale(LC_TIME, "");
    }
    setlocale(LC_NUMERIC, "C");
    gboolean version = FALSE;
    const GOptionEntry entries[] = {
        {"version", 0, 0, G_OPTION_ARG_NONE, &version, "Show the version", nullptr},
        {},
    };
    g_option_context_add_main_entries(context, entries, nullptr);
    g_autoptr(GError) error = nullptr;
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
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : nullptr;
    g_autofree char *problem = valid ? value_parse(type, valid, value) : nullptr;
    if (problem)
        program_misused("%s: %s", option, problem);
}

struct panel program_panel(const char *size, const char *rate)
{
    int pixels[AXES] = {1920, 1080}, refresh_mhz = 60000;
    program_parse_value("--size", &value_size, size, pixels);
    program_parse_value("--rate", &value_rate, rate, &refresh_mhz);
    return (struct panel){
        .width = pixels[X],
        .height = pixels[Y],
        .refresh_mhz = refresh_mhz,
    };
}

int64_t program_unix_ns(const char *date)
{
    if (!date)
        return realtime_ns();
    g_autoptr(GTimeZone) zone = g_time_zone_new_local();
    // The seconds may be left out, and so may the time.
    const char *rest = g_pattern_match_simple("*-*-*T??:??", date) ? ":00"
                       : strchr(date, ':') || strchr(date, 'T')    ? ""
                                                                   : "T00:00:00";
    g_autofree char *whole = g_strconcat(date, rest, nullptr);
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(whole, zone);
    if (!time || g_date_time_get_year(time) < 1970 || g_date_time_get_year(time) > LAST_YEAR)
        program_misused("--date: \"%s\" is not a time from 1970 to %d; write 2027-03-01T09:30:00",
                        date, LAST_YEAR);
    return g_date_time_to_unix(time) * NS_PER_SECOND +
           g_date_time_get_microsecond(time) * NS_PER_US;
}

const struct kernels *program_kernels(void)
{
    g_autoptr(GError) error = nullptr;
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
