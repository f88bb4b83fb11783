// A config, and for each of its displays an output and a show that suit each other. Preparing one
// changes nothing on a screen, so it is done on a worker thread and then committed or discarded.
#pragma once

#include "output/output.h"
#include "scene/show.h"

struct lineup_entry {
    const struct display_config *display;
    struct output *output; // NULL while there is none
    struct show *show;
    char *remark; // why there is no output, or how it differs from what was asked for
    int refusals; // this and the following are as in struct display_request
    bool only_unplugged, provisional;
};

struct lineup {
    struct config *config; // NULL in an empty lineup
    enum { FROM_FILE, FROM_LAST_GOOD, FROM_ERROR_SCREEN } origin;
    GPtrArray *cards; // that are held; may be NULL
    struct lineup_entry *entries;
    guint count;
};

// What takes the place of real displays.
struct stand_in {
    const char *name; // for a display that has none
    struct panel panel;
    struct output *(*create)(const char *name, const struct panel *panel, GError **error);
    bool every_host; // also for the displays of other machines
};

struct lineup_options {
    const struct kernels *kernels;
    const struct stand_in *stand_in; // NULL for real displays
    int64_t unix_ns;
    bool search;        // the displays may have changed
    bool away;          // the console has them
    bool clocks, texts; // to be brought up to date in shows that stay
    bool lenient;       // as for show_create
};

// Takes over from `before` whatever still holds. Fails if the report has errors.
bool lineup_prepare(struct lineup *lineup, struct config *config, const struct lineup *before,
                    const struct lineup_options *options, struct report *report);
void lineup_copy(struct lineup *copy, const struct lineup *lineup);
// Outputs that have been started must be let go of on the loop's thread; the rest anywhere.
void lineup_release_outputs(struct lineup *lineup);
void lineup_finish(struct lineup *lineup);
// The entry for the display of that name, which may be NULL.
struct lineup_entry *lineup_find(const struct lineup *lineup, const char *name);

static inline guint lineup_card_count(const struct lineup *lineup)
{
    return lineup->cards ? lineup->cards->len : 0;
}
