// Text laid out by Pango, in screen pixels. Only one thread at a time may use any of this.
#pragma once

#include "base/image.h"

#define TEXT_MAX_BYTES 65536

struct text_style {
    const char *font;
    double em, outline_width;
    uint32_t color, outline_color, background;
    double align; // 0 left, 0.5 centre, 1 right; below 0 for the side on which the script starts
    int padding;
    int size[AXES]; // of the box; 0 to fit the text
    int widest;     // a box that fits its text wraps it at this width
    bool markup;
    bool ticker; // one line, with each of the text's followed by `gap`
    int gap, last_gap;
};

struct text;

// What text_create would refuse, whatever the style.
bool text_check(const char *content, bool markup, GError **error);
struct text *text_create(const char *content, const struct text_style *style, GError **error);
void text_destroy(struct text *text);

int text_size(const struct text *text, enum axis axis);
// What is missing on this machine or does not fit, as a list of sentences that the text owns.
const GPtrArray *text_remarks(const struct text *text);
// Differs between any two texts that look different.
const char *text_fingerprint(const struct text *text);
// Rising columns at which a new character starts, from 0 up to and including the width. The
// caller frees the array.
GArray *text_cuts(const struct text *text);
// The box, and what sticks out of it: the tail of an italic f, or one accent on another.
struct area text_extent(const struct text *text);
// Any part of that.
struct image *text_draw(const struct text *text, const int start[AXES], const int size[AXES],
                        GError **error);

// Fonts that were installed since the first text are found from now on.
void text_refresh_fonts(void);
