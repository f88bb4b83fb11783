// Builds a layer of any kind, and its successors.
#pragma once

#include "source/kind.h"

// Failures are reported.
struct layer *layer_build(const struct layer_config *config, const struct build_context *context);
// One colour all over the panel, except for `inset` on each side.
struct layer *layer_build_backdrop(uint32_t color, const int inset[AXES],
                                   const struct build_context *context, GError **error);
// The file whose saving would outdate such a layer, or NULL. The loop may call this.
const char *layer_config_followed_file(const struct layer_config *config);
// For a layer that is outdated. It does not fail: at worst the successor looks the same.
struct layer *layer_build_successor(const struct layer *layer, const struct build_context *context);
