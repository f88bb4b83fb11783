// The kind of layer that shows a picture file.
#include "source/image_file.h"
#include "source/kind.h"

struct subject {
    const struct layer_config *config;
    const struct screen *screen;
};

static bool lay_out(const void *data, const double natural_size[AXES], struct layout layout[AXES],
                    GError **error)
{
    const struct subject *subject = data;
    return layout_picture(layout, subject->config, natural_size, subject->screen, error);
}

static bool build(struct layer *layer, const struct build_context *context)
{
    const struct layer_config *config = layer->config;
    const struct subject subject = {.config = config, .screen = context->screen};
    const struct layout_rule rule = {.apply = lay_out, .data = &subject};
    struct image_request request = image_request_for(&config->art, config->opacity, context);
    layer->texture = image_file_texture(&request, &rule, layer->layout, context);
    return layer->texture != nullptr;
}

const struct layer_kind image_kind = {
    .keys = "image",
    .default_depth = DEPTH_REFERENCE,
    .build = build,
};
