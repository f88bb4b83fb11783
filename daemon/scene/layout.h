// How large a layer is, where it lies and how often it comes round, in upright screen pixels.
#pragma once

#include "scene/screen.h"

struct layout {
    int size;                        // of the layer's box
    int picture_start, picture_size; // in the box, which may crop it
    struct ratio scale;              // the picture's screen pixels to one of its own
    int position;                    // of the first copy, on the screen
    int period;                      // PERIOD_NEVER if there is one copy that stays
};

// `natural_size` is null for a fill, which has no size of its own.
bool layout_layer(struct layout layout[AXES], const struct layer_config *layer,
                  const double *natural_size, const struct screen *screen, GError **error);
// The same, cropped as by layout_crop.
bool layout_picture(struct layout layout[AXES], const struct layer_config *layer,
                    const double *natural_size, const struct screen *screen, GError **error);
// Text, which comes in screen pixels. A ticker has its gap in it.
bool layout_text(struct layout layout[AXES], const struct layer_config *layer, const int size[AXES],
                 bool ticker, const struct screen *screen, GError **error);
// Makes room for what sticks out of the box, where the next copy leaves any. The box stays put.
void layout_extend(struct layout layout[AXES], struct area extent);
// Leaves out what never shows on this panel, along each axis on which the layer stays put.
void layout_crop(struct layout layout[AXES], const struct screen *screen);
// A picture that repeats with no gap.
bool layout_pattern(struct layout layout[AXES], const struct ratio size[AXES], GError **error);

static inline bool layout_is_seamless(const struct layout *layout)
{
    return layout->period == layout->picture_size && layout->size == layout->picture_size;
}
