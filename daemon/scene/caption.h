// Text layers: their words, and the artwork for them.
#pragma once

#include "scene/layer.h"

// What the layer says now; the caller frees it. For a file that cannot be used it is the last
// text, with a warning; or NULL, with an error.
char *caption_words(const struct layer_config *config, const struct workshop *workshop);
// Gives the layer its layout and artwork for `layer->words`. Failures are reported.
bool caption_build(struct layer *layer, const struct workshop *workshop);
// How often a clock's words may change; TIME_NEVER for any other layer.
int64_t caption_period_ns(const struct layer_config *config);
