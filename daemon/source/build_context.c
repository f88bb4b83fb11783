#include "source/build_context.h"

#include "base/memory.h"
#include "base/thread.h"

void build_context_init(struct build_context *context, int64_t unix_ns, struct report *report)
{
    assert_off_loop();
    *context = (struct build_context){
        .cache = cache_create(),
        .files = file_set_create(nullptr),
        .shortfall = shortfall_create(),
        .report = report,
        .unix_ns = unix_ns,
    };
}

void build_context_renew(struct build_context *context, struct report *report)
{
    if (shortfall_has_begun(context->shortfall))
        cache_drop_pixels(context->cache);
    struct file_set *before = context->files;
    context->files = file_set_create(before);
    file_set_destroy(before);
    shortfall_destroy(context->shortfall);
    context->shortfall = shortfall_create();
    context->report = report;
}

void build_context_finish(struct build_context *context)
{
    cache_destroy(context->cache);
    file_set_destroy(context->files);
    shortfall_destroy(context->shortfall);
}

void build_context_add_playlist(const struct build_context *context,
                                const struct playlist *playlist)
{
    for (struct layer_iterator each = {.playlist = playlist}; playlist_next_layer(&each);) {
        cache_add_layer(context->cache, each.layer, &each.scene->screen);
        file_set_remember(context->files, each.layer->files);
    }
}

struct texture_options build_texture_options(const struct build_context *context,
                                             struct ratio opacity)
{
    return (struct texture_options){
        .opacity = opacity,
        .fps = ratio_of(0, 1),
        .ticks_per_second = context->screen->ticks_per_second,
        .color_mode = context->scene->color_mode,
        .degrees = context->screen->rotation.degrees,
    };
}

GBytes *build_read(const struct build_context *context, const char *path, uint64_t limit,
                   GError **error)
{
    return file_set_read(context->files, path, limit, context->versions, error);
}

char **build_read_lines(const struct build_context *context, const char *path, uint64_t limit,
                        GError **error)
{
    g_autoptr(GBytes) contents = build_read(context, path, limit, error);
    return contents ? file_lines(contents, error) : nullptr;
}

struct problem *build_problem(const struct section *section, const char *key, const char *path,
                              const GError *error)
{
    struct place place = section_place(section, key);
    place.path = path;
    g_autofree char *message =
        g_strconcat(path ? path : "", path ? ": " : "", error->message, nullptr);
    struct problem *problem = problem_create(PROBLEM_ERROR, place, message);
    problem->lacks_memory = memory_was_short(error);
    problem->need.kept = memory_shortfall(error);
    return problem;
}

bool build_reject(struct report *report, const struct section *section, const char *key,
                  const char *path, GError **error)
{
    report_add(report, build_problem(section, key, path, *error));
    g_clear_error(error);
    return false;
}
