// One section's keys: setting them from text, and checking them against each other.
#pragma once

#include "config/keys.h"

// The result is the start of a struct of the type's size.
struct section *section_create(const struct section_type *type, const char *file, int line,
                               const char *name);
void section_destroy(gpointer data);
void section_set(struct section *section, int line, const char *name, const char *text,
                 struct report *report);
// Sets the keys that `defaults` sets and the section does not.
void section_inherit(struct section *section, const struct section *defaults);
// After its last key: checks what the keys need and exclude, and fills in the defaults.
void section_complete(struct section *section, struct report *report);
