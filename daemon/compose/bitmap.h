// A layer's pixels as the compositor wants them: at their size on the panel, rotated, and cut into
// spans. What is clear is not stored, and a row that repeats is stored once.
#pragma once

#include "base/error.h"
#include "base/pixel.h"

#define BITMAP_MAX_SIDE (1 << 24)

// In an indexed row that is handed to bitmap_add_row, the value of a transparent pixel.
#define INDEX_CLEAR PALETTE_CAPACITY

enum bitmap_format {
    BITMAP_INDEXED,      // a byte a pixel; every palette entry is opaque
    BITMAP_INDEXED_SOFT, // a byte a pixel; palette entries may be translucent
    BITMAP_TILES,        // no pixels of its own
    BITMAP_RGB,          // premultiplied colours
};

enum span_kind {
    SPAN_OPAQUE,
    SPAN_MASKED,  // each pixel is opaque or clear
    SPAN_BLENDED, // any alpha
    SPAN_TILE,    // shows another bitmap, the placement's pattern number `value`
};

// The mask is folded into the pixels: a clear one is 0 in RGB, and the span's key when indexed.
struct span {
    int start, end;
    enum span_kind kind;
    bool solid;     // all one pixel, so nothing is stored
    uint32_t value; // that pixel; otherwise the key, an index that this span has no other use for
    union {
        size_t offset;   // of its first pixel among the bitmap's
        int phase[AXES]; // of a tile span: added to this bitmap's column and row to get the
                         // pattern's
    };
};

// A row, and those after it that are alike.
struct bitmap_row {
    uint32_t first_span, span_count;
    uint32_t bytes; // of its pixels
    int end;        // the first that is not
};

// Immutable once it is sealed.
struct bitmap {
    int width, height;
    enum bitmap_format format;
    struct bitmap_row *rows;
    uint32_t *row_numbers; // where to start looking in `rows`, for every 2^row_shift rows
    int row_shift;
    struct span *spans;
    uint8_t *pixels;
    size_t row_count, span_count, pixel_bytes;
};

// `different_rows` is how often rows will be added, at most.
struct bitmap *bitmap_create(int width, int height, enum bitmap_format format, int different_rows,
                             GError **error);
// Appends `count` copies of a row of premultiplied colours, or of indices and INDEX_CLEAR.
bool bitmap_add_row(struct bitmap *bitmap, const uint32_t *row, int count, GError **error);
// Appends `count` copies of a row of tile spans, which are in order and do not overlap.
bool bitmap_add_tiles(struct bitmap *bitmap, const struct span *tile_spans, size_t tile_span_count,
                      int count, GError **error);
// Ends the adding, and gives back the memory that was not needed.
void bitmap_seal(struct bitmap *bitmap);

// A copy of an indexed bitmap with each index looked up in `table`, which holds colours for
// BITMAP_RGB and otherwise every index once.
struct bitmap *bitmap_translate(const struct bitmap *bitmap, const uint32_t table[PALETTE_CAPACITY],
                                enum bitmap_format format, GError **error);

void bitmap_destroy(struct bitmap *bitmap);
size_t bitmap_bytes(const struct bitmap *bitmap);
// The share of its area that lies in spans.
double bitmap_density(const struct bitmap *bitmap);

static inline size_t bitmap_pixel_size(const struct bitmap *bitmap)
{
    return bitmap->format == BITMAP_RGB ? 4 : 1;
}

static inline const struct bitmap_row *bitmap_row_at(const struct bitmap *bitmap, int y)
{
    const struct bitmap_row *row = bitmap->rows + bitmap->row_numbers[y >> bitmap->row_shift];
    while (row->end <= y)
        row++;
    return row;
}
