// A display in memory. It acts like a card with no vblank: each flip is done at once.
#include <errno.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/memory.h"
#include "output/output.h"

#define ROW_ALIGNMENT 64

struct headless {
    struct output output;
    char *memory;
};

static bool headless_start([[maybe_unused]] struct output *output, [[maybe_unused]] GError **error)
{
    return true;
}

static bool headless_flip(struct output *output, [[maybe_unused]] const struct area *damage,
                          GError **error)
{
    return eventfd_write(output->event_fd, 1) == 0 ||
           fail(error, "cannot flip: %s", g_strerror(errno));
}

static void headless_dispatch(struct output *output)
{
    eventfd_t flips;
    if (eventfd_read(output->event_fd, &flips) == 0)
        output->on_flip(output->data, (struct flip){.on_vblank = false});
}

static void headless_finish(struct output *output)
{
    memory_free(((struct headless *)output)->memory);
    if (output->event_fd >= 0)
        close(output->event_fd);
}

static const struct output_driver driver = {
    .start = headless_start,
    .flip = headless_flip,
    .dispatch = headless_dispatch,
    .finish = headless_finish,
};

struct output *output_create_in_memory(const char *name, const struct panel *panel, GError **error)
{
    struct headless *headless = g_atomic_rc_box_new0(struct headless);
    struct output *output = &headless->output;
    *output = (struct output){
        .driver = &driver,
        .name = g_strdup(name),
        .panel = *panel,
        .in_memory = true,
        .event_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
    };
    size_t pitch = ((size_t)panel->width * sizeof(uint32_t) + ROW_ALIGNMENT - 1) / ROW_ALIGNMENT *
                   ROW_ALIGNMENT;
    uint64_t bytes = (uint64_t)pitch * (uint64_t)panel->height;
    if (output->event_fd < 0)
        error_set(error, "%s", g_strerror(errno));
    else
        headless->memory = memory_allocate(2 * bytes + ROW_ALIGNMENT, error);
    if (!headless->memory) {
        g_prefix_error(error, "a screen of %dx%d ", panel->width, panel->height);
        output_unref(output);
        return nullptr;
    }
    char *aligned = headless->memory + -(uintptr_t)headless->memory % ROW_ALIGNMENT;
    for (size_t i = 0; i < 2; i++)
        output->buffers[i] = (struct surface){
            .pixels = (uint32_t *)(aligned + i * bytes),
            .width = panel->width,
            .height = panel->height,
            .pitch = pitch,
        };
    return output;
}
