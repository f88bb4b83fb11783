#include "output/output.h"

struct output *output_ref(struct output *output)
{
    return output ? g_atomic_rc_box_acquire(output) : NULL;
}

static void output_finish(gpointer data)
{
    struct output *output = data;
    output->driver->finish(output);
    g_free(output->name);
}

void output_unref(struct output *output)
{
    if (output)
        g_atomic_rc_box_release_full(output, output_finish);
}

bool output_start(struct output *output, GError **error)
{
    bool shown = output->driver->start(output, error);
    output->back ^= shown;
    return shown;
}

void output_stop(struct output *output)
{
    if (output->driver->stop)
        output->driver->stop(output);
}

bool output_flip(struct output *output, const struct area *damage)
{
    bool queued = output->driver->flip(output, damage);
    output->back ^= queued;
    return queued;
}

void output_dispatch(struct output *output)
{
    output->driver->dispatch(output);
}
