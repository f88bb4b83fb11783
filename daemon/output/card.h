// A DRM card that can drive a display.
#pragma once

#include <sys/types.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

#include "base/error.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(drmModeRes, drmModeFreeResources)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(drmModeConnector, drmModeFreeConnector)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(drmModeEncoder, drmModeFreeEncoder)

// Reference-counted.
struct card {
    char *path;
    dev_t number;
    int fd; // master, if no other program was
    // A second open file, which owns the buffers. Whoever holds it keeps the picture up, without
    // being master.
    int buffer_fd;
    GPtrArray *started; // the outputs that may get flip events; not owned
};

// The paths of all cards, whatever they can do. The caller frees the list.
char **card_list_paths(void);
// Null without an error for a card that cannot drive a display.
struct card *card_open(const char *path, GError **error);
struct card *card_ref(struct card *card);
void card_unref(gpointer card);

// As the kernel spells it: "HDMI-A-1".
char *connector_name(const drmModeConnector *connector);
// The id of a connector's or a plane's property, or 0 if it has none. If it has one, `value` is
// set, unless that is null.
uint32_t card_property(const struct card *card, uint32_t object_id, const char *name,
                       uint64_t *value);
