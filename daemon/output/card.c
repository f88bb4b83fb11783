#include "output/card.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

char **card_list_paths(void)
{
    glob_t found = {};
    bool any = glob(DRM_DIR_NAME "/card[0-9]*", 0, nullptr, &found) == 0;
    char **paths = any ? g_strdupv(found.gl_pathv) : g_new0(char *, 1);
    globfree(&found);
    return paths;
}

static bool can_drive_display(int fd)
{
    uint64_t has_dumb_buffers = 0;
    g_autoptr(drmModeRes) resources = drmModeGetResources(fd);
    return resources && resources->count_crtcs > 0 && resources->count_connectors > 0 &&
           drmGetCap(fd, DRM_CAP_DUMB_BUFFER, &has_dumb_buffers) == 0 && has_dumb_buffers;
}

struct card *card_open(const char *path, GError **error)
{
    const int flags = O_RDWR | O_CLOEXEC | O_NONBLOCK | O_NOCTTY;
    struct card *card = g_atomic_rc_box_new0(struct card);
    card->path = g_strdup(path);
    card->started = g_ptr_array_new();
    card->fd = open(path, flags);
    card->buffer_fd = card->fd < 0 ? -1 : open(path, flags);
    struct stat status;
    if (card->buffer_fd < 0 || fstat(card->fd, &status) != 0) {
        error_set(error, "%s: %s%s", path, g_strerror(errno),
                  errno == EACCES ? "; it takes the group \"video\"" : "");
    } else if (can_drive_display(card->fd)) {
        card->number = status.st_rdev;
        drmSetClientCap(card->fd, DRM_CLIENT_CAP_ATOMIC, 1); // for damage, if it is to be had
        return card;
    }
    card_unref(card);
    return nullptr;
}

struct card *card_ref(struct card *card)
{
    return g_atomic_rc_box_acquire(card);
}

static void card_finish(gpointer data)
{
    struct card *card = data;
    if (card->buffer_fd >= 0)
        close(card->buffer_fd);
    // With the last file that is open on a card, the kernel brings the console back.
    if (card->fd >= 0)
        close(card->fd);
    g_ptr_array_unref(card->started);
    g_free(card->path);
}

void card_unref(gpointer card)
{
    g_atomic_rc_box_release_full(card, card_finish);
}

char *connector_name(const drmModeConnector *connector)
{
    const char *type = drmModeGetConnectorTypeName(connector->connector_type);
    return g_strdup_printf("%s-%u", type ? type : "Unknown", connector->connector_type_id);
}

uint32_t card_property(const struct card *card, uint32_t object_id, const char *name,
                       uint64_t *value)
{
    uint32_t id = 0;
    drmModeObjectProperties *all =
        drmModeObjectGetProperties(card->fd, object_id, DRM_MODE_OBJECT_ANY);
    for (uint32_t i = 0; all && i < all->count_props && !id; i++) {
        drmModePropertyRes *property = drmModeGetProperty(card->fd, all->props[i]);
        id = property && g_str_equal(property->name, name) ? property->prop_id : 0;
        if (id && value)
            *value = all->prop_values[i];
        drmModeFreeProperty(property);
    }
    drmModeFreeObjectProperties(all);
    return id;
}
