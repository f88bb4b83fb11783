#include "output/damage.h"

struct damage_plane damage_plane_find(const struct card *card, uint32_t framebuffer_id)
{
    struct damage_plane found = {};
    drmModePlaneRes *planes = drmModeGetPlaneResources(card->fd);
    for (uint32_t i = 0; planes && i < planes->count_planes && !found.id; i++) {
        drmModePlane *plane = drmModeGetPlane(card->fd, planes->planes[i]);
        found.id = plane && plane->fb_id == framebuffer_id ? plane->plane_id : 0;
        drmModeFreePlane(plane);
    }
    drmModeFreePlaneResources(planes);
    if (found.id) {
        found.framebuffer_property = card_property(card, found.id, "FB_ID", nullptr);
        found.damage_property = card_property(card, found.id, "FB_DAMAGE_CLIPS", nullptr);
    }
    return found;
}

bool damage_plane_flip(const struct damage_plane *plane, const struct card *card,
                       uint32_t framebuffer_id, const struct area *damage, void *token)
{
    // The kernel has no way to be told that nothing has changed.
    struct drm_mode_rect clip = {.x2 = 1, .y2 = 1};
    if (!area_is_empty(damage))
        clip = (struct drm_mode_rect){
            .x1 = damage->start[X],
            .y1 = damage->start[Y],
            .x2 = damage->end[X],
            .y2 = damage->end[Y],
        };
    uint32_t blob;
    if (!plane->damage_property ||
        drmModeCreatePropertyBlob(card->fd, &clip, sizeof clip, &blob) != 0)
        return false;
    drmModeAtomicReq *request = drmModeAtomicAlloc();
    bool queued =
        drmModeAtomicAddProperty(request, plane->id, plane->framebuffer_property, framebuffer_id) >=
            0 &&
        drmModeAtomicAddProperty(request, plane->id, plane->damage_property, blob) >= 0 &&
        drmModeAtomicCommit(card->fd, request, DRM_MODE_ATOMIC_NONBLOCK | DRM_MODE_PAGE_FLIP_EVENT,
                            token) == 0;
    drmModeAtomicFree(request);
    drmModeDestroyPropertyBlob(card->fd, blob);
    return queued;
}
