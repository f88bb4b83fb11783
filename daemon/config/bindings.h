// The keys of [input] that name a key or a button, and so are in no table.
#pragma once

#include "config/config.h"

#define BINDING_PREFIX "key."

// Owns the list, which bindings_add fills.
extern const struct value_type value_bindings;

void bindings_add(GArray **bindings, struct place place, const char *text, struct report *report);
// Null if that key is not bound. The list may be null.
const struct binding *bindings_find(const GArray *bindings, int code);
