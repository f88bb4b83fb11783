// An output in a desktop window, in which the mouse is a finger. It shows the picture upright.
#pragma once

#include "input/event.h"
#include "output/output.h"

// Fails where there is no desktop.
bool sdl_init(GError **error);
// The window opens when the output is started.
struct output *sdl_output_create(const char *name, const struct panel *panel, GError **error);
// Returns false once the user wants to leave.
bool sdl_poll(void (*on_event)(void *data, const struct user_event *event), void *data);
