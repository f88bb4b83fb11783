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
    void (*on_event)(void *data, const struct user_event *event);
    void *data;
    struct libinput_device *pressing; // null if nothing is down
    int slot;
    bool held[KEY_CNT];
};

static int open_device(const char *path, int flags, [[maybe_unused]] void *data)
{
    int fd = open(path, flags | O_CLOEXEC);
    if (fd < 0)
        return -errno;
    keyboard_grab(fd);
    return fd;
}

static void close_device(int fd, [[maybe_unused]] void *data)
{
    close(fd);
}

struct devices *devices_create(void (*on_event)(void *data, const struct user_event *event),
                               void *data, GError **error)
{
    static const struct libinput_interface interface = {
        .open_restricted = open_device,
        .close_restricted = close_device,
    };
    struct devices *devices = g_new0(struct devices, 1);
    struct udev *udev = udev_new();
    devices->libinput = libinput_udev_create_context(&interface, nullptr, udev);
    devices->on_event = on_event;
    devices->data = data;
    udev_unref(udev);
    if (devices->libinput && libinput_udev_assign_seat(devices->libinput, "seat0") == 0)
        return devices;
    error_set(error, "cannot watch for input devices: %s", g_strerror(errno));
    devices_destroy(devices);
    return nullptr;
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

// Returns whether the event is of the press that is being followed, or of a pointer that hovers.
static bool follow(struct devices *devices, struct libinput_device *device, int slot,
                   const struct user_event *event)
{
    if (!devices->pressing && event->kind == EVENT_PRESS) {
        devices->pressing = device;
        devices->slot = slot;
    }
    if (devices->pressing != device || devices->slot != slot)
        return !devices->pressing && slot == BUTTON_SLOT && event->kind == EVENT_MOVE;
    if (event->kind == EVENT_RELEASE || event->kind == EVENT_CANCEL)
        devices->pressing = nullptr;
    return true;
}

static bool read_touch(struct devices *devices, struct libinput_event *raw,
                       struct user_event *event)
{
    struct libinput_event_touch *touch = libinput_event_get_touch_event(raw);
    enum libinput_event_type type = libinput_event_get_type(raw);
    event->kind = type == LIBINPUT_EVENT_TOUCH_DOWN     ? EVENT_PRESS
                  : type == LIBINPUT_EVENT_TOUCH_MOTION ? EVENT_MOVE
                  : type == LIBINPUT_EVENT_TOUCH_UP     ? EVENT_RELEASE
                                                        : EVENT_CANCEL;
    event->time_ns = (int64_t)libinput_event_touch_get_time_usec(touch) * NS_PER_US;
    if (event->kind == EVENT_PRESS || event->kind == EVENT_MOVE) {
        event->place = PLACE_ON_PANEL;
        event->at[X] = libinput_event_touch_get_x_transformed(touch, 1);
        event->at[Y] = libinput_event_touch_get_y_transformed(touch, 1);
    }
    return follow(devices, libinput_event_get_device(raw), libinput_event_touch_get_slot(touch),
                  event);
}

static bool read_pointer(struct devices *devices, struct libinput_event *raw,
                         struct user_event *event)
{
    struct libinput_event_pointer *pointer = libinput_event_get_pointer_event(raw);
    enum libinput_event_type type = libinput_event_get_type(raw);
    event->kind = EVENT_MOVE;
    event->time_ns = (int64_t)libinput_event_pointer_get_time_usec(pointer) * NS_PER_US;
    if (type == LIBINPUT_EVENT_POINTER_MOTION) {
        event->place = PLACE_RELATIVE;
        event->at[X] = libinput_event_pointer_get_dx(pointer);
        event->at[Y] = libinput_event_pointer_get_dy(pointer);
    } else if (type == LIBINPUT_EVENT_POINTER_MOTION_ABSOLUTE) {
        event->place = PLACE_ON_PANEL;
        event->at[X] = libinput_event_pointer_get_absolute_x_transformed(pointer, 1);
        event->at[Y] = libinput_event_pointer_get_absolute_y_transformed(pointer, 1);
    } else {
        bool down =
            libinput_event_pointer_get_button_state(pointer) == LIBINPUT_BUTTON_STATE_PRESSED;
        event->key = (int)libinput_event_pointer_get_button(pointer);
        event->kind = event->key != BTN_LEFT ? EVENT_KEY : down ? EVENT_PRESS : EVENT_RELEASE;
        if (event->kind == EVENT_KEY)
            return down;
    }
    return follow(devices, libinput_event_get_device(raw), BUTTON_SLOT, event);
}

static bool read_key(struct devices *devices, struct libinput_event_keyboard *raw,
                     struct user_event *event)
{
    bool *held = devices->held;
    event->kind = EVENT_KEY;
    event->key = (int)(libinput_event_keyboard_get_key(raw) % KEY_CNT);
    event->control = held[KEY_LEFTCTRL] || held[KEY_RIGHTCTRL];
    event->alt = held[KEY_LEFTALT] || held[KEY_RIGHTALT];
    return held[event->key] =
               libinput_event_keyboard_get_key_state(raw) == LIBINPUT_KEY_STATE_PRESSED;
}

static bool read_event(struct devices *devices, struct libinput_event *raw,
                       struct user_event *event)
{
    switch (libinput_event_get_type(raw)) {
    case LIBINPUT_EVENT_TOUCH_DOWN:
    case LIBINPUT_EVENT_TOUCH_MOTION:
    case LIBINPUT_EVENT_TOUCH_UP:
    case LIBINPUT_EVENT_TOUCH_CANCEL:
        return read_touch(devices, raw, event);
    case LIBINPUT_EVENT_POINTER_MOTION:
    case LIBINPUT_EVENT_POINTER_MOTION_ABSOLUTE:
    case LIBINPUT_EVENT_POINTER_BUTTON:
        return read_pointer(devices, raw, event);
    case LIBINPUT_EVENT_KEYBOARD_KEY:
        return read_key(devices, libinput_event_get_keyboard_event(raw), event);
    case LIBINPUT_EVENT_DEVICE_REMOVED:
        event->kind = EVENT_CANCEL;
        return follow(devices, libinput_event_get_device(raw), devices->slot, event);
    default:
        return false;
    }
}

void devices_dispatch(struct devices *devices)
{
    libinput_dispatch(devices->libinput);
    for (struct libinput_event *raw; (raw = libinput_get_event(devices->libinput));) {
        struct user_event event = {
            .output = libinput_device_get_output_name(libinput_event_get_device(raw)),
        };
        if (read_event(devices, raw, &event))
            devices->on_event(devices->data, &event);
        libinput_event_destroy(raw);
    }
}
