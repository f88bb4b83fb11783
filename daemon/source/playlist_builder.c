#include "source/playlist_builder.h"

#include <math.h>

#include "scene/schedule.h"
#include "source/color_path.h"
#include "source/layer_builder.h"
#include "source/palette_file.h"
#include "source/predecode.h"

#define MAX_DEFAULT_DEPTH 100

static void add_backdrop(struct scene *scene, uint32_t color, const int inset[AXES],
                         const struct build_context *context)
{
    g_autoptr(GError) error = nullptr;
    struct layer *layer = layer_build_backdrop(color, inset, context, &error);
    if (layer)
        g_ptr_array_add(scene->layers, layer);
    else
        report_error(context->report, section_place(&scene->config->section, "background"), "%s",
                     error->message);
}

static void add_backdrops(struct scene *scene, const struct build_context *context)
{
    const int *margin = scene->screen.margin;
    uint32_t background = scene->config->background;
    if (margin[X] > 0 || margin[Y] > 0 || background < COLOR_BLACK)
        add_backdrop(scene, COLOR_BLACK, (const int[AXES]){}, context);
    add_backdrop(scene, background, margin, context);
}

static void add_jobs(GArray *jobs, const struct build_context *context)
{
    char **names = context->scene->layers;
    const GPtrArray *all = context->config->layers;
    for (guint i = 0; names ? names[i] != nullptr : i < all->len; i++) {
        const struct layer_job job = {
            .config = names ? sections_find(all, names[i]) : all->pdata[i],
            .context = context,
        };
        if (job.config)
            g_array_append_val(jobs, job);
    }
}

// Nobody need mend a layer now that will never show again, or that was broken before this edit.
static void report_layer(const struct layer *layer, bool has_expired,
                         const struct build_context *context)
{
    if (layer->problems->len == 0)
        return;
    bool is_excused =
        has_expired || (layer->config && cache_has_broken_layer(context->cache, layer->config));
    if (is_excused && layer->config && !layer->kind)
        report_excuse(context->report, layer_name(layer));
    for (guint i = 0; i < layer->problems->len; i++) {
        struct problem *problem = problem_copy(layer->problems->pdata[i]);
        if (is_excused)
            problem->kind = MAX(problem->kind, PROBLEM_EXCUSED);
        if (problem->need.kept == 0 || !layer->config) {
            report_add(context->report, problem);
            continue;
        }
        shortfall_add(context->shortfall, problem);
        problem_destroy(problem);
    }
}

static double speed_of(const struct layer *layer)
{
    return hypot(ratio_to_double(layer->velocity[X]), ratio_to_double(layer->velocity[Y]));
}

static void choose_depths(const struct scene *scene)
{
    double fastest = 0;
    for (guint i = 0; i < scene->layers->len; i++) {
        const struct layer *layer = scene_layer(scene, i);
        if (layer->kind && layer->kind->default_depth == DEPTH_REFERENCE)
            fastest = MAX(fastest, speed_of(layer));
    }
    for (guint i = 0; i < scene->layers->len; i++) {
        struct layer *layer = scene_layer(scene, i);
        if (!layer->kind)
            continue;
        if (section_sets(&layer->config->art.section, "depth"))
            layer->depth = ratio_to_double(layer->config->depth);
        else if (layer->kind->default_depth != DEPTH_NONE && speed_of(layer) > 0)
            layer->depth = fastest > 0 ? MIN(speed_of(layer) / fastest, MAX_DEFAULT_DEPTH) : 1;
    }
}

// Its pictures report what is wrong with it. This is for a scene that has none.
static void check_palette(const struct scene *scene, const struct build_context *context)
{
    for (guint i = 0; i < scene->layers->len; i++) {
        const struct layer_config *config = scene_layer(scene, i)->config;
        if (config && (config->art.image || config->map))
            return;
    }
    palette_file_load(context, (uint32_t[PALETTE_CAPACITY]){});
}

// What is wrong with the scene as a whole stays with its backdrop, to be told for as long as it
// shows.
static void choose_colors(struct scene *scene, const struct kernels *kernels,
                          const struct build_context *context)
{
    struct layer *backdrop = scene_layer(scene, 0);
    REPORT_SCOPED struct report *report = report_create();
    struct build_context own = *context;
    own.report = report;
    own.versions = backdrop->files;
    check_palette(scene, &own);
    scene->indexed = color_path_apply(scene->layers, kernels, &own);
    const GPtrArray *problems = report_problems(report);
    for (guint i = 0; i < problems->len; i++) {
        struct problem *problem = problem_copy(problems->pdata[i]);
        if (problem->kind == PROBLEM_FATAL)
            report_add(context->report, problem);
        else
            layer_add_problem(backdrop, problem);
    }
}

static void fill_scene(struct scene *scene, const GArray *jobs, bool has_expired,
                       const struct kernels *kernels, const struct build_context *context)
{
    for (guint i = 0; i < jobs->len; i++) {
        const struct layer_job *job = &g_array_index(jobs, struct layer_job, i);
        if (job->context != context)
            continue;
        struct layer *layer = layer_build(job->config, context);
        g_ptr_array_add(scene->layers, layer);
        report_layer(layer, has_expired, context);
    }
    choose_depths(scene);
    if (scene->layers->len > 0)
        choose_colors(scene, kernels, context);
    // That may have broken some more.
    for (guint i = 0; i < scene->layers->len; i++)
        report_layer(scene_layer(scene, i), has_expired, context);
}

static void fill_scenes(const struct playlist *playlist, uint64_t scenes, bool have_expired,
                        const struct build_context *context)
{
    guint count = playlist->scenes->len;
    g_autofree struct build_context *contexts = g_new(struct build_context, count);
    g_autoptr(GArray) jobs = g_array_new(FALSE, FALSE, sizeof(struct layer_job));
    for (guint i = 0; i < count; i++) {
        if (!scenes_have(scenes, (int)i))
            continue;
        struct scene *scene = playlist->scenes->pdata[i];
        contexts[i] = *context;
        contexts[i].scene = scene->config;
        contexts[i].screen = &scene->screen;
        add_backdrops(scene, &contexts[i]);
        add_jobs(jobs, &contexts[i]);
    }
    predecode_layers(jobs);
    for (int i = 0; i < (int)count; i++)
        if (scenes_have(scenes, i))
            fill_scene(playlist_scene(playlist, i), jobs, have_expired, playlist->target.kernels,
                       &contexts[i]);
}

static void warn_of_unused_tiles(const struct build_context *context)
{
    const GPtrArray *tiles = context->config->tiles;
    for (guint i = 0; i < tiles->len; i++)
        if (!g_hash_table_contains(context->used_tiles, tiles->pdata[i]))
            report_warning(context->report, section_place(tiles->pdata[i], nullptr),
                           "no map uses this tile");
}

struct playlist *playlist_build(struct config *config, const struct target *target,
                                const struct build_context *context)
{
    g_autoptr(GHashTable) used_tiles = g_hash_table_new(nullptr, nullptr);
    struct build_context own = *context;
    own.config = config;
    own.used_tiles = used_tiles;

    struct playlist *playlist = playlist_create(config, target);
    for (guint i = 0; i < config->scenes->len; i++) {
        const struct scene_config *scene = config->scenes->pdata[i];
        struct screen screen;
        if (!display_config_shows(target->display, scene))
            continue;
        screen_init(&screen, &target->panel, config_wall(config), target->display, scene,
                    context->report);
        g_ptr_array_add(playlist->scenes, scene_create(scene, &screen));
    }
    uint64_t expired = schedule_expired_scenes(playlist, context->unix_ns);
    playlist->active = schedule_regular_scenes(playlist) & ~expired;
    // Those that will never show again get the memory that the others leave.
    fill_scenes(playlist, ~expired, false, &own);
    fill_scenes(playlist, expired, true, &own);
    if (report_is_fatal(context->report)) {
        playlist_unref(playlist);
        return nullptr;
    }
    playlist_find_depleted(playlist);
    schedule_warn(playlist, context->unix_ns, context->report);
    if (playlist->scenes->len == config->scenes->len && report_error_count(context->report) == 0)
        warn_of_unused_tiles(&own);
    return playlist;
}

// Each is told once for as long as it lasts, and not with every tick or save.
static void report_new_problems(const struct layer *successor, const struct layer *layer,
                                struct report *report)
{
    for (guint i = 0; i < successor->problems->len; i++) {
        bool is_new = true;
        for (guint j = 0; j < layer->problems->len; j++)
            is_new &= !problem_equal(successor->problems->pdata[i], layer->problems->pdata[j]);
        if (!is_new)
            continue;
        struct problem *problem = problem_copy(successor->problems->pdata[i]);
        problem->kind = MAX(problem->kind, PROBLEM_EXCUSED);
        report_add(report, problem);
    }
}

GHashTable *playlists_build_successors(const GPtrArray *playlists,
                                       const struct change_event *change, struct report *report)
{
    BUILD_CONTEXT_SCOPED struct build_context context;
    build_context_init(&context, change->unix_ns, report);
    context.is_successor = true;
    // It holds the old layers too, or new ones could come to have their addresses.
    GHashTable *successors = g_hash_table_new_full(nullptr, nullptr, layer_unref, layer_unref);
    for (guint i = 0; i < playlists->len; i++) {
        struct layer_iterator each = {.playlist = playlists->pdata[i]};
        context.config = each.playlist->config;
        while (playlist_next_layer(&each)) {
            if (!layer_is_outdated(each.layer, change))
                continue;
            context.scene = each.scene->config;
            context.screen = &each.scene->screen;
            struct layer *successor = layer_build_successor(each.layer, change, &context);
            report_new_problems(successor, each.layer, report);
            g_hash_table_insert(successors, layer_ref(each.layer), successor);
        }
    }
    return successors;
}
