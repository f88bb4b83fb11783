// Everything that one load found wrong, so that a user can mend it all in one go.
#pragma once

#include "base/problem.h"

struct report;

struct report *report_create(void);
void report_destroy(struct report *report);
// Takes the problem. Of two that say the same, the graver is kept.
void report_add(struct report *report, struct problem *problem);
// It is fatal unless the place is a layer's.
void report_error(struct report *report, struct place place, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void report_warning(struct report *report, struct place place, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
// That layer's errors so far no longer reject the file.
void report_excuse(struct report *report, const char *layer);

// Of those that reject the file.
int report_error_count(const struct report *report);
bool report_is_fatal(const struct report *report);
// Further problems will not be listed, so looking for them is a waste of time.
bool report_is_full(const struct report *report);
// In the file's order. The list is the report's, and reference-counted.
GPtrArray *report_problems(struct report *report);
// One line a problem, in the file's order, with no newline at the end; null if there is none.
char *report_text(struct report *report);

// The lines of such a text with the errors first, for where there is room for only a few.
char **report_rank_lines(const char *problems);

static inline void report_destroy_at(struct report **report)
{
    report_destroy(*report);
}
#define REPORT_SCOPED __attribute__((cleanup(report_destroy_at)))
