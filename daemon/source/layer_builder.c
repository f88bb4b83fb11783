#include "source/layer_builder.h"

#include "base/clock.h"
#include "source/color_path.h"
#include "source/fill.h"
#include "source/image_file.h"
#include "source/velocity.h"

static const struct layer_kind *const kinds[] = {&fill_kind, &image_kind, &map_kind, &text_kind};

static const struct layer_kind *find_kind(const struct section *section)
{
    const struct layer_kind *kind = nullptr;
    for (size_t i = 0; !kind && i < G_N_ELEMENTS(kinds); i++)
        if (section_first_set(section, kinds[i]->keys))
            kind = kinds[i];
    g_assert(kind); // or the section would be broken
    return kind;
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
        report_warning(context->report, section_place(section, nullptr),
                       "lies wholly outside a screen of %dx%d", size[X], size[Y]);
}

static void set_times(struct layer *layer, const struct build_context *context)
{
    layer->built_ns = file_set_began_ns(context->files);
    layer->unix_ns = context->unix_ns;
    if (layer->kind->next_change)
        layer->next_unix_ns = layer->kind->next_change(layer->config, context->unix_ns);
}

static bool build_by_kind(struct layer *layer, const struct build_context *context)
{
    const struct layer_config *config = layer->config;
    // It cannot be built, but what is wrong with its files can be told now.
    if (config->art.section.broken) {
        image_file_check(&config->art, context);
        return false;
    }
    layer->kind = find_kind(&config->art.section);
    set_times(layer, context);
    struct ratio velocity[AXES];
    if (!velocity_from_speed(velocity, &config->art, context->screen, context->report))
        return false;
    memcpy(layer->velocity, velocity, sizeof velocity);
    if (!layer->kind->build(layer, context))
        return false;
    if (layer_texture_count(layer) > 0)
        warn_of_oddities(layer, context);
    return true;
}

// Whichever section or file is at fault, it costs only this layer.
static void take_problems(struct layer *layer, const GPtrArray *problems)
{
    for (guint i = 0; i < problems->len; i++)
        layer_add_problem(layer, problem_copy(problems->pdata[i]));
}

// Only an edit of the INI file mends such a layer, so it is left with no kind to be built by.
static void take_errors_of_keys(struct layer *layer, const struct config *config)
{
    for (guint i = 0; i < config->layer_errors->len; i++) {
        const struct problem *problem = config->layer_errors->pdata[i];
        if (!g_str_equal(problem->layer, layer_name(layer)))
            continue;
        layer_add_problem(layer, problem_copy(problem));
        layer_clear(layer);
        g_clear_pointer(&layer->text, g_free);
        layer->kind = nullptr;
        layer->next_unix_ns = TIME_NEVER;
    }
}

static void keep_last_picture(struct layer *layer, const struct build_context *context)
{
    const struct layer *last = cache_find_layer(context->cache, layer->config, context->screen);
    // A new scene may have to change the colours of a tile map, which cannot be shared for that.
    if (!last || !(last->texture || (last->tilemap && context->is_successor)))
        return;
    struct texture *texture = last->texture;
    if (texture && texture->indexed && !context->is_successor)
        texture = texture->indexed;
    if (texture && texture == layer->texture)
        return;
    layer_clear(layer);
    layer->texture = texture_ref(texture);
    layer->tilemap = tilemap_ref(last->tilemap);
    layer->text = g_strdup(last->text);
    memcpy(layer->layout, last->layout, sizeof layer->layout);
    for (guint i = 0; i < layer->problems->len; i++)
        if (problem_rejects(layer->problems->pdata[i]))
            problem_append(layer->problems->pdata[i], "; the last picture stays");
}

struct layer *layer_build(const struct layer_config *config, const struct build_context *context)
{
    struct layer *layer = layer_create(config);
    memcpy(layer->origin, context->screen->origin, sizeof layer->origin);
    layer->clip = context->screen->clip;
    REPORT_SCOPED struct report *report = report_create();
    struct build_context own = *context;
    own.report = report;
    own.versions = layer->files;

    if (!build_by_kind(layer, &own))
        layer_clear(layer);
    take_problems(layer, report_problems(report));
    take_errors_of_keys(layer, context->config);
    if (context->is_successor)
        color_path_leave_palette(layer, context->cache);
    // A text has its own way to go on.
    if (layer->kind && !layer->text && layer_is_broken(layer))
        keep_last_picture(layer, context);
    return layer;
}

struct layer *layer_build_successor(const struct layer *layer, const struct change_event *change,
                                    const struct build_context *context)
{
    // What broke it may have passed, as when its decoder was killed.
    bool gets_new_try = layer_is_broken(layer) && layer->built_ns < change->saved_ns;
    if (change->file && !gets_new_try && file_set_has_versions(context->files, layer->files)) {
        struct layer *copy = layer_copy(layer);
        copy->built_ns = file_set_began_ns(context->files);
        return copy;
    }
    cache_add_layer(context->cache, layer, context->screen);
    struct layer *successor = layer_build(layer->config, context);
    successor->depth = layer->depth;
    return successor;
}

struct layer *layer_build_backdrop(uint32_t color, const int inset[AXES],
                                   const struct build_context *context, GError **error)
{
    struct layer *layer = layer_create(nullptr);
    for (int axis = X; axis < AXES; axis++) {
        int size = context->screen->upright_size[axis];
        layer->layout[axis] = (struct layout){.size = size, .picture_size = size, .period = size};
        layer->clip.start[axis] = inset[axis];
        layer->clip.end[axis] = size - inset[axis];
    }
    const struct colors fill = {.count = 1, .values = {color}};
    layer->texture = fill_texture(&fill, ratio_of(1, 1), layer->layout, context, error);
    if (!layer->texture)
        g_clear_pointer(&layer, layer_unref);
    return layer;
}
