// Everything that one load found wrong, so that a user can mend it all in one go.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Where a problem lies. The line may be 0, and the section and key NULL.
struct place {
    const char *file;
    int line;
    const char *section, *key;
};

struct report;

struct report *report_create(void);
void report_destroy(struct report *report);
void report_error(struct report *report, struct place place, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void report_warning(struct report *report, struct place place, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
int report_error_count(const struct report *report);
// Further problems will not be listed, so looking for them is a waste of time.
bool report_is_full(const struct report *report);
// One line a problem, in the file's order, with no newline at the end; NULL if there is none.
char *report_text(struct report *report);

// The lines of such a text with the errors first, for where there is room for only a few.
char **report_rank_lines(const char *problems);

static inline void report_destroy_at(struct report **report)
{
    report_destroy(*report);
}
#define REPORT_SCOPED __attribute__((cleanup(report_destroy_at)))
