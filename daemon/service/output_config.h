// An output configuration: for each display of this machine, what the file asks for and the output
// that has been found. Finding one changes nothing on a screen, so it can be discarded.
#pragma once

#include "config/config.h"
#include "output/backend.h"

// It is made and destroyed on the loop, as outputs that have been started must be let go of there.
struct output_config {
    struct head *heads; // in the order of the displays
    guint count;
    GPtrArray *cards;        // to hold; null until the search
    GPtrArray *cards_before; // that the search starts from, until it ends; may be null
};

// Ready for a search. `before` may be null.
struct output_config *output_config_create(const GPtrArray *displays,
                                           const struct output_config *before);
void output_config_destroy(struct output_config *config);

// On a worker.
void output_config_search(struct output_config *config, const struct backend *backend);
// In place of that: no outputs and no cards, for that reason.
void output_config_leave_empty(struct output_config *config, const char *remark);
// Back on the loop.
void output_config_end_search(struct output_config *config);

// Whether the displays ask for the same as it was made for. `config` may be null.
bool output_config_suits(const struct output_config *config, const GPtrArray *displays);
// The head of that name, which may be null, as may `config`; or null.
struct head *output_config_find(const struct output_config *config, const char *name);
// Whether the display asks for the same as the head.
bool head_suits(const struct head *head, const struct display_config *display);
