// The console and the input devices. They are taken with the first card, and lent out again only
// when the file allows a switch to a login.
#pragma once

#include <glib.h>
#include <systemd/sd-event.h>

// Input goes to the players. Outside a service, Ctrl+C ends the loop.
struct seat *seat_create(sd_event *loop, const GPtrArray *players, bool is_service);
void seat_destroy(struct seat *seat);
// Call it before the players get new outputs or a new config. What is lent out stays so.
void seat_update(struct seat *seat, bool has_card, bool allows_switch);

// A switch away goes: seat_leave, letting go of the cards, and seat_hand_over. The cards are closed
// and opened again, because on older kernels only the thread that opened one may give up being its
// master. seat_leave and seat_return say whether the switch goes ahead.
bool seat_leave(struct seat *seat);
void seat_hand_over(struct seat *seat);
bool seat_return(struct seat *seat);
bool seat_is_away(const struct seat *seat);
