// Where frames go: a KMS display, or one in memory. Draw into the back buffer, then show it.
#pragma once

#include "base/error.h"
#include "base/pixel.h"

struct flip {
    bool on_vblank;  // otherwise the display has no vblank, and the flip was done at once
    int64_t time_ns; // of that vblank, on CLOCK_MONOTONIC
};

// Reference-counted. It may be made on any thread, but is then used on the loop.
struct output {
    const struct output_driver *driver;
    char *name;
    struct panel panel;
    struct surface buffers[2];
    int back;
    bool in_memory; // the buffers are quick to read
    int rotation;   // degrees clockwise by which the picture is rotated in the buffers
    int event_fd;   // call output_dispatch when it is readable
    void (*on_flip)(void *data, struct flip flip);
    void *data;
};

struct output_driver {
    bool (*start)(struct output *output, GError **error);
    void (*stop)(struct output *output); // may be null
    bool (*flip)(struct output *output, const struct area *damage, GError **error);
    void (*dispatch)(struct output *output);
    void (*finish)(struct output *output);
};

struct output *output_create_in_memory(const char *name, const struct panel *panel, GError **error);
struct output *output_ref(struct output *output);
void output_unref(struct output *output);

// Sets the mode and shows the back buffer, at once. A flip that was under way is forgotten.
bool output_start(struct output *output, GError **error);
// Powers the display down, until the next start.
void output_stop(struct output *output);
// Shows the back buffer at the next vblank. Draw nothing until `on_flip` has been called. Outside
// `damage`, the buffer is like the one on the screen, and as it was when it was last shown.
bool output_flip(struct output *output, const struct area *damage, GError **error);
void output_dispatch(struct output *output);

static inline const struct surface *output_back_buffer(const struct output *output)
{
    return &output->buffers[output->back];
}

// The one that was last flipped to.
static inline const struct surface *output_front_buffer(const struct output *output)
{
    return &output->buffers[!output->back];
}
