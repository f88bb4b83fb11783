// Where outputs come from: real cards, or something that takes their place.
#pragma once

#include "output/output.h"

// One display that the INI file asks for, and what has been found for it.
struct head {
    char *name;               // of its section; may be null
    char *device, *connector; // null for any
    struct panel mode;        // what is 0 is left open
    int refusals;             // how often the card would not set the mode that was found
    struct output *previous;  // it becomes `output` if it is still the right one

    struct output *output;
    char *remark;       // why there is none, or how it differs from the request
    const char *blamed; // the key that the remark is about, if any
    bool awaits_event;  // there is none, and a hotplug event will tell when that may change
    bool provisional;   // the display has not said what it is, as happens while a TV wakes
};

struct backend {
    // Finds an output for each head. It runs on a worker, and changes nothing on a screen. `held`
    // lists the cards that the last search returned, or is null, and the result those to hold from
    // now on: while a card is held, the console stays off it.
    GPtrArray *(*search)(const struct backend *backend, const GPtrArray *held, struct head *heads,
                         size_t count);
    struct panel panel; // to check a file against, for a display that has no output

    // Only for one that makes its outputs up, all with that panel.
    struct output *(*create)(const char *name, const struct panel *panel, GError **error);
    const char *default_name;
    bool every_host; // also for the displays of other machines
};

extern const struct backend kms_backend;

struct backend backend_virtual(struct output *(*create)(const char *name, const struct panel *panel,
                                                        GError **error),
                               const char *default_name, struct panel panel);

static inline bool backend_is_virtual(const struct backend *backend)
{
    return backend->create != nullptr;
}
