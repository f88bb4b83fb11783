// What is done to all the cards that a search has left us holding.
#pragma once

#include <glib.h>

// Switches off every display that no started output drives, as it would show the console.
void cards_darken_unused(const GPtrArray *cards);
// Whoever has this descriptor open keeps the card's picture on the screen.
int cards_picture_fd(const GPtrArray *cards, guint number);
