// The table of sections and their keys.
#pragma once

#include "config/config.h"

struct key {
    const char *name;
    const struct value_type *type;
    size_t offset;        // in the section's struct
    const char *fallback; // parsed when the key is not set; without one, the value is zero
    const char *needs;    // keys of which one must be set as well, between spaces
    const char *excludes; // keys that must not be
    bool repeats;
};

struct section_type {
    const char *name;
    enum { NAME_NEVER, NAME_OPTIONAL, NAME_ALWAYS } naming;
    int most;
    size_t size;
    size_t list_offset;     // in struct config
    const char *needs;      // keys of which one must be set; without, the section may be left out
    const struct key *keys; // ends with a nameless one
};

// Ends with a nameless one.
extern const struct section_type section_types[];

// Null if there is none of that name, in any case.
const struct key *section_type_key(const struct section_type *type, const char *name);
