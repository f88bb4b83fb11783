#include "scene/layout.h"

#include <math.h>

static bool to_pixels(struct ratio length, int least, int *pixels, GError **error)
{
    if (fabs(ratio_to_double(length)) > BITMAP_MAX_SIDE)
        return fail(error, "comes to %.0f screen pixels, past the limit of %d",
                    fabs(ratio_to_double(length)), BITMAP_MAX_SIDE);
    *pixels = (int)ratio_round(length);
    *pixels = MAX(*pixels, least);
    return true;
}

static struct ratio natural_length(const double *natural_size, enum axis axis)
{
    const int64_t parts = 1'000'000;
    if (!natural_size)
        return ratio_of(1, 1);
    return ratio_of(MAX(llround(natural_size[axis] * (double)parts), 1), parts);
}

// Sets each axis's scale, and gives the size of the box before rounding.
static void choose_scale(struct layout layout[AXES], struct ratio box[AXES],
                         const struct layer_config *layer, const double *natural_size,
                         const struct screen *screen)
{
    bool given[AXES];
    struct ratio filling[AXES];
    for (int axis = X; axis < AXES; axis++) {
        given[axis] = layer->size[axis].unit != LENGTH_UNSET;
        box[axis] = given[axis] ? screen_length(screen, layer->size[axis], axis)
                                : ratio_of(screen->size[axis], 1);
        filling[axis] = ratio_divide(box[axis], natural_length(natural_size, axis));
    }
    bool fitted = section_sets(&layer->art.section, "fit");
    bool wider = ratio_to_double(filling[X]) > ratio_to_double(filling[Y]);
    for (int axis = X; axis < AXES; axis++) {
        if (fitted) {
            layout[axis].scale = filling[wider == (layer->fit == FIT_COVER) ? X : Y];
        } else if (given[axis] || !natural_size) {
            layout[axis].scale = filling[axis];
        } else {
            layout[axis].scale = given[!axis] ? filling[!axis] : screen->scale;
            box[axis] = ratio_multiply(layout[axis].scale, natural_length(natural_size, axis));
        }
    }
}

static bool choose_position(struct layout *layout, const struct layer_config *layer, enum axis axis,
                            const struct screen *screen, GError **error)
{
    struct length start = layer->from_start[axis], end = layer->from_end[axis];
    bool from_end = end.unit != LENGTH_UNSET || (axis == Y && start.unit == LENGTH_UNSET);
    struct length length = from_end ? end : start;
    int room = screen->size[axis] - layout->size, distance = 0;
    if (length.unit == LENGTH_CENTER) {
        layout->position = (int)floor_divide(room, 2);
        return true;
    }
    if (length.unit != LENGTH_UNSET &&
        !to_pixels(screen_length(screen, length, axis), INT_MIN, &distance, error))
        return false;
    layout->position = from_end ? room - distance : distance;
    return true;
}

static bool choose_period(struct layout *layout, const struct layer_config *layer, enum axis axis,
                          const struct screen *screen, GError **error)
{
    bool moves = layer->art.speed[axis].pixels.numerator != 0;
    bool repeats = section_sets(&layer->art.section, "repeat") ? layer->repeat >> axis & 1 : moves;
    int gap = screen->size[axis];
    if (repeats && !to_pixels(screen_length(screen, layer->gap, axis), 0, &gap, error))
        return false;
    // A layer that was given a depth and no way to move is dragged sideways.
    moves |= axis == X && layer->depth.numerator != 0 &&
             layer->art.speed[Y].pixels.numerator == 0 && !(layer->repeat & REPEAT_Y);
    layout->period = repeats || moves ? layout->size + gap : PERIOD_NEVER;
    return true;
}

bool layout_layer(struct layout layout[AXES], const struct layer_config *layer,
                  const double *natural_size, const struct screen *screen, GError **error)
{
    struct ratio box[AXES];
    choose_scale(layout, box, layer, natural_size, screen);
    for (int axis = X; axis < AXES; axis++) {
        struct layout *side = &layout[axis];
        struct ratio picture = ratio_multiply(side->scale, natural_length(natural_size, axis));
        if (!to_pixels(box[axis], 1, &side->size, error) ||
            !to_pixels(picture, 1, &side->picture_size, error) ||
            !choose_position(side, layer, axis, screen, error) ||
            !choose_period(side, layer, axis, screen, error))
            return false;
        side->picture_start = (int)floor_divide(side->size - side->picture_size, 2);
    }
    return true;
}

bool layout_picture(struct layout layout[AXES], const struct layer_config *layer,
                    const double *natural_size, const struct screen *screen, GError **error)
{
    if (!layout_layer(layout, layer, natural_size, screen, error))
        return false;
    layout_crop(layout, screen);
    return true;
}

bool layout_text(struct layout layout[AXES], const struct layer_config *layer, const int size[AXES],
                 bool ticker, const struct screen *screen, GError **error)
{
    for (int axis = X; axis < AXES; axis++) {
        struct layout *side = &layout[axis];
        *side = (struct layout){.picture_size = size[axis]};
        if (!to_pixels(ratio_of(size[axis], 1), 1, &side->size, error) ||
            !choose_position(side, layer, axis, screen, error) ||
            !choose_period(side, layer, axis, screen, error))
            return false;
    }
    layout[X].period = ticker ? size[X] : layout[X].period;
    return true;
}

void layout_extend(struct layout layout[AXES], struct area extent)
{
    for (int axis = X; axis < AXES; axis++) {
        struct layout *side = &layout[axis];
        if (extent.end[axis] - extent.start[axis] > side->period)
            continue;
        side->position += extent.start[axis];
        side->picture_start -= extent.start[axis];
        side->size = extent.end[axis] - extent.start[axis];
    }
}

void layout_crop(struct layout layout[AXES], const struct screen *screen)
{
    for (int axis = X; axis < AXES; axis++) {
        struct layout *side = &layout[axis];
        if (side->period != PERIOD_NEVER)
            continue;
        // A pixel of the picture is always kept, so that there is something to store.
        int first = MAX(side->picture_start, 0),
            last = MIN(side->picture_start + side->picture_size, side->size) - 1;
        int corner = screen->origin[axis] + side->position;
        int start = CLAMP(screen->clip.start[axis] - corner, 0, last);
        int end = CLAMP(screen->clip.end[axis] - corner, MAX(start, first) + 1, side->size);
        side->position += start;
        side->picture_start -= start;
        side->size = end - start;
    }
}

bool layout_pattern(struct layout layout[AXES], const struct ratio size[AXES], GError **error)
{
    for (int axis = X; axis < AXES; axis++) {
        int pixels;
        if (!to_pixels(size[axis], 1, &pixels, error))
            return false;
        layout[axis] = (struct layout){.size = pixels, .picture_size = pixels, .period = pixels};
    }
    return true;
}
