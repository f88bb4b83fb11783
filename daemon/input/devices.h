// The seat's input devices, as they come and go. Keyboards are kept from the console meanwhile.
#pragma once

#include "base/error.h"
#include "input/event.h"

// It follows one finger or button at a time.
struct devices *devices_create(void (*on_event)(void *data, const struct user_event *event),
                               void *data, GError **error);
void devices_destroy(struct devices *devices);
// Call devices_dispatch when it is readable.
int devices_fd(const struct devices *devices);
void devices_dispatch(struct devices *devices);
