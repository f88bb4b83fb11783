#include "base/report.h"

#include <string.h>

// A file that is not an INI file at all would otherwise flood the log.
#define PROBLEMS_LISTED 1000
#define CHARACTERS_AT_EACH_END 500L

struct problem {
    int line;
    char *text;
};

struct report {
    GArray *problems;
    GHashTable *texts; // owns them
    int errors;
    bool full;
};

struct report *report_create(void)
{
    struct report *report = g_new0(struct report, 1);
    report->problems = g_array_new(FALSE, FALSE, sizeof(struct problem));
    report->texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return report;
}

void report_destroy(struct report *report)
{
    if (!report)
        return;
    g_array_unref(report->problems);
    g_hash_table_unref(report->texts);
    g_free(report);
}

// Users' text must not steer a terminal, forge a log line, spoil JSON or fill a log.
static char *printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    glong length;
    g_autofree gunichar *characters = g_utf8_to_ucs4_fast(valid, -1, &length);
    GString *result = g_string_new(NULL);
    for (glong i = 0; i < length; i++) {
        if (i == CHARACTERS_AT_EACH_END && length > 2 * CHARACTERS_AT_EACH_END) {
            g_string_append(result, "\u2026");
            i = length - CHARACTERS_AT_EACH_END;
        }
        gunichar character = characters[i] == '\t' ? ' ' : characters[i];
        g_string_append_unichar(result, g_unichar_iscntrl(character) ? '?' : character);
    }
    return g_string_free(result, FALSE);
}

G_GNUC_PRINTF(4, 0)
static void report_add(struct report *report, struct place place, const char *severity,
                       const char *format, va_list arguments)
{
    if (report->problems->len == PROBLEMS_LISTED) {
        report->full = true;
        return;
    }
    g_autoptr(GString) text = g_string_new(place.file);
    if (place.line > 0)
        g_string_append_printf(text, ":%d", place.line);
    g_string_append(text, ": ");
    if (place.section)
        g_string_append_printf(text, "[%s]%s", place.section, place.key ? " " : ": ");
    if (place.key)
        g_string_append_printf(text, "%s: ", place.key);
    g_string_append(text, severity);
    g_string_append_vprintf(text, format, arguments);
    struct problem problem = {.line = place.line, .text = printable(text->str)};
    // Scenes and displays that share a layer each meet its problem.
    if (g_hash_table_contains(report->texts, problem.text)) {
        g_free(problem.text);
        return;
    }
    g_hash_table_add(report->texts, problem.text);
    g_array_append_val(report->problems, problem);
}

void report_error(struct report *report, struct place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_add(report, place, "", format, arguments);
    va_end(arguments);
    report->errors++;
}

void report_warning(struct report *report, struct place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_add(report, place, "warning: ", format, arguments);
    va_end(arguments);
}

int report_error_count(const struct report *report)
{
    return report->errors;
}

bool report_is_full(const struct report *report)
{
    return report->full;
}

static int compare_lines(gconstpointer a, gconstpointer b)
{
    return ((const struct problem *)a)->line - ((const struct problem *)b)->line;
}

char *report_text(struct report *report)
{
    if (report->problems->len == 0)
        return NULL;
    g_array_sort(report->problems, compare_lines);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < report->problems->len; i++)
        g_string_append_printf(text, "%s%s", i ? "\n" : "",
                               g_array_index(report->problems, struct problem, i).text);
    if (report->full)
        g_string_append(text, "\nand more problems");
    return g_string_free(text, FALSE);
}

char **report_rank_lines(const char *problems)
{
    g_auto(GStrv) lines = g_strsplit(problems, "\n", -1);
    g_autoptr(GStrvBuilder) ranked = g_strv_builder_new();
    for (int warnings = 0; warnings < 2; warnings++)
        for (char **line = lines; *line; line++)
            if ((strstr(*line, ": warning: ") != NULL) == warnings)
                g_strv_builder_add(ranked, *line);
    return g_strv_builder_end(ranked);
}
