// Finds a display for each request. It may run on any thread, and changes nothing on a screen.
#pragma once

#include "output/output.h"

struct display_request {
    const char *device, *connector; // NULL for any
    struct panel mode;              // what is 0 is left open
    int refusals;                   // how often the card would not set the mode that was found
    struct output *current;         // given back as `found` if it is still the right one

    // The answer, which the caller frees.
    struct output *found;
    char *remark;        // why none was found, or how it differs from the request
    const char *blamed;  // the key that the remark is about, if any
    bool only_unplugged; // an event will tell when that changes
    bool provisional;    // the display has not said what it is, as happens while a TV wakes
};

// `held` lists the cards that the last search returned, or is NULL. The result lists those to hold
// from now on: while a card is held, the console stays off it.
GPtrArray *search_displays(const GPtrArray *held, struct display_request *requests, size_t count);
