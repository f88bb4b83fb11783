// Text layers: their words, and the texture for them.
#pragma once

#include "scene/layer.h"

// What the layer says now; the caller frees it. For a file that cannot be used it is the last
// text, with a warning; or NULL, with an error.
char *caption_words(const struct layer_config *config, const struct build_context *context);
// Gives the layer its layout and texture for `layer->words`. Failures are reported.
bool caption_build(struct layer *layer, const struct build_context *context);
// How often a clock's words may change; TIME_NEVER for any other layer.
int64_t caption_period_ns(const struct layer_config *config);
