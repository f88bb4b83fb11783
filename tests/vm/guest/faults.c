// Preloaded into the daemon, between it and libdrm: makes the faults that QEMU cannot, and traces
// what the card is asked to do. A file in /run/faults switches each fault on.
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

#define FOLDER "/run/faults/"
#define REAL(function) ((typeof(&(function)))dlsym(RTLD_NEXT, #function))
#define IS_ON(fault) (access(FOLDER fault, F_OK) == 0)
#define STRIKES(fault) (IS_ON(fault) || unlink(FOLDER fault "-once") == 0)

#define MOST_MODES 16
#define WIDEST_ON_A_NARROW_LINK 1280
#define VBLANKS_BEFORE_WRAP 30

__attribute__((format(printf, 1, 2))) static void trace(const char *format, ...)
{
    char text[64];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    int fd = open(FOLDER "trace", O_WRONLY | O_APPEND | O_NONBLOCK | O_CLOEXEC);
    if (fd >= 0) {
        dprintf(fd, "%ld.%09ld %s\n", now.tv_sec, now.tv_nsec, text);
        close(fd);
    }
}

static int refuse(int error)
{
    errno = error;
    return -error;
}

// Returns whether the flip is refused.
static bool disturb_flip(uint32_t *flags)
{
    if (STRIKES("hang"))
        sleep(UINT_MAX);
    if (STRIKES("lost-event"))
        *flags &= ~(uint32_t)DRM_MODE_PAGE_FLIP_EVENT;
    return STRIKES("busy") || IS_ON("busy-until-modeset");
}

int drmModePageFlip(int fd, uint32_t crtc_id, uint32_t fb_id, uint32_t flags, void *user_data)
{
    int result = disturb_flip(&flags) ? refuse(EBUSY)
                                      : REAL(drmModePageFlip)(fd, crtc_id, fb_id, flags, user_data);
    if (result == 0)
        trace("flip");
    return result;
}

static struct drm_mode_rect damage;

int drmModeCreatePropertyBlob(int fd, const void *data, size_t size, uint32_t *id)
{
    if (size == sizeof damage)
        memcpy(&damage, data, size);
    return REAL(drmModeCreatePropertyBlob)(fd, data, size, id);
}

int drmModeAtomicCommit(int fd, drmModeAtomicReqPtr req, uint32_t flags, void *user_data)
{
    int result =
        disturb_flip(&flags) ? refuse(EBUSY) : REAL(drmModeAtomicCommit)(fd, req, flags, user_data);
    if (result == 0)
        trace("damage %d %d %d %d", damage.x1, damage.y1, damage.x2, damage.y2);
    return result;
}

int drmModeSetCrtc(int fd, uint32_t crtcId, uint32_t bufferId, uint32_t x, uint32_t y,
                   uint32_t *connectors, int count, drmModeModeInfoPtr mode)
{
    if (mode &&
        (STRIKES("refused-mode") || (IS_ON("narrow") && mode->hdisplay > WIDEST_ON_A_NARROW_LINK)))
        return refuse(EINVAL);
    int result = REAL(drmModeSetCrtc)(fd, crtcId, bufferId, x, y, connectors, count, mode);
    if (result == 0 && mode) {
        unlink(FOLDER "busy-until-modeset");
        unlink(FOLDER "bad-link");
        trace("modeset %d %d", mode->hdisplay, mode->vdisplay);
    } else if (result == 0) {
        trace("off");
    }
    return result;
}

// The file "modes" holds the kernel's own structures.
drmModeConnectorPtr drmModeGetConnector(int fd, uint32_t connectorId)
{
    drmModeConnector *connector = REAL(drmModeGetConnector)(fd, connectorId);
    trace("probe");
    FILE *modes = connector ? fopen(FOLDER "modes", "re") : nullptr;
    if (modes) {
        free(connector->modes);
        connector->modes = calloc(MOST_MODES, sizeof *connector->modes);
        connector->count_modes =
            (int)fread(connector->modes, sizeof *connector->modes, MOST_MODES, modes);
        fclose(modes);
    }
    return connector;
}

drmModeObjectPropertiesPtr drmModeObjectGetProperties(int fd, uint32_t object_id,
                                                      uint32_t object_type)
{
    drmModeObjectProperties *all = REAL(drmModeObjectGetProperties)(fd, object_id, object_type);
    for (uint32_t i = 0; all && i < all->count_props && IS_ON("bad-link"); i++) {
        drmModePropertyRes *property = drmModeGetProperty(fd, all->props[i]);
        if (property && strcmp(property->name, "link-status") == 0)
            all->prop_values[i] = DRM_MODE_LINK_STATUS_BAD;
        drmModeFreeProperty(property);
    }
    return all;
}

static drmEventContext daemon_context;

static void on_flip(int fd, unsigned sequence, unsigned seconds, unsigned microseconds, void *data)
{
    static unsigned shift;
    if (STRIKES("wrap"))
        shift = 0 - sequence - VBLANKS_BEFORE_WRAP;
    trace("shown %u", sequence + shift);
    daemon_context.page_flip_handler(fd, sequence + shift, seconds, microseconds, data);
}

int drmHandleEvent(int fd, drmEventContextPtr evctx)
{
    daemon_context = *evctx;
    return REAL(drmHandleEvent)(fd, &(drmEventContext){.version = 2, .page_flip_handler = on_flip});
}
