#include "compose/bitmap.h"

#include <string.h>

#include "base/memory.h"
#include "compose/kernels.h"

// A shorter run of one coverage or one colour is quicker to draw with its neighbours than alone.
#define MIN_SPAN_BYTES 1024

#define MAX_ROW_NUMBERS 32768
#define SCANNED_BLOCK 16

enum coverage { CLEAR, OPAQUE, TRANSLUCENT };

static struct bitmap *bitmap_allocate(int width, int height, enum bitmap_format format,
                                      uint64_t pixel_count, size_t row_count, GError **error)
{
    struct bitmap *bitmap = g_new(struct bitmap, 1);
    *bitmap = (struct bitmap){
        .width = width,
        .height = height,
        .format = format,
        .pixel_bytes = KERNEL_PADDING,
    };
    while (height >> bitmap->row_shift > MAX_ROW_NUMBERS)
        bitmap->row_shift++;
    uint64_t bytes = pixel_count * bitmap_pixel_size(bitmap) + 2 * KERNEL_PADDING;
    size_t row_numbers = (size_t)(height >> bitmap->row_shift) + 1;
    bitmap->pixels = memory_allocate(bytes, error);
    if (bitmap->pixels)
        bitmap->rows = memory_allocate(row_count * sizeof *bitmap->rows, error);
    if (bitmap->rows)
        bitmap->row_numbers = memory_allocate(row_numbers * sizeof(uint32_t), error);
    if (bitmap->row_numbers)
        bitmap->spans = memory_allocate(sizeof *bitmap->spans, error);
    if (bitmap->spans)
        return bitmap;
    bitmap_destroy(bitmap);
    return nullptr;
}

struct bitmap *bitmap_create(int width, int height, enum bitmap_format format, int different_rows,
                             GError **error)
{
    uint64_t most = format == BITMAP_TILES ? 0 : (uint64_t)width * (uint64_t)different_rows;
    return bitmap_allocate(width, height, format, most, (size_t)different_rows, error);
}

static enum coverage coverage_of(const struct bitmap *bitmap, uint32_t pixel)
{
    if (bitmap->format == BITMAP_RGB)
        return pixel >= COLOR_BLACK ? OPAQUE : pixel == COLOR_CLEAR ? CLEAR : TRANSLUCENT;
    if (pixel == INDEX_CLEAR)
        return CLEAR;
    return bitmap->format == BITMAP_INDEXED ? OPAQUE : TRANSLUCENT;
}

struct value_range {
    uint32_t lowest, highest;
};

static struct value_range values_of(const struct bitmap *bitmap, enum coverage coverage)
{
    static const struct value_range colors[] = {
        [CLEAR] = {COLOR_CLEAR, COLOR_CLEAR},
        [OPAQUE] = {COLOR_BLACK, UINT32_MAX},
        [TRANSLUCENT] = {COLOR_CLEAR + 1, COLOR_BLACK - 1},
    };
    if (bitmap->format == BITMAP_RGB)
        return colors[coverage];
    return coverage == CLEAR ? (struct value_range){INDEX_CLEAR, INDEX_CLEAR}
                             : (struct value_range){0, INDEX_CLEAR - 1};
}

// The first pixel from `x` on that is out of the range. Blocks are tested whole, which vectorises.
static int end_of_run(const uint32_t *row, int x, int end, struct value_range range)
{
    const uint32_t width = range.highest - range.lowest;
    for (; x + SCANNED_BLOCK <= end; x += SCANNED_BLOCK) {
        uint32_t outside = 0;
#pragma GCC unroll 1
        for (int i = 0; i < SCANNED_BLOCK; i++)
            outside |= row[x + i] - range.lowest > width;
        if (outside)
            break;
    }
    while (x < end && row[x] - range.lowest <= width)
        x++;
    return x;
}

static bool append_span(struct bitmap *bitmap, struct span span, GError **error)
{
    size_t room = memory_size(bitmap->spans);
    if (bitmap->span_count == room / sizeof span) {
        struct span *spans = memory_resize(bitmap->spans, 2 * (uint64_t)room, error);
        if (!spans)
            return false;
        bitmap->spans = spans;
    }
    bitmap->spans[bitmap->span_count++] = span;
    return true;
}

// Finds the span a key, and ends it early if its pixels would use up all 256.
static void choose_key(struct span *span, const uint32_t *row)
{
    bool used[INDEX_CLEAR + 1] = {[INDEX_CLEAR] = true};
    int unused = PALETTE_CAPACITY;
    for (int x = span->start; x < span->end; x++) {
        unused -= !used[row[x]];
        if (unused == 0)
            span->end = x;
        else
            used[row[x]] = true;
    }
    span->value = 0;
    while (used[span->value])
        span->value++;
}

static bool add_pixels(struct bitmap *bitmap, const uint32_t *row, int start, int end,
                       enum span_kind kind, GError **error)
{
    while (start < end) {
        struct span span = {
            .start = start,
            .end = end,
            .kind = kind,
            .offset = bitmap->pixel_bytes / bitmap_pixel_size(bitmap),
        };
        uint8_t *stored = bitmap->pixels + bitmap->pixel_bytes;
        if (bitmap->format == BITMAP_RGB) {
            memcpy(stored, row + start, (size_t)(span.end - start) * sizeof *row);
        } else {
            if (kind != SPAN_OPAQUE)
                choose_key(&span, row);
            for (int x = start; x < span.end; x++)
                *stored++ = (uint8_t)(row[x] == INDEX_CLEAR ? span.value : row[x]);
        }
        bitmap->pixel_bytes += (size_t)(span.end - start) * bitmap_pixel_size(bitmap);
        if (!append_span(bitmap, span, error))
            return false;
        start = span.end;
    }
    return true;
}

// Adds a run of one coverage, with its long segments of one colour as solid spans.
static bool add_even_run(struct bitmap *bitmap, const uint32_t *row, int start, int end,
                         enum span_kind kind, GError **error)
{
    int shortest = MIN(MIN_SPAN_BYTES / (int)bitmap_pixel_size(bitmap), end - start);
    // A segment that is long enough cannot lie between two of the pixels that are tried.
    for (int tried = start + shortest - 1, next; tried < end; tried = next + shortest - 1) {
        int x = tried;
        while (x > start && row[x - 1] == row[tried])
            x--;
        next = end_of_run(row, tried, end, (struct value_range){row[tried], row[tried]});
        if (next - x < shortest)
            continue;
        struct span solid = {.start = x, .end = next, .kind = kind, .solid = true, .value = row[x]};
        if (!add_pixels(bitmap, row, start, x, kind, error) || !append_span(bitmap, solid, error))
            return false;
        start = next;
    }
    return add_pixels(bitmap, row, start, end, kind, error);
}

// Short runs that wait to be stored as one span.
struct ragged {
    int start, end;
    enum span_kind kind;
};

static bool flush_ragged(struct bitmap *bitmap, const uint32_t *row, struct ragged *ragged,
                         GError **error)
{
    struct ragged waiting = *ragged;
    *ragged = (struct ragged){};
    return add_pixels(bitmap, row, waiting.start, waiting.end, waiting.kind, error);
}

static bool add_spans(struct bitmap *bitmap, const uint32_t *row, GError **error)
{
    int shortest = MIN(MIN_SPAN_BYTES / (int)bitmap_pixel_size(bitmap), bitmap->width);
    struct ragged ragged = {};
    for (int x = 0, next; x < bitmap->width; x = next) {
        enum coverage coverage = coverage_of(bitmap, row[x]);
        next = end_of_run(row, x, bitmap->width, values_of(bitmap, coverage));
        enum span_kind kind = coverage == TRANSLUCENT ? SPAN_BLENDED : SPAN_OPAQUE;
        if (next - x >= shortest) {
            if (!flush_ragged(bitmap, row, &ragged, error) ||
                (coverage != CLEAR && !add_even_run(bitmap, row, x, next, kind, error)))
                return false;
        } else if (coverage != CLEAR) {
            if (ragged.start == ragged.end)
                ragged.start = x;
            else if (ragged.end < x)
                kind = MAX(kind, SPAN_MASKED);
            ragged.kind = MAX(ragged.kind, kind);
            ragged.end = next;
        }
    }
    return flush_ragged(bitmap, row, &ragged, error);
}

static void end_row(struct bitmap *bitmap, size_t first_span, int count)
{
    size_t stored = 0;
    for (const struct span *span = bitmap->spans + first_span;
         span < bitmap->spans + bitmap->span_count; span++)
        stored += span->solid ? 0 : (size_t)(span->end - span->start);
    int start = bitmap->row_count ? bitmap->rows[bitmap->row_count - 1].end : 0,
        step = 1 << bitmap->row_shift;
    for (int y = (start + step - 1) / step * step; y < start + count; y += step)
        bitmap->row_numbers[y / step] = (uint32_t)bitmap->row_count;
    bitmap->rows[bitmap->row_count++] = (struct bitmap_row){
        .first_span = (uint32_t)first_span,
        .span_count = (uint32_t)(bitmap->span_count - first_span),
        .bytes = (uint32_t)(stored * bitmap_pixel_size(bitmap)),
        .end = start + count,
    };
}

bool bitmap_add_row(struct bitmap *bitmap, const uint32_t *row, int count, GError **error)
{
    size_t first = bitmap->span_count;
    if (!add_spans(bitmap, row, error))
        return false;
    end_row(bitmap, first, count);
    return true;
}

bool bitmap_add_tiles(struct bitmap *bitmap, const struct span *tile_spans, size_t tile_span_count,
                      int count, GError **error)
{
    size_t first = bitmap->span_count;
    for (size_t i = 0; i < tile_span_count; i++)
        if (!append_span(bitmap, tile_spans[i], error))
            return false;
    end_row(bitmap, first, count);
    return true;
}

static void *shrink(void *block, size_t size)
{
    void *smaller = memory_resize(block, size, nullptr);
    return smaller ? smaller : block;
}

void bitmap_seal(struct bitmap *bitmap)
{
    bitmap->pixels = shrink(bitmap->pixels, bitmap->pixel_bytes + KERNEL_PADDING);
    bitmap->rows = shrink(bitmap->rows, bitmap->row_count * sizeof *bitmap->rows);
    bitmap->spans = shrink(bitmap->spans, bitmap->span_count * sizeof *bitmap->spans);
}

static int row_height(const struct bitmap *bitmap, size_t number)
{
    return bitmap->rows[number].end - (number ? bitmap->rows[number - 1].end : 0);
}

static bool translate_span(struct bitmap *copy, struct span span, const uint8_t *indices,
                           const uint32_t *table, GError **error)
{
    uint32_t key = span.kind == SPAN_OPAQUE ? INDEX_CLEAR : span.value;
    span.value = table[span.value];
    if (span.solid)
        return append_span(copy, span, error);
    span.offset = copy->pixel_bytes / bitmap_pixel_size(copy);
    size_t count = (size_t)(span.end - span.start);
    uint8_t *stored = copy->pixels + copy->pixel_bytes;
    if (copy->format == BITMAP_RGB)
        for (size_t i = 0; i < count; i++)
            ((uint32_t *)stored)[i] = indices[i] == key ? COLOR_CLEAR : table[indices[i]];
    else
        for (size_t i = 0; i < count; i++)
            stored[i] = (uint8_t)table[indices[i]];
    copy->pixel_bytes += count * bitmap_pixel_size(copy);
    return append_span(copy, span, error);
}

struct bitmap *bitmap_translate(const struct bitmap *bitmap, const uint32_t table[PALETTE_CAPACITY],
                                enum bitmap_format format, GError **error)
{
    struct bitmap *copy =
        bitmap_allocate(bitmap->width, bitmap->height, format, bitmap->pixel_bytes - KERNEL_PADDING,
                        bitmap->row_count, error);
    for (size_t y = 0; copy && y < bitmap->row_count; y++) {
        size_t first = copy->span_count;
        const struct span *span = bitmap->spans + bitmap->rows[y].first_span;
        for (uint32_t i = 0; i < bitmap->rows[y].span_count; i++, span++)
            if (!translate_span(copy, *span, bitmap->pixels + span->offset, table, error)) {
                bitmap_destroy(copy);
                return nullptr;
            }
        end_row(copy, first, row_height(bitmap, y));
    }
    if (copy)
        bitmap_seal(copy);
    return copy;
}

void bitmap_destroy(struct bitmap *bitmap)
{
    if (!bitmap)
        return;
    memory_free(bitmap->rows);
    memory_free(bitmap->row_numbers);
    memory_free(bitmap->spans);
    memory_free(bitmap->pixels);

    g_free(bitmap);
}

size_t bitmap_bytes(const struct bitmap *bitmap)
{
    return memory_size(bitmap->rows) + memory_size(bitmap->row_numbers) +
           memory_size(bitmap->spans) + memory_size(bitmap->pixels);
}

double bitmap_density(const struct bitmap *bitmap)
{
    double stored = 0;
    for (size_t y = 0; y < bitmap->row_count; y++) {
        const struct bitmap_row *row = &bitmap->rows[y];
        for (uint32_t i = row->first_span; i < row->first_span + row->span_count; i++)
            stored +=
                (double)row_height(bitmap, y) * (bitmap->spans[i].end - bitmap->spans[i].start);
    }
    return stored / bitmap->width / bitmap->height;
}
