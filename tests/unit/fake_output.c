#include "fake_output.h"

#include <sys/eventfd.h>
#include <unistd.h>

static void on_vblank(void *data)
{
    struct fake_output *fake = data;
    const struct flip flip = {.on_vblank = !fake->no_vblank, .time_ns = monotonic_ns()};
    fake->output.on_flip(fake->output.data, flip);
}

static void stop(struct output *output)
{
    struct fake_output *fake = (struct fake_output *)output;
    fake->powered = false;
    if (fake->vblank.expired)
        timer_stop(&fake->vblank);
}

static bool start(struct output *output, GError **error)
{
    struct fake_output *fake = (struct fake_output *)output;
    if (fake->refuses_start)
        return fail(error, "cannot set the mode");
    if (!fake->vblank.expired)
        timer_init(&fake->vblank, nullptr, on_vblank, fake);
    timer_stop(&fake->vblank);
    fake->started_ns = monotonic_ns();
    fake->powered = true;
    fake->starts++;
    return true;
}

static bool flip(struct output *output, const struct area *damage, GError **error)
{
    struct fake_output *fake = (struct fake_output *)output;
    g_assert_true(fake->powered);
    if (fake->refuses_flips)
        return fail(error, "cannot flip");
    int64_t period_ns = (1000 * NS_PER_SECOND) / output->panel.refresh_mhz;
    int64_t wait_ns = period_ns - (monotonic_ns() - fake->started_ns) % period_ns;
    if (!fake->loses_events)
        timer_set_after(&fake->vblank, fake->no_vblank ? 0 : wait_ns);
    fake->damage = *damage;
    fake->flips++;
    return true;
}

static void dispatch([[maybe_unused]] struct output *output)
{
}

static void finish(struct output *output)
{
    struct fake_output *fake = (struct fake_output *)output;
    if (fake->vblank.expired)
        timer_finish(&fake->vblank);
    close(output->event_fd);
    for (int i = 0; i < 2; i++)
        g_free(output->buffers[i].pixels);
}

struct fake_output *fake_output_create(const char *name, struct panel panel)
{
    static const struct output_driver driver = {
        .start = start, .stop = stop, .flip = flip, .dispatch = dispatch, .finish = finish};
    struct fake_output *fake = g_atomic_rc_box_new0(struct fake_output);
    fake->output = (struct output){
        .driver = &driver,
        .name = g_strdup(name),
        .panel = panel,
        .event_fd = eventfd(0, EFD_CLOEXEC),
    };
    size_t pitch = (size_t)panel.width * sizeof(uint32_t);
    for (int i = 0; i < 2; i++)
        fake->output.buffers[i] = (struct surface){
            .pixels = g_malloc0(pitch * (size_t)panel.height),
            .width = panel.width,
            .height = panel.height,
            .pitch = pitch,
        };
    return fake;
}

uint32_t fake_output_color(const struct fake_output *fake)
{
    return output_front_buffer(&fake->output)->pixels[0] & COLOR_RGB_BITS;
}
