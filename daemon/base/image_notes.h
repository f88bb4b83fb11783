// What a decoder tells of a file, beside its pixels.
#pragma once

#include <glib.h>

#include "base/digest.h"

// A file that the picture draws.
struct image_link {
    char *path; // from the picture's folder
    bool was_read;
    struct digest digest; // of what was read
};

// Immutable once the file is decoded, and reference-counted.
struct image_notes {
    struct digest digest; // of the file
    GPtrArray *warnings;  // of what looks a little different from what was meant
    GPtrArray *losses;    // of content that is missing from the pixels
    GArray *links;
    bool uses_fonts;
};

struct image_notes *image_notes_create(struct digest digest);
// Both take null too.
struct image_notes *image_notes_ref(struct image_notes *notes);
void image_notes_unref(gpointer notes);
