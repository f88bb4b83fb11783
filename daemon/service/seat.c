#include "service/seat.h"

#include <linux/input-event-codes.h>
#include <stdlib.h>

#include "base/log.h"
#include "input/devices.h"
#include "service/input_router.h"
#include "service/loader.h"

struct seat {
    struct daemon *daemon;
    enum { SEAT_FREE, SEAT_TAKEN, SEAT_LEAVING, SEAT_AWAY } state;
    struct console *console; // may be NULL, and so may the devices
    struct devices *devices;
    sd_event_source *events;
    struct input_router input_router;
};

static bool is_service(const struct seat *seat)
{
    return seat->daemon->options->role == ROLE_SERVICE;
}

static bool allows_switch(const struct seat *seat)
{
    return seat->console && config_input(seat->daemon->output_config.config)->console;
}

// 0 for any other key.
static int function_key_number(int key)
{
    return key >= KEY_F1 && key <= KEY_F10    ? key - KEY_F1 + 1
           : key == KEY_F11 || key == KEY_F12 ? key - KEY_F11 + 11
                                              : 0;
}

static void on_event(void *data, const struct user_event *event)
{
    struct seat *seat = data;
    if (event->control && event->key == KEY_C && !is_service(seat))
        sd_event_exit(seat->daemon->loop, EXIT_SUCCESS);
    else if (event->control && event->alt && function_key_number(event->key) && allows_switch(seat))
        console_switch_to(seat->console, function_key_number(event->key));
    else
        input_router_dispatch(&seat->input_router, seat->daemon->players, event);
}

static int on_events(G_GNUC_UNUSED sd_event_source *source, G_GNUC_UNUSED int fd,
                     G_GNUC_UNUSED uint32_t events, void *data)
{
    devices_dispatch(data);
    return 0;
}

static void open_devices(struct seat *seat)
{
    g_autoptr(GError) error = NULL;
    seat->devices = devices_create(on_event, seat, &error);
    if (!seat->devices) {
        log_event(LOG_WARNING, "%s", error->message);
        return;
    }
    sd_event_add_io(seat->daemon->loop, &seat->events, devices_fd(seat->devices), EPOLLIN,
                    on_events, seat->devices);
    // So that a frame which is due at the same time shows it.
    sd_event_source_set_priority(seat->events, SD_EVENT_PRIORITY_IMPORTANT);
}

static void close_devices(struct seat *seat)
{
    seat->events = sd_event_source_disable_unref(seat->events);
    g_clear_pointer(&seat->devices, devices_destroy);
}

struct seat *seat_create(struct daemon *daemon)
{
    struct seat *seat = g_new(struct seat, 1);
    *seat = (struct seat){.daemon = daemon};
    return seat;
}

void seat_destroy(struct seat *seat)
{
    close_devices(seat);
    console_give_back(seat->console);
    g_free(seat);
}

void seat_take(struct seat *seat)
{
    if (seat->state == SEAT_FREE) {
        seat->state = SEAT_TAKEN;
        seat->console = console_take();
        open_devices(seat);
    }
    // Where somebody is meant to reach a login, a crash must not lock them out.
    if (seat->console)
        console_set_deaf(seat->console, is_service(seat) && !allows_switch(seat));
}

void seat_leave(struct seat *seat)
{
    if (seat->state != SEAT_TAKEN || !seat->console)
        return;
    if (!allows_switch(seat)) {
        console_allow_switch(seat->console, false);
        return;
    }
    seat->state = SEAT_LEAVING;
    input_router_dispatch(&seat->input_router, seat->daemon->players,
                          &(struct user_event){.kind = EVENT_CANCEL});
    loader_wish(seat->daemon->loader, WISH_SEARCH);
}

void seat_hand_over(struct seat *seat)
{
    if (seat->state != SEAT_LEAVING)
        return;
    seat->state = SEAT_AWAY;
    close_devices(seat);
    console_allow_switch(seat->console, true);
}

void seat_return(struct seat *seat)
{
    if (seat->state != SEAT_AWAY)
        return;
    seat->state = SEAT_TAKEN;
    open_devices(seat);
    loader_wish(seat->daemon->loader, WISH_SEARCH);
}

bool seat_is_away(const struct seat *seat)
{
    return seat->state == SEAT_LEAVING || seat->state == SEAT_AWAY;
}
