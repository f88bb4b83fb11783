// Builds a layer of any kind, and its successors.
#pragma once

#include "source/kind.h"

// It does not fail. What is wrong is in the layer's problems, and not in the context's report.
struct layer *layer_build(const struct layer_config *config, const struct build_context *context);
// For a layer that is outdated, on the context's scene. At worst it looks the same.
struct layer *layer_build_successor(const struct layer *layer, const struct change_event *change,
                                    const struct build_context *context);
// One colour all over the panel, except for `inset` on each side.
struct layer *layer_build_backdrop(uint32_t color, const int inset[AXES],
                                   const struct build_context *context, GError **error);
