#include "scene/layer.h"

#include "base/clock.h"

struct layer *layer_create(const struct layer_config *config)
{
    struct layer *layer = g_atomic_rc_box_new(struct layer);
    *layer = (struct layer){
        .config = config,
        .velocity = {ratio_of(0, 1), ratio_of(0, 1)},
        .problems = g_ptr_array_new_with_free_func(problem_destroy),
        .files = file_versions_create(),
        .next_unix_ns = TIME_NEVER,
    };
    layer_clear(layer);
    return layer;
}

struct layer *layer_copy(const struct layer *layer)
{
    struct layer *copy = g_atomic_rc_box_new(struct layer);
    *copy = *layer;
    copy->texture = texture_ref(layer->texture);
    copy->tilemap = tilemap_ref(layer->tilemap);
    copy->text = g_strdup(layer->text);
    copy->problems = g_ptr_array_ref(layer->problems);
    copy->files = g_array_ref(layer->files);
    return copy;
}

struct layer *layer_ref(struct layer *layer)
{
    return g_atomic_rc_box_acquire(layer);
}

static void layer_finish(gpointer data)
{
    struct layer *layer = data;
    layer_clear(layer);
    g_free(layer->text);
    g_ptr_array_unref(layer->problems);
    g_array_unref(layer->files);
}

void layer_unref(gpointer layer)
{
    g_atomic_rc_box_release_full(layer, layer_finish);
}

void layer_clear(struct layer *layer)
{
    g_clear_pointer(&layer->texture, texture_unref);
    g_clear_pointer(&layer->tilemap, tilemap_unref);
    for (int axis = X; axis < AXES; axis++)
        layer->layout[axis] = (struct layout){.period = PERIOD_NEVER};
}

void layer_add_problem(struct layer *layer, struct problem *problem)
{
    g_free(problem->layer);
    problem->layer = g_strdup(layer_name(layer));
    problem->kind = MAX(problem->kind, PROBLEM_ERROR);
    g_ptr_array_add(layer->problems, problem);
}

bool layer_is_broken(const struct layer *layer)
{
    for (guint i = 0; i < layer->problems->len; i++)
        if (((const struct problem *)layer->problems->pdata[i])->kind != PROBLEM_WARNING)
            return true;
    return false;
}

bool layer_is_missing(const struct layer *layer)
{
    return !layer->texture && !layer->tilemap && layer_is_broken(layer);
}

bool layer_lacks_memory(const struct layer *layer)
{
    for (guint i = 0; i < layer->problems->len; i++)
        if (((const struct problem *)layer->problems->pdata[i])->lacks_memory)
            return true;
    return false;
}

bool layer_is_listed(const struct layer *layer)
{
    return layer->config && (layer->text || !layer_is_missing(layer));
}

bool layer_follows_files(const struct layer *layer)
{
    return layer->kind && (layer_config_follows_files(layer->config) || layer_is_broken(layer));
}

static bool follows_file(const struct layer *layer, const char *path)
{
    for (guint i = 0; layer_follows_files(layer) && i < layer->files->len; i++)
        if (g_str_equal(g_array_index(layer->files, struct file_version, i).path, path))
            return true;
    return false;
}

bool layer_is_outdated(const struct layer *layer, const struct change_event *change)
{
    bool built_before = layer->built_ns < change->changed_ns;
    if (change->file)
        return built_before && follows_file(layer, change->file);
    if (layer->next_unix_ns == TIME_NEVER)
        return false;
    return built_before || change->unix_ns >= layer->next_unix_ns ||
           change->unix_ns < layer->unix_ns;
}

static bool is_zero(const struct ratio velocity[AXES])
{
    return velocity[X].numerator == 0 && velocity[Y].numerator == 0;
}

bool layer_is_still(const struct layer *layer)
{
    for (guint i = 0; i < layer_texture_count(layer); i++) {
        if (texture_is_animated(layer_texture(layer, i)) || !is_zero(layer->velocity))
            return false;
        if (layer->tilemap && !is_zero(tilemap_tile(layer->tilemap, i)->velocity))
            return false;
    }
    return true;
}

guint layer_texture_count(const struct layer *layer)
{
    if (layer->tilemap)
        return layer->tilemap->tiles->len;
    return layer->texture ? 1 : 0;
}

struct texture *layer_texture(const struct layer *layer, guint number)
{
    g_assert(number < layer_texture_count(layer));
    return layer->tilemap ? tilemap_tile(layer->tilemap, number)->texture : layer->texture;
}
