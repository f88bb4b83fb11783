// A config, and for each of its displays an output and a playlist that suit each other. Preparing
// one changes nothing on a screen, so it is done on a worker thread and then committed or
// discarded.
#pragma once

#include "output/output.h"
#include "scene/playlist.h"

struct output_config_entry {
    const struct display_config *display;
    struct output *output; // NULL while there is none
    struct playlist *playlist;
    char *remark; // why there is no output, or how it differs from what was asked for
    int refusals; // this and the following are as in struct display_request
    bool only_unplugged, provisional;
};

struct output_config {
    struct config *config; // NULL in an empty output config
    enum { FROM_FILE, FROM_LAST_GOOD, FROM_ERROR_SCREEN } origin;
    GPtrArray *cards; // that are held; may be NULL
    struct output_config_entry *entries;
    guint count;
};

// What takes the place of real displays.
struct backend {
    const char *name; // for a display that has none
    struct panel panel;
    struct output *(*create)(const char *name, const struct panel *panel, GError **error);
    bool every_host; // also for the displays of other machines
};

struct output_config_options {
    const struct kernels *kernels;
    const struct backend *backend; // NULL for real displays
    int64_t unix_ns;
    bool search;        // the displays may have changed
    bool away;          // the console has them
    bool clocks, texts; // to be brought up to date in shows that stay
    bool lenient;       // as for show_create
};

// Takes over from `before` whatever still holds. Fails if the report has errors.
bool output_config_prepare(struct output_config *output_config, struct config *config,
                           const struct output_config *before,
                           const struct output_config_options *options, struct report *report);
void output_config_copy(struct output_config *copy, const struct output_config *output_config);
// Outputs that have been started must be let go of on the loop's thread; the rest anywhere.
void output_config_release_outputs(struct output_config *output_config);
void output_config_finish(struct output_config *output_config);
// The entry for the display of that name, which may be NULL.
struct output_config_entry *output_config_find(const struct output_config *output_config,
                                               const char *name);

static inline guint output_config_card_count(const struct output_config *output_config)
{
    return output_config->cards ? output_config->cards->len : 0;
}
