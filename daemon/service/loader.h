// Runs one load at a time on a worker thread, and shows its result from the next frame on.
#pragma once

#include "service/daemon.h"

// Wishes that come in during a load are all served by the next.
enum wish {
    WISH_RELOAD = 1 << 0, // somebody asks for the file to be read
    WISH_RETRY = 1 << 1,  // the same, by itself and quietly
    WISH_SEARCH = 1 << 2,
    WISH_CLOCKS = 1 << 3,
    WISH_TEXTS = 1 << 4,
};

struct loader *loader_create(struct daemon *daemon);
void loader_destroy(struct loader *loader);
void loader_wish(struct loader *loader, unsigned wishes);
// `client` gets the verdict of a load that starts after this call.
void loader_reload_for(struct loader *loader, struct client *client);
