#include "source/build_context.h"

#include "base/clock.h"
#include "base/thread.h"

void build_context_init(struct build_context *context, int64_t unix_ns, struct report *report)
{
    assert_off_loop();
    *context = (struct build_context){
        .cache = cache_create(),
        .report = report,
        .began_ns = monotonic_ns(),
        .unix_ns = unix_ns,
    };
}

void build_context_finish(struct build_context *context)
{
    cache_destroy(context->cache);
}

struct texture_options build_texture_options(const struct build_context *context,
                                             struct ratio opacity)
{
    return (struct texture_options){
        .opacity = opacity,
        .fps = ratio_of(0, 1),
        .ticks_per_second = context->screen->ticks_per_second,
        .color_mode = context->color_mode,
        .degrees = context->screen->rotation.degrees,
    };
}

bool build_reject(struct report *report, const struct section *section, const char *key,
                  const char *path, GError **error)
{
    report_error(report, section_place(section, key), "%s%s%s", path ? path : "", path ? ": " : "",
                 (*error)->message);
    g_clear_error(error);
    return false;
}
