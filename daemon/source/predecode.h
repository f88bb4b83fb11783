// Decodes the pictures of a playlist side by side, into the cache.
#pragma once

#include "source/build_context.h"

// A layer, with the context of a scene that has it.
struct layer_job {
    const struct layer_config *config;
    const struct build_context *context;
};

// Takes a list of layer_jobs. Nothing is reported: building the layers afterwards finds each
// picture or its failure in the cache, and decodes what there was no memory for here.
void predecode_layers(const GArray *jobs);
