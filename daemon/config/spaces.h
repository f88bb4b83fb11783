// Text pasted from a web page or a word processor brings many kinds of space, and unseen marks.
#pragma once

#include <stdbool.h>

// All of these take valid UTF-8.
bool is_space(const char *at);
// A space, or a mark such as that of a writing direction.
bool is_invisible(const char *at);
// Cuts what is unwanted off both ends, in place.
char *trim(char *text, bool (*unwanted)(const char *at));
