#include "cli/offline.h"

#include <stdio.h>

#include "play/seek.h"
#include "service/access_check.h"
#include "source/playlist_builder.h"

#define LAST_FRAME (INT64_C(1) << 40)

int64_t offline_count(const char *option, const char *text, int64_t least, int64_t fallback)
{
    gint64 count = fallback;
    if (text && !g_ascii_string_to_signed(text, 10, least, LAST_FRAME, &count, nullptr))
        program_misused("%s takes a whole number from %d to 2^40, not \"%s\"", option, (int)least,
                        text);
    return count;
}

static void *find_section(const struct config *config, const GPtrArray *sections, const char *type,
                          const char *name, struct report *report)
{
    void *section = sections_find(sections, name);
    g_autofree char *hint = sections_hint(sections, name);
    if (!section)
        report_error(report, (struct place){.file = config->path}, "there is no [%s %s]%s", type,
                     name, hint);
    return section;
}

// A whole wall is the display null.
static GPtrArray *choose_displays(const struct config *config, const struct arguments *arguments,
                                  enum reach reach, struct report *report)
{
    if (!arguments->display && !(reach == REACH_WALL_OR_DISPLAY && config_wall(config))) {
        GPtrArray *local = config_local_displays(config, report);
        if (local->len == 0)
            report_error(report, section_place(config->displays->pdata[0], "host"),
                         "to try another machine's display here, name it with --display");
        return local;
    }
    GPtrArray *displays = g_ptr_array_new();
    void *display = arguments->display ? find_section(config, config->displays, "display",
                                                      arguments->display, report)
                                       : nullptr;
    if (display || !arguments->display)
        g_ptr_array_add(displays, display);
    return displays;
}

static void load_playlists(struct offline *offline, struct config *config,
                           const struct arguments *arguments, enum reach reach,
                           const struct build_context *context)
{
    struct report *report = context->report;
    struct target target = {
        .panel = program_panel(arguments->size, arguments->rate),
        .kernels = program_kernels(),
    };
    const struct scene_config *scene = config->scenes->pdata[0];
    if (arguments->scene && (scene->section.name || !g_str_equal(arguments->scene, "default")))
        scene = find_section(config, config->scenes, "scene", arguments->scene, report);
    g_autoptr(GPtrArray) displays = choose_displays(config, arguments, reach, report);
    for (guint i = 0; scene && i < displays->len; i++) {
        target.display = displays->pdata[i];
        if (arguments->scene && !display_config_shows(target.display, scene))
            continue;
        if (!target.display && !config_wall(config)->section.broken) {
            target.panel.width = config_wall(config)->size[X];
            target.panel.height = config_wall(config)->size[Y];
        }
        g_ptr_array_add(offline->playlists, playlist_build(config, &target, context));
        if (reach != REACH_ALL_DISPLAYS)
            break;
    }
    shortfall_report(context->shortfall, report);
    if (offline->playlists->len == 0 && report_error_count(report) == 0)
        report_error(report, section_place(displays->pdata[0], "scenes"), "does not list %s",
                     arguments->scene);
}

bool offline_init(struct offline *offline, const struct arguments *arguments, enum reach reach)
{
    program_panel(arguments->size, arguments->rate); // wrong usage is told before a wrong file
    *offline = (struct offline){
        .path = arguments->operand ? arguments->operand : PARALLAXD_CONFIG,
        .report = report_create(),
        .playlists = g_ptr_array_new_with_free_func(playlist_unref),
        .start_unix_ns = program_unix_ns(arguments->date),
    };
    // Somebody who works on a sign at night wants to see it all the same.
    playback_init(&offline->playback,
                  arguments->date && !arguments->scene ? POWER_BY_HOURS : POWER_ON);
    struct report *report = offline->report;
    BUILD_CONTEXT_SCOPED struct build_context context;
    build_context_init(&context, offline->start_unix_ns, report);
    struct config *config = config_load(offline->path, context.files, report);
    if (config)
        load_playlists(offline, config, arguments, reach, &context);
    if (config && reach == REACH_ALL_DISPLAYS)
        access_check(config, report);
    config_unref(config);
    g_autofree char *problems = report_text(report);
    if (problems && !(reach == REACH_ALL_DISPLAYS && arguments->json))
        fprintf(stderr, "%s\n", problems);
    if (report_error_count(report) > 0)
        return false;
    struct sequencer *sequencer = &offline->playback.sequencer;
    playback_set_playlist(&offline->playback, offline->playlists->pdata[0]);
    if (arguments->scene)
        sequencer_hold(sequencer, playlist_find_scene(sequencer->playlist, arguments->scene));
    return true;
}

void offline_finish(struct offline *offline)
{
    playback_finish(&offline->playback);
    g_ptr_array_unref(offline->playlists);
    report_destroy(offline->report);
}

void offline_seek(struct offline *offline, int64_t frame)
{
    struct sequencer *sequencer = &offline->playback.sequencer;
    sequencer_seek(sequencer, frame, offline->start_unix_ns);
    const struct change_event now = {.unix_ns = sequencer->unix_ns};
    g_autoptr(GPtrArray) playlists = g_ptr_array_new();
    g_ptr_array_add(playlists, sequencer->playlist);
    REPORT_SCOPED struct report *report = report_create();
    g_autoptr(GHashTable) successors = playlists_build_successors(playlists, &now, report);
    if (g_hash_table_size(successors) > 0)
        playback_replace_layers(&offline->playback, successors);
}
