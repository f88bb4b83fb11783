// What the files of this folder share.
#pragma once

#include <pango/pangocairo.h>

#include "text/text.h"

// Pango counts in 32 bits, which a long ticker outgrows, so text is set in pieces.
struct piece {
    PangoLayout *layout;
    int at[AXES], size[AXES];
    bool after_tab; // the piece that comes next has the start of its line
};

// A line of a piece that has something to draw, at its place in the text.
struct text_line {
    PangoLayoutLine *pango; // belongs to the piece
    double x, baseline;
    int top, bottom;
    struct area ink;   // with the outline
    struct area reach; // all that drawing it may touch

    // Lines are only roughly in order. These two rise from each to the next, and can be searched.
    int bottom_so_far; // the lowest row that it or any before it takes up or reaches
    int top_of_rest;   // the highest, for it and any after it
};

struct text {
    GBytes *key;
    struct text_style style;
    GArray *pieces, *lines;
    int size[AXES];
    struct area extent;
    bool cut_off; // by its height
    GPtrArray *remarks;
};

// Pango lets one thread at a time use its fonts. Stroking and storing pixels, which take most of a
// slow text's time, need no lock.
void fonts_lock(void);
void fonts_unlock(void);
// These three need the lock, and add to the text's remarks.
PangoContext *fonts_create_context(const char *font_name, struct text *text);
void fonts_check_markup(struct text *text, PangoAttrList *attributes);
void fonts_check_glyphs(struct text *text);

// As text_without_controls, but in place. The attributes, if any, stay on their characters.
char *controls_resolve(char *words, PangoAttrList *attributes);

// Sets `lines` and `extent`, once the pieces are in their places.
void text_find_lines(struct text *text);

struct line_range {
    const struct text_line *first, *end;
};

// It has at least all those that take up or reach a row of the area.
struct line_range text_lines_near(const struct text *text, const struct area *area);
