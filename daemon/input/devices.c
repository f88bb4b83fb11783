#include "input/devices.h"

#include <errno.h>
#include <fcntl.h>
#include <libinput.h>
#include <linux/input-event-codes.h>
#include <unistd.h>

#include "base/clock.h"
#include "input/keyboard.h"

#define BUTTON_SLOT (-2) // a touch screen for one finger has -1

struct devices {
    struct libinput *libinput;
    void (*on_deed)(void *data, const struct deed *deed);
    void *data;
    struct libinput_device *pressing; // NULL if nothing is down
    int slot;
    bool held[KEY_CNT];
};

static int open_device(const char *path, int flags, G_GNUC_UNUSED void *data)
{
    int fd = open(path, flags | O_CLOEXEC);
    if (fd < 0)
        return -errno;
    keyboard_grab(fd);
    return fd;
}

static void close_device(int fd, G_GNUC_UNUSED void *data)
{
    close(fd);
}

struct devices *devices_create(void (*on_deed)(void *data, const struct deed *deed), void *data,
                               GError **error)
{
    static const struct libinput_interface interface = {open_device, close_device};
    struct devices *devices = g_new0(struct devices, 1);
    struct udev *udev = udev_new();
    devices->libinput = libinput_udev_create_context(&interface, NULL, udev);
    devices->on_deed = on_deed;
    devices->data = data;
    udev_unref(udev);
    if (devices->libinput && libinput_udev_assign_seat(devices->libinput, "seat0") == 0)
        return devices;
    error_set(error, "cannot watch for input devices");
    devices_destroy(devices);
    return NULL;
}

void devices_destroy(struct devices *devices)
{
    if (devices)
        libinput_unref(devices->libinput);
    g_free(devices);
}

int devices_fd(const struct devices *devices)
{
    return libinput_get_fd(devices->libinput);
}

// Returns whether the deed is of the press that is being followed, or of a pointer that hovers.
static bool follow(struct devices *devices, struct libinput_device *device, int slot,
                   const struct deed *deed)
{
    if (!devices->pressing && deed->kind == DEED_PRESS) {
        devices->pressing = device;
        devices->slot = slot;
    }
    if (devices->pressing != device || devices->slot != slot)
        return !devices->pressing && slot == BUTTON_SLOT && deed->kind == DEED_MOVE;
    if (deed->kind == DEED_RELEASE || deed->kind == DEED_CANCEL)
        devices->pressing = NULL;
    return true;
}

static bool read_touch(struct devices *devices, struct libinput_event *event, struct deed *deed)
{
    struct libinput_event_touch *touch = libinput_event_get_touch_event(event);
    enum libinput_event_type type = libinput_event_get_type(event);
    deed->kind = type == LIBINPUT_EVENT_TOUCH_DOWN     ? DEED_PRESS
                 : type == LIBINPUT_EVENT_TOUCH_MOTION ? DEED_MOVE
                 : type == LIBINPUT_EVENT_TOUCH_UP     ? DEED_RELEASE
                                                       : DEED_CANCEL;
    deed->time_ns = (int64_t)libinput_event_touch_get_time_usec(touch) * NS_PER_US;
    if (deed->kind == DEED_PRESS || deed->kind == DEED_MOVE) {
        deed->place = PLACE_ON_PANEL;
        deed->at[X] = libinput_event_touch_get_x_transformed(touch, 1);
        deed->at[Y] = libinput_event_touch_get_y_transformed(touch, 1);
    }
    return follow(devices, libinput_event_get_device(event), libinput_event_touch_get_slot(touch),
                  deed);
}

static bool read_pointer(struct devices *devices, struct libinput_event *event, struct deed *deed)
{
    struct libinput_event_pointer *pointer = libinput_event_get_pointer_event(event);
    enum libinput_event_type type = libinput_event_get_type(event);
    deed->kind = DEED_MOVE;
    deed->time_ns = (int64_t)libinput_event_pointer_get_time_usec(pointer) * NS_PER_US;
    if (type == LIBINPUT_EVENT_POINTER_MOTION) {
        deed->place = PLACE_RELATIVE;
        deed->at[X] = libinput_event_pointer_get_dx(pointer);
        deed->at[Y] = libinput_event_pointer_get_dy(pointer);
    } else if (type == LIBINPUT_EVENT_POINTER_MOTION_ABSOLUTE) {
        deed->place = PLACE_ON_PANEL;
        deed->at[X] = libinput_event_pointer_get_absolute_x_transformed(pointer, 1);
        deed->at[Y] = libinput_event_pointer_get_absolute_y_transformed(pointer, 1);
    } else {
        bool down =
            libinput_event_pointer_get_button_state(pointer) == LIBINPUT_BUTTON_STATE_PRESSED;
        deed->key = (int)libinput_event_pointer_get_button(pointer);
        deed->kind = deed->key != BTN_LEFT ? DEED_KEY : down ? DEED_PRESS : DEED_RELEASE;
        if (deed->kind == DEED_KEY)
            return down;
    }
    return follow(devices, libinput_event_get_device(event), BUTTON_SLOT, deed);
}

static bool read_key(struct devices *devices, struct libinput_event_keyboard *event,
                     struct deed *deed)
{
    bool *held = devices->held;
    deed->kind = DEED_KEY;
    deed->key = (int)(libinput_event_keyboard_get_key(event) % KEY_CNT);
    deed->control = held[KEY_LEFTCTRL] || held[KEY_RIGHTCTRL];
    deed->alt = held[KEY_LEFTALT] || held[KEY_RIGHTALT];
    return held[deed->key] =
               libinput_event_keyboard_get_key_state(event) == LIBINPUT_KEY_STATE_PRESSED;
}

static bool read_event(struct devices *devices, struct libinput_event *event, struct deed *deed)
{
    switch (libinput_event_get_type(event)) {
    case LIBINPUT_EVENT_TOUCH_DOWN:
    case LIBINPUT_EVENT_TOUCH_MOTION:
    case LIBINPUT_EVENT_TOUCH_UP:
    case LIBINPUT_EVENT_TOUCH_CANCEL:
        return read_touch(devices, event, deed);
    case LIBINPUT_EVENT_POINTER_MOTION:
    case LIBINPUT_EVENT_POINTER_MOTION_ABSOLUTE:
    case LIBINPUT_EVENT_POINTER_BUTTON:
        return read_pointer(devices, event, deed);
    case LIBINPUT_EVENT_KEYBOARD_KEY:
        return read_key(devices, libinput_event_get_keyboard_event(event), deed);
    case LIBINPUT_EVENT_DEVICE_REMOVED:
        deed->kind = DEED_CANCEL;
        return follow(devices, libinput_event_get_device(event), devices->slot, deed);
    default:
        return false;
    }
}

void devices_dispatch(struct devices *devices)
{
    libinput_dispatch(devices->libinput);
    for (struct libinput_event *event; (event = libinput_get_event(devices->libinput));) {
        struct deed deed = {.output =
                                libinput_device_get_output_name(libinput_event_get_device(event))};
        if (read_event(devices, event, &deed))
            devices->on_deed(devices->data, &deed);
        libinput_event_destroy(event);
    }
}
