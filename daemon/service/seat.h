// The console and the input devices. They are taken with the first card, and lent out again only
// when the file allows a switch to a login.
#pragma once

#include "input/console.h"
#include "service/daemon.h"

struct seat *seat_create(struct daemon *daemon);
void seat_destroy(struct seat *seat);
// Call it with each new output config that has a card. What is lent out stays so.
void seat_take(struct seat *seat);

// A switch away goes: seat_leave, a load that lets go of the cards, and seat_hand_over. The cards
// are closed and opened again, because on older kernels only the thread that opened one may give
// up being its master.
void seat_leave(struct seat *seat);
void seat_hand_over(struct seat *seat);
void seat_return(struct seat *seat);
bool seat_is_away(const struct seat *seat);
