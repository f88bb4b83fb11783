#include "output/kms.h"

#include <drm_fourcc.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "output/damage.h"
#include "output/modes.h"

struct dumb_buffer {
    uint32_t handle, framebuffer_id;
    uint64_t size;
};

struct kms {
    struct output output;
    struct route route;
    struct dumb_buffer buffers[2];
    struct damage_plane plane;
    uintptr_t awaited_flip; // its serial number, or 0
    unsigned last_sequence;
};

static bool refused(const char *action, GError **error)
{
    return fail(error, "cannot %s: %s", action, g_strerror(errno));
}

static bool create_buffer(int fd, struct dumb_buffer *buffer, struct surface *surface,
                          GError **error)
{
    uint32_t width = (uint32_t)surface->width, height = (uint32_t)surface->height, pitch;
    uint64_t offset;
    if (drmModeCreateDumbBuffer(fd, width, height, 32, 0, &buffer->handle, &pitch, &buffer->size) ||
        drmModeAddFB2(fd, width, height, DRM_FORMAT_XRGB8888, (uint32_t[4]){buffer->handle},
                      (uint32_t[4]){pitch}, (uint32_t[4]){}, &buffer->framebuffer_id, 0) ||
        drmModeMapDumbBuffer(fd, buffer->handle, &offset))
        return refused("make a frame buffer", error);
    void *pixels =
        mmap(nullptr, (size_t)buffer->size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, (off_t)offset);
    if (pixels == MAP_FAILED)
        return refused("map a frame buffer", error);
    surface->pixels = pixels;
    surface->pitch = pitch;
    // Fault the pages in now, and not in the middle of the first two frames.
    memset(pixels, 0, (size_t)buffer->size);
    return true;
}

static void destroy_buffer(int fd, const struct dumb_buffer *buffer, const struct surface *surface)
{
    if (surface->pixels)
        munmap(surface->pixels, (size_t)buffer->size);
    if (buffer->framebuffer_id)
        drmModeRmFB(fd, buffer->framebuffer_id);
    if (buffer->handle)
        drmModeDestroyDumbBuffer(fd, buffer->handle);
}

static bool kms_start(struct output *output, GError **error)
{
    struct kms *kms = (struct kms *)output;
    struct route *route = &kms->route;
    kms->awaited_flip = 0;
    if (!g_ptr_array_find(route->card->started, kms, nullptr))
        g_ptr_array_add(route->card->started, kms);
    if (drmModeSetCrtc(route->card->fd, route->crtc_id, kms->buffers[output->back].framebuffer_id,
                       0, 0, &route->connector_id, 1, &route->mode) != 0)
        return refused("set the mode", error);
    drmModeSetCursor(route->card->fd, route->crtc_id, 0, 0, 0); // one that a desktop left behind
    kms->plane = damage_plane_find(route->card, kms->buffers[output->back].framebuffer_id);
    return true;
}

static void kms_stop(struct output *output)
{
    struct kms *kms = (struct kms *)output;
    kms->awaited_flip = 0;
    drmModeSetCrtc(kms->route.card->fd, kms->route.crtc_id, 0, 0, 0, nullptr, 0, nullptr);
}

// An event may outlive its output, so it carries a serial number and not a pointer.
static bool kms_flip(struct output *output, const struct area *damage, GError **error)
{
    static uintptr_t serial;
    struct kms *kms = (struct kms *)output;
    const struct route *route = &kms->route;
    uint32_t framebuffer_id = kms->buffers[output->back].framebuffer_id;
    bool partial = damage->end[X] - damage->start[X] < output->panel.width ||
                   damage->end[Y] - damage->start[Y] < output->panel.height;
    serial = serial % G_MAXINT32 + 1;
    void *token = GSIZE_TO_POINTER(serial);
    if (!(partial && damage_plane_flip(&kms->plane, route->card, framebuffer_id, damage, token)) &&
        drmModePageFlip(route->card->fd, route->crtc_id, framebuffer_id, DRM_MODE_PAGE_FLIP_EVENT,
                        token) != 0)
        return refused("flip", error);
    kms->awaited_flip = serial;
    return true;
}

// libdrm gives its handlers no context but the event's own.
static const struct card *dispatching_card;

static void on_page_flip([[maybe_unused]] int fd, unsigned sequence, unsigned seconds,
                         unsigned microseconds, void *serial)
{
    for (guint i = 0; i < dispatching_card->started->len; i++) {
        struct kms *kms = dispatching_card->started->pdata[i];
        if (kms->awaited_flip != (uintptr_t)serial)
            continue;
        struct flip flip = {
            .on_vblank = sequence != kms->last_sequence,
            .time_ns = seconds * INT64_C(1'000'000'000) + microseconds * INT64_C(1000),
        };
        kms->awaited_flip = 0;
        kms->last_sequence = sequence;
        kms->output.on_flip(kms->output.data, flip);
        return;
    }
}

static void kms_dispatch(struct output *output)
{
    dispatching_card = ((struct kms *)output)->route.card;
    drmHandleEvent(output->event_fd,
                   &(drmEventContext){.version = 2, .page_flip_handler = on_page_flip});
}

static bool is_shown(const struct kms *kms)
{
    drmModeCrtc *crtc = drmModeGetCrtc(kms->route.card->fd, kms->route.crtc_id);
    bool shown = crtc && (crtc->buffer_id == kms->buffers[0].framebuffer_id ||
                          crtc->buffer_id == kms->buffers[1].framebuffer_id);
    drmModeFreeCrtc(crtc);
    return shown;
}

static void kms_finish(struct output *output)
{
    struct kms *kms = (struct kms *)output;
    struct card *card = kms->route.card;
    // Without its buffer the CRTC would run on, and a display that is plugged in again would get no
    // full modeset.
    if (output->on_flip && g_ptr_array_remove(card->started, kms) && is_shown(kms))
        kms_stop(output);
    for (int i = 0; i < 2; i++)
        destroy_buffer(card->buffer_fd, &kms->buffers[i], &output->buffers[i]);
    if (output->event_fd >= 0)
        close(output->event_fd);
    card_unref(card);
}

static const struct output_driver driver = {
    .start = kms_start,
    .stop = kms_stop,
    .flip = kms_flip,
    .dispatch = kms_dispatch,
    .finish = kms_finish,
};

static int rotation_of(const struct card *card, const drmModeConnector *connector)
{
    // Normal, upside down, left side up and right side up.
    static const int degrees[] = {0, 180, 270, 90};
    uint64_t orientation = 0;
    card_property(card, connector->connector_id, "panel orientation", &orientation);
    return orientation < G_N_ELEMENTS(degrees) ? degrees[orientation] : 0;
}

struct output *kms_create(const struct route *route, const drmModeConnector *connector,
                          GError **error)
{
    struct kms *kms = g_atomic_rc_box_new0(struct kms);
    struct card *card = card_ref(route->card);
    kms->route = *route;
    struct output *output = &kms->output;
    *output = (struct output){
        .driver = &driver,
        .name = connector_name(connector),
        .panel = {.width = route->mode.hdisplay,
                  .height = route->mode.vdisplay,
                  .refresh_mhz = mode_refresh_mhz(&route->mode),
                  .rotation = rotation_of(card, connector)},
        // An event loop watches a descriptor only once, and outputs may share a card.
        .event_fd = fcntl(card->fd, F_DUPFD_CLOEXEC, 0),
    };
    bool made = output->event_fd >= 0 || refused("watch the card", error);
    for (int i = 0; made && i < 2; i++) {
        output->buffers[i] =
            (struct surface){.width = output->panel.width, .height = output->panel.height};
        made = create_buffer(card->buffer_fd, &kms->buffers[i], &output->buffers[i], error);
    }
    if (!made)
        g_clear_pointer(&output, output_unref);
    return output;
}

const struct route *kms_route(const struct output *output)
{
    return output && output->driver == &driver ? &((const struct kms *)output)->route : nullptr;
}
