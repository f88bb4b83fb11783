// What is done to all the cards that a search has left us holding.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Switches off every display that no started output drives, as it would show the console.
void cards_darken_unused(const GPtrArray *cards);
// Hands the cards to the console, or takes them back.
void cards_set_master(const GPtrArray *cards, bool master);
// Forgets the cards that another program has taken from us, so that they are opened anew.
void cards_drop_lost(GPtrArray *cards);
// Whoever has this descriptor open keeps the card's picture on the screen.
int cards_picture_fd(const GPtrArray *cards, guint number);
