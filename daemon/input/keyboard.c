#include "input/keyboard.h"

#include <libevdev/libevdev.h>
#include <stdint.h>
#include <unistd.h>

static bool can_type(const struct libevdev *device)
{
    for (unsigned key = KEY_ESC; key <= KEY_DELETE; key++)
        if (libevdev_has_event_code(device, EV_KEY, key))
            return true;
    return false;
}

// The console would never hear of their release, and take them as held.
static void release_held_keys(const struct libevdev *device, int fd)
{
    for (uint16_t key = KEY_ESC; key < BTN_MISC; key++) {
        const struct input_event events[] = {{.type = EV_KEY, .code = key}, {.type = EV_SYN}};
        if (libevdev_get_event_value(device, EV_KEY, key) && write(fd, events, sizeof events) < 0)
            return;
    }
}

void keyboard_grab(int fd)
{
    struct libevdev *device = nullptr;
    if (libevdev_new_from_fd(fd, &device) == 0 && can_type(device)) {
        release_held_keys(device, fd);
        libevdev_grab(device, LIBEVDEV_GRAB);
    }
    libevdev_free(device);
}
