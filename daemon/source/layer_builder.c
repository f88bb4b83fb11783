#include "source/layer_builder.h"

#include "base/clock.h"
#include "source/fill.h"
#include "source/image_file.h"
#include "source/velocity.h"

static const struct layer_kind *const kinds[] = {&fill_kind, &image_kind, &map_kind, &text_kind};

static const struct layer_kind *find_kind(const struct section *section)
{
    const struct layer_kind *kind = NULL;
    for (size_t i = 0; !kind && i < G_N_ELEMENTS(kinds); i++)
        if (section_first_set(section, kinds[i]->keys))
            kind = kinds[i];
    g_assert(kind); // or the section would be broken
    return kind;
}

static void set_times(struct layer *layer, const struct build_context *context)
{
    layer->built_ns = context->began_ns;
    layer->unix_ns = context->unix_ns;
    if (layer->kind && layer->kind->next_change)
        layer->next_change = layer->kind->next_change(layer->config, context->unix_ns);
    else
        layer->next_change = (struct next_change){.unix_ns = TIME_NEVER};
}

static void warn_of_oddities(const struct layer *layer, const struct build_context *context)
{
    const struct section *section = &layer->config->art.section;
    const int *size = context->screen->size;
    bool repeats = false, visible = true;
    for (int axis = X; axis < AXES; axis++) {
        const struct layout *layout = &layer->layout[axis];
        repeats |= layout->period != PERIOD_NEVER;
        visible &= layout->period != PERIOD_NEVER ||
                   (layout->position < size[axis] && layout->position + layout->size > 0);
    }
    if (!repeats && section_sets(section, "gap"))
        report_warning(context->report, section_place(section, "gap"),
                       "does nothing, as the layer does not repeat");
    if (!visible)
        report_warning(context->report, section_place(section, NULL),
                       "lies wholly outside a screen of %dx%d", size[X], size[Y]);
}

struct layer *layer_build(const struct layer_config *config, const struct build_context *context)
{
    const struct screen *screen = context->screen;
    // It cannot be built, but what is wrong with its files can be told now.
    if (config->art.section.broken) {
        image_file_check(&config->art, context->report);
        return NULL;
    }
    struct layer *layer = g_atomic_rc_box_new(struct layer);
    *layer = (struct layer){
        .kind = find_kind(&config->art.section),
        .config = config,
        .origin = {screen->origin[X], screen->origin[Y]},
        .clip = screen->clip,
    };
    set_times(layer, context);
    if (!velocity_from_speed(layer->velocity, &config->art, screen, context->report) ||
        !layer->kind->build(layer, context)) {
        layer_unref(layer);
        return NULL;
    }
    if (layer_texture_count(layer) > 0)
        warn_of_oddities(layer, context);
    return layer;
}

struct layer *layer_build_backdrop(uint32_t color, const int inset[AXES],
                                   const struct build_context *context, GError **error)
{
    struct layer *layer = g_atomic_rc_box_new0(struct layer);
    set_times(layer, context);
    for (int axis = X; axis < AXES; axis++) {
        int size = context->screen->upright_size[axis];
        layer->layout[axis] = (struct layout){.size = size, .picture_size = size, .period = size};
        layer->velocity[axis] = ratio_of(0, 1);
        layer->clip.start[axis] = inset[axis];
        layer->clip.end[axis] = size - inset[axis];
    }
    const struct colors fill = {.count = 1, .values = {color}};
    layer->texture = fill_texture(&fill, ratio_of(1, 1), layer->layout, context, error);
    if (!layer->texture)
        g_clear_pointer(&layer, layer_unref);
    return layer;
}

const char *layer_config_followed_file(const struct layer_config *config)
{
    const struct section *section = &config->art.section;
    const struct layer_kind *kind = section->broken ? NULL : find_kind(section);
    return kind && kind->next_change ? kind->next_change(config, 0).file : NULL;
}

struct layer *layer_build_successor(const struct layer *layer, const struct build_context *context)
{
    struct layer *successor = layer_copy(layer);
    set_times(successor, context);
    layer->kind->build_successor(successor, context);
    return successor;
}
