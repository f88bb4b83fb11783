#include "base/report.h"

#include <string.h>

// A file that is not an INI file at all would otherwise flood the log.
#define PROBLEMS_LISTED 1000

struct report {
    GPtrArray *problems;
    GHashTable *known; // the same, for finding one that says the same
    bool full, has_unlisted_error;
};

static guint hash_problem(gconstpointer data)
{
    const struct problem *problem = data;
    return g_str_hash(problem->message) + (guint)problem->line;
}

static gboolean say_the_same(gconstpointer a, gconstpointer b)
{
    return problem_equal(a, b);
}

struct report *report_create(void)
{
    struct report *report = g_new0(struct report, 1);
    report->problems = g_ptr_array_new_with_free_func(problem_destroy);
    report->known = g_hash_table_new(hash_problem, say_the_same);
    return report;
}

void report_destroy(struct report *report)
{
    if (!report)
        return;
    g_ptr_array_unref(report->problems);
    g_hash_table_unref(report->known);
    g_free(report);
}

void report_add(struct report *report, struct problem *problem)
{
    // Scenes and displays that share a layer each meet its problem.
    struct problem *known = g_hash_table_lookup(report->known, problem);
    if (known) {
        known->kind = MIN(known->kind, problem->kind);
        problem_destroy(problem);
    } else if (report->problems->len == PROBLEMS_LISTED) {
        report->full = true;
        report->has_unlisted_error |= problem_rejects(problem);
        problem_destroy(problem);
    } else {
        g_hash_table_add(report->known, problem);
        g_ptr_array_add(report->problems, problem);
    }
}

void report_error(struct report *report, struct place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    report_add(report, problem_create(place.layer ? PROBLEM_ERROR : PROBLEM_FATAL, place, message));
}

void report_warning(struct report *report, struct place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    report_add(report, problem_create(PROBLEM_WARNING, place, message));
}

void report_excuse(struct report *report, const char *layer)
{
    for (guint i = 0; i < report->problems->len; i++) {
        struct problem *problem = report->problems->pdata[i];
        if (problem->kind == PROBLEM_ERROR && g_strcmp0(problem->layer, layer) == 0)
            problem->kind = PROBLEM_EXCUSED;
    }
}

static int count_up_to(const struct report *report, enum problem_kind mildest)
{
    int count = report->has_unlisted_error;
    for (guint i = 0; i < report->problems->len; i++)
        count += ((const struct problem *)report->problems->pdata[i])->kind <= mildest;
    return count;
}

int report_error_count(const struct report *report)
{
    return count_up_to(report, PROBLEM_ERROR);
}

bool report_is_fatal(const struct report *report)
{
    return count_up_to(report, PROBLEM_FATAL) > 0;
}

bool report_is_full(const struct report *report)
{
    return report->full;
}

static int compare_lines(gconstpointer a, gconstpointer b)
{
    return (*(const struct problem *const *)a)->line - (*(const struct problem *const *)b)->line;
}

GPtrArray *report_problems(struct report *report)
{
    g_ptr_array_sort(report->problems, compare_lines);
    return report->problems;
}

char *report_text(struct report *report)
{
    const GPtrArray *problems = report_problems(report);
    if (problems->len == 0)
        return nullptr;
    GString *text = g_string_new(nullptr);
    for (guint i = 0; i < problems->len; i++) {
        g_autofree char *line = problem_text(problems->pdata[i]);
        g_string_append_printf(text, "%s%s", i ? "\n" : "", line);
    }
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
            if ((strstr(*line, ": warning: ") != nullptr) == warnings)
                g_strv_builder_add(ranked, *line);
    return g_strv_builder_end(ranked);
}
