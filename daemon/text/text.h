// Text laid out by Pango, in screen pixels. Several threads may each have texts of their own.
#pragma once

#include "base/image.h"
#include "base/key.h"
#include "text/fonts.h"

#define TEXT_MAX_BYTES 65536

BEGIN_KEY_STRUCT
struct text_style {
    double em, outline_width;
    double align; // 0 left, 0.5 centre, 1 right; below 0 for the side on which the script starts
    uint32_t color, outline_color, background;
    int padding;
    int size[AXES]; // of the box; 0 to fit the text
    int max_width;  // a box that fits its text wraps it at this width
    int gap, last_gap;
    uint16_t markup;
    uint8_t ticker; // one line, with each of the text's followed by `gap`
    uint8_t moves_right;
};
END_KEY_STRUCT

// All that a text's looks depend on, but for the fonts that are installed.
struct text_request {
    const char *words, *font;
    const char *remark; // on the words, to be the first of the text's; or null
    struct text_style style;
};

struct text;

// Each kind of line break becomes \n, and other control characters but the tab go. The caller frees
// the result.
char *text_without_controls(const char *words);

// Differs between any two texts that look different.
GBytes *text_request_key(const struct text_request *request);

struct text *text_create(const struct text_request *request, GError **error);
void text_destroy(struct text *text);

// That of its request; borrowed.
GBytes *text_key(const struct text *text);
int text_size(const struct text *text, enum axis axis);
// The box, and what sticks out of it: the tail of an italic f, or one accent on another.
struct area text_extent(const struct text *text);
// What is missing on this machine or does not fit, as a list of sentences that the text owns.
const GPtrArray *text_remarks(const struct text *text);

// Where to cut an area so that many parts come out alike: the rising columns at which a character
// starts, or the rows between lines, from one edge to the other. The caller frees the array.
GArray *text_cuts(const struct text *text, const struct area *area, enum axis axis);
struct image *text_draw(const struct text *text, const struct area *area, GError **error);
