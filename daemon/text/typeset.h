// What text.c lays out and text_draw.c draws.
#pragma once

#include <pango/pangocairo.h>

#include "text/text.h"

// Pango counts in 32 bits, which a long ticker outgrows, so text is set in pieces.
struct piece {
    PangoLayout *layout;
    int at[AXES], size[AXES];
    bool flush_right; // it follows a tab, on the line of the piece before
};

struct text {
    struct text_style style;
    GArray *pieces;
    int size[AXES];
    bool cut_off; // by its height
    GPtrArray *remarks;
    char *fingerprint;
};

// Changes when the installed fonts do.
unsigned fonts_generation(void);
// These two add to the text's remarks.
PangoContext *fonts_create_context(struct text *text);
void fonts_check_glyphs(struct text *text);
