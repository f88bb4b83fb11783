#include "service/seat.h"

#include <linux/input-event-codes.h>
#include <stdlib.h>

#include "base/log.h"
#include "input/console.h"
#include "input/devices.h"
#include "play/input_router.h"

struct seat {
    sd_event *loop;
    const GPtrArray *players;
    bool is_service, allows_switch;
    enum { SEAT_FREE, SEAT_TAKEN, SEAT_LEAVING, SEAT_AWAY } state;
    struct console *console; // may be null, and so may the devices
    struct devices *devices;
    sd_event_source *events;
    struct input_router router;
};

// 0 for any other key.
static int function_key_number(int key)
{
    if (key >= KEY_F1 && key <= KEY_F10)
        return key - KEY_F1 + 1;
    return key == KEY_F11 || key == KEY_F12 ? key - KEY_F11 + 11 : 0;
}

static void on_event(void *data, const struct user_event *event)
{
    struct seat *seat = data;
    int console_number = event->control && event->alt ? function_key_number(event->key) : 0;
    if (event->control && event->key == KEY_C && !seat->is_service)
        sd_event_exit(seat->loop, EXIT_SUCCESS);
    else if (console_number && seat->console && seat->allows_switch)
        console_switch_to(seat->console, console_number);
    else
        input_router_dispatch(&seat->router, seat->players, event);
}

static int on_readable([[maybe_unused]] sd_event_source *source, [[maybe_unused]] int fd,
                       [[maybe_unused]] uint32_t events, void *data)
{
    devices_dispatch(data);
    return 0;
}

static void open_devices(struct seat *seat)
{
    g_autoptr(GError) error = nullptr;
    seat->devices = devices_create(on_event, seat, &error);
    if (!seat->devices) {
        log_event(LOG_WARNING, "%s", error->message);
        return;
    }
    int result = sd_event_add_io(seat->loop, &seat->events, devices_fd(seat->devices), EPOLLIN,
                                 on_readable, seat->devices);
    if (result < 0) {
        log_event(LOG_WARNING, "cannot watch for input: %s", g_strerror(-result));
        return;
    }
    // So that a frame which is due at the same time shows it.
    sd_event_source_set_priority(seat->events, SD_EVENT_PRIORITY_IMPORTANT);
}

static void close_devices(struct seat *seat)
{
    seat->events = sd_event_source_disable_unref(seat->events);
    g_clear_pointer(&seat->devices, devices_destroy);
}

struct seat *seat_create(sd_event *loop, const GPtrArray *players, bool is_service)
{
    struct seat *seat = g_new(struct seat, 1);
    *seat = (struct seat){.loop = loop, .players = players, .is_service = is_service};
    return seat;
}

void seat_destroy(struct seat *seat)
{
    close_devices(seat);
    console_give_back(seat->console);
    g_free(seat);
}

void seat_update(struct seat *seat, bool has_card, bool allows_switch)
{
    seat->allows_switch = allows_switch;
    if (has_card && seat->state == SEAT_FREE) {
        seat->state = SEAT_TAKEN;
        seat->console = console_take();
        open_devices(seat);
    }
    // Where somebody is meant to reach a login, a crash must not lock them out.
    if (seat->console)
        console_mute_keyboard(seat->console, seat->is_service && !allows_switch);
}

bool seat_leave(struct seat *seat)
{
    if (seat->state != SEAT_TAKEN || !seat->console)
        return false;
    if (!seat->allows_switch) {
        console_allow_switch(seat->console, false);
        return false;
    }
    seat->state = SEAT_LEAVING;
    input_router_dispatch(&seat->router, seat->players, &(struct user_event){.kind = EVENT_CANCEL});
    return true;
}

void seat_hand_over(struct seat *seat)
{
    if (seat->state != SEAT_LEAVING)
        return;
    seat->state = SEAT_AWAY;
    close_devices(seat);
    console_allow_switch(seat->console, true);
}

bool seat_return(struct seat *seat)
{
    if (seat->state != SEAT_AWAY)
        return false;
    seat->state = SEAT_TAKEN;
    open_devices(seat);
    return true;
}

bool seat_is_away(const struct seat *seat)
{
    return seat->state == SEAT_LEAVING || seat->state == SEAT_AWAY;
}
