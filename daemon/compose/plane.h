// A layer's pixels as the compositor wants them: at their size on the panel, turned, and cut into
// spans. What is clear is not stored, and a row that repeats is stored once.
#pragma once

#include "base/error.h"
#include "base/pixel.h"

#define PLANE_MAX_SIDE (1 << 24)

// In an indexed row that is handed to plane_add_row, the value of a transparent pixel.
#define INDEX_CLEAR PALETTE_CAPACITY

enum plane_format {
    PLANE_INDEXED,      // a byte a pixel; every palette entry is opaque
    PLANE_INDEXED_SOFT, // a byte a pixel; palette entries may be translucent
    PLANE_WINDOWS,      // no pixels of its own
    PLANE_RGB,          // premultiplied colours
};

enum span_kind {
    SPAN_OPAQUE,
    SPAN_MASKED,  // each pixel is opaque or clear
    SPAN_BLENDED, // any alpha
    SPAN_WINDOW,  // shows another plane, the placement's pattern number `value`
};

// The mask is folded into the pixels: a clear one is 0 in RGB, and the span's key when indexed.
struct span {
    int start, end;
    enum span_kind kind;
    bool solid;     // all one pixel, so nothing is stored
    uint32_t value; // that pixel; otherwise the key, an index that this span has no other use for
    union {
        size_t offset;   // of its first pixel among the plane's
        int phase[AXES]; // of a window: added to this plane's column and row to get the pattern's
    };
};

// A row, and those after it that are alike.
struct plane_row {
    uint32_t first_span, span_count;
    uint32_t bytes; // of its pixels
    int end;        // the first that is not
};

// Immutable once it is sealed.
struct plane {
    int width, height;
    enum plane_format format;
    struct plane_row *rows;
    uint32_t *row_numbers; // where to start looking in `rows`, for every 2^row_shift lines
    int row_shift;
    struct span *spans;
    uint8_t *pixels;
    size_t row_count, span_count, pixel_bytes;
};

// `different_rows` is how often rows will be added, at most.
struct plane *plane_create(int width, int height, enum plane_format format, int different_rows,
                           GError **error);
// Appends `count` copies of a row of premultiplied colours, or of indices and INDEX_CLEAR.
bool plane_add_row(struct plane *plane, const uint32_t *row, int count, GError **error);
// Appends `count` copies of a row of windows, which are in order and do not overlap.
bool plane_add_windows(struct plane *plane, const struct span *windows, size_t window_count,
                       int count, GError **error);
// Ends the adding, and gives back the memory that was not needed.
void plane_seal(struct plane *plane);

// A copy of an indexed plane with each index looked up in `table`, which holds colours for
// PLANE_RGB and otherwise every index once.
struct plane *plane_translate(const struct plane *plane, const uint32_t table[PALETTE_CAPACITY],
                              enum plane_format format, GError **error);

void plane_destroy(struct plane *plane);
size_t plane_bytes(const struct plane *plane);
// The share of its area that lies in spans.
double plane_density(const struct plane *plane);

static inline size_t plane_pixel_size(const struct plane *plane)
{
    return plane->format == PLANE_RGB ? 4 : 1;
}

static inline const struct plane_row *plane_row_at(const struct plane *plane, int line)
{
    const struct plane_row *row = plane->rows + plane->row_numbers[line >> plane->row_shift];
    while (row->end <= line)
        row++;
    return row;
}
