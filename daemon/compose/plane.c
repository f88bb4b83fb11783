#include "compose/plane.h"

#include <string.h>

#include "base/memory.h"
#include "compose/kernels.h"

// A shorter run of one coverage or one colour is quicker to draw with its neighbours than alone.
#define SHORTEST_SPAN_BYTES 1024

#define MOST_ROW_NUMBERS 32768

enum coverage { CLEAR, OPAQUE, TRANSLUCENT };

static struct plane *plane_allocate(int width, int height, enum plane_format format,
                                    uint64_t pixel_count, size_t row_count, GError **error)
{
    struct plane *plane = g_new(struct plane, 1);
    *plane = (struct plane){
        .width = width, .height = height, .format = format, .pixel_bytes = KERNEL_PADDING};
    while (height >> plane->row_shift > MOST_ROW_NUMBERS)
        plane->row_shift++;
    uint64_t bytes = pixel_count * plane_pixel_size(plane) + 2 * KERNEL_PADDING;
    if ((plane->pixels = memory_allocate(bytes, error)) &&
        (plane->rows = memory_allocate(row_count * sizeof *plane->rows, error)) &&
        (plane->row_numbers = memory_allocate(
             ((size_t)(height >> plane->row_shift) + 1) * sizeof(uint32_t), error)) &&
        (plane->spans = memory_allocate(sizeof *plane->spans, error)))
        return plane;
    plane_destroy(plane);
    return NULL;
}

struct plane *plane_create(int width, int height, enum plane_format format, int different_rows,
                           GError **error)
{
    uint64_t most = format == PLANE_WINDOWS ? 0 : (uint64_t)width * (uint64_t)different_rows;
    return plane_allocate(width, height, format, most, (size_t)different_rows, error);
}

static enum coverage coverage_of(const struct plane *plane, uint32_t pixel)
{
    if (plane->format == PLANE_RGB)
        return pixel >= COLOR_BLACK ? OPAQUE : pixel == COLOR_CLEAR ? CLEAR : TRANSLUCENT;
    if (pixel == INDEX_CLEAR)
        return CLEAR;
    return plane->format == PLANE_INDEXED ? OPAQUE : TRANSLUCENT;
}

static bool append_span(struct plane *plane, struct span span, GError **error)
{
    size_t room = memory_size(plane->spans);
    if (plane->span_count == room / sizeof span) {
        struct span *spans = memory_resize(plane->spans, 2 * (uint64_t)room, error);
        if (!spans)
            return false;
        plane->spans = spans;
    }
    plane->spans[plane->span_count++] = span;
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

static bool add_pixels(struct plane *plane, const uint32_t *row, int start, int end,
                       enum span_kind kind, GError **error)
{
    while (start < end) {
        struct span span = {.start = start,
                            .end = end,
                            .kind = kind,
                            .offset = plane->pixel_bytes / plane_pixel_size(plane)};
        uint8_t *stored = plane->pixels + plane->pixel_bytes;
        if (plane->format == PLANE_RGB) {

            memcpy(stored, row + start, (size_t)(span.end - start) * sizeof *row);
        } else {
            if (kind != SPAN_OPAQUE)
                choose_key(&span, row);
            for (int x = start; x < span.end; x++)
                *stored++ = (uint8_t)(row[x] == INDEX_CLEAR ? span.value : row[x]);
        }
        plane->pixel_bytes += (size_t)(span.end - start) * plane_pixel_size(plane);
        if (!append_span(plane, span, error))
            return false;
        start = span.end;
    }
    return true;
}

// Adds a run of one coverage, with its long stretches of one colour as solid spans.
static bool add_even_run(struct plane *plane, const uint32_t *row, int start, int end,
                         enum span_kind kind, GError **error)
{
    int shortest = MIN(SHORTEST_SPAN_BYTES / (int)plane_pixel_size(plane), end - start);
    for (int x = start, next; x < end; x = next) {
        for (next = x + 1; next < end && row[next] == row[x];)
            next++;
        if (next - x < shortest)
            continue;
        struct span solid = {.start = x, .end = next, .kind = kind, .solid = true, .value = row[x]};
        if (!add_pixels(plane, row, start, x, kind, error) || !append_span(plane, solid, error))
            return false;
        start = next;
    }
    return add_pixels(plane, row, start, end, kind, error);
}

// Short runs that wait to be stored as one span.
struct ragged {
    int start, end;
    enum span_kind kind;
};

static bool flush_ragged(struct plane *plane, const uint32_t *row, struct ragged *ragged,
                         GError **error)
{
    struct ragged waiting = *ragged;
    *ragged = (struct ragged){0};
    return add_pixels(plane, row, waiting.start, waiting.end, waiting.kind, error);
}

static bool add_spans(struct plane *plane, const uint32_t *row, GError **error)
{
    int shortest = MIN(SHORTEST_SPAN_BYTES / (int)plane_pixel_size(plane), plane->width);
    struct ragged ragged = {0};
    for (int x = 0, next; x < plane->width; x = next) {
        enum coverage coverage = coverage_of(plane, row[x]);
        for (next = x + 1; next < plane->width && coverage_of(plane, row[next]) == coverage;)
            next++;
        enum span_kind kind = coverage == TRANSLUCENT ? SPAN_BLENDED : SPAN_OPAQUE;
        if (next - x >= shortest) {
            if (!flush_ragged(plane, row, &ragged, error) ||
                (coverage != CLEAR && !add_even_run(plane, row, x, next, kind, error)))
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
    return flush_ragged(plane, row, &ragged, error);
}

static void end_row(struct plane *plane, size_t first_span, int count)
{
    size_t stored = 0;
    for (const struct span *span = plane->spans + first_span;
         span < plane->spans + plane->span_count; span++)
        stored += span->solid ? 0 : (size_t)(span->end - span->start);
    int start = plane->row_count ? plane->rows[plane->row_count - 1].end : 0,
        step = 1 << plane->row_shift;
    for (int line = (start + step - 1) / step * step; line < start + count; line += step)
        plane->row_numbers[line / step] = (uint32_t)plane->row_count;
    plane->rows[plane->row_count++] =
        (struct plane_row){(uint32_t)first_span, (uint32_t)(plane->span_count - first_span),
                           (uint32_t)(stored * plane_pixel_size(plane)), start + count};
}

bool plane_add_row(struct plane *plane, const uint32_t *row, int count, GError **error)
{
    size_t first = plane->span_count;
    if (!add_spans(plane, row, error))
        return false;
    end_row(plane, first, count);
    return true;
}

bool plane_add_windows(struct plane *plane, const struct span *windows, size_t window_count,
                       int count, GError **error)
{
    size_t first = plane->span_count;
    for (size_t i = 0; i < window_count; i++)
        if (!append_span(plane, windows[i], error))
            return false;
    end_row(plane, first, count);
    return true;
}

static void *shrink(void *block, size_t size)
{
    void *smaller = memory_resize(block, size, NULL);
    return smaller ? smaller : block;
}

void plane_seal(struct plane *plane)
{

    plane->pixels = shrink(plane->pixels, plane->pixel_bytes + KERNEL_PADDING);
    plane->rows = shrink(plane->rows, plane->row_count * sizeof *plane->rows);
    plane->spans = shrink(plane->spans, plane->span_count * sizeof *plane->spans);
}

static int row_height(const struct plane *plane, size_t number)
{
    return plane->rows[number].end - (number ? plane->rows[number - 1].end : 0);
}

static bool translate_span(struct plane *copy, struct span span, const uint8_t *indices,
                           const uint32_t *table, GError **error)
{
    uint32_t key = span.kind == SPAN_OPAQUE ? INDEX_CLEAR : span.value;
    span.value = table[span.value];
    if (span.solid)
        return append_span(copy, span, error);
    span.offset = copy->pixel_bytes / plane_pixel_size(copy);
    size_t count = (size_t)(span.end - span.start);
    uint8_t *stored = copy->pixels + copy->pixel_bytes;
    if (copy->format == PLANE_RGB)
        for (size_t i = 0; i < count; i++)
            ((uint32_t *)stored)[i] = indices[i] == key ? COLOR_CLEAR : table[indices[i]];
    else
        for (size_t i = 0; i < count; i++)
            stored[i] = (uint8_t)table[indices[i]];
    copy->pixel_bytes += count * plane_pixel_size(copy);
    return append_span(copy, span, error);
}

struct plane *plane_translate(const struct plane *plane, const uint32_t table[PALETTE_CAPACITY],
                              enum plane_format format, GError **error)
{
    struct plane *copy =
        plane_allocate(plane->width, plane->height, format, plane->pixel_bytes - KERNEL_PADDING,
                       plane->row_count, error);
    for (size_t y = 0; copy && y < plane->row_count; y++) {
        size_t first = copy->span_count;
        const struct span *span = plane->spans + plane->rows[y].first_span;
        for (uint32_t i = 0; i < plane->rows[y].span_count; i++, span++)
            if (!translate_span(copy, *span, plane->pixels + span->offset, table, error)) {
                plane_destroy(copy);
                return NULL;
            }
        end_row(copy, first, row_height(plane, y));
    }
    if (copy)
        plane_seal(copy);
    return copy;
}

void plane_destroy(struct plane *plane)
{
    if (!plane)
        return;
    memory_free(plane->rows);
    memory_free(plane->row_numbers);
    memory_free(plane->spans);
    memory_free(plane->pixels);

    g_free(plane);
}

size_t plane_bytes(const struct plane *plane)
{
    return memory_size(plane->rows) + memory_size(plane->row_numbers) + memory_size(plane->spans) +
           memory_size(plane->pixels);
}

double plane_density(const struct plane *plane)
{
    double stored = 0;
    for (size_t y = 0; y < plane->row_count; y++) {
        const struct plane_row *row = &plane->rows[y];
        for (uint32_t i = row->first_span; i < row->first_span + row->span_count; i++)
            stored += (double)row_height(plane, y) * (plane->spans[i].end - plane->spans[i].start);
    }
    return stored / plane->width / plane->height;
}
