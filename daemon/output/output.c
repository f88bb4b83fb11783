#include "output/output.h"

#include "base/thread.h"

struct output *output_ref(struct output *output)
{
    return output ? g_atomic_rc_box_acquire(output) : nullptr;
}

static void output_finish(gpointer data)
{
    struct output *output = data;
    // One that a player has had may be on a screen.
    if (output->on_flip)
        assert_on_loop();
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
    assert_on_loop();
    bool shown = output->driver->start(output, error);
    output->back ^= shown;
    return shown;
}

void output_stop(struct output *output)
{
    assert_on_loop();
    if (output->driver->stop)
        output->driver->stop(output);
}

bool output_flip(struct output *output, const struct area *damage, GError **error)
{
    assert_on_loop();
    bool queued = output->driver->flip(output, damage, error);
    output->back ^= queued;
    return queued;
}

void output_dispatch(struct output *output)
{
    output->driver->dispatch(output);
}
