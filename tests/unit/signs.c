#include "signs.h"

#include <string.h>

#include "fake_clock.h"
#include "source/playlist_builder.h"

static void assert_no_problems(struct report *report)
{
    g_autofree char *problems = report_text(report);
    g_assert_cmpstr(problems, ==, nullptr);
}

struct config *config_from_text(const char *ini)
{
    REPORT_SCOPED struct report *report = report_create();
    g_autoptr(GBytes) text = g_bytes_new(ini, strlen(ini));
    struct config *config = config_parse("test.ini", text, report);
    assert_no_problems(report);
    return config;
}

struct playlist *playlist_from_text(const char *ini, struct panel panel, const char *kernels)
{
    struct config *config = config_from_text(ini);
    const struct target target = {
        .display = config->displays->pdata[0],
        .panel = panel,
        .kernels = kernels_choose(kernels, nullptr),
    };
    REPORT_SCOPED struct report *report = report_create();
    BUILD_CONTEXT_SCOPED struct build_context context;
    build_context_init(&context, FAKE_EPOCH_NS, report);
    struct playlist *playlist = playlist_build(config, &target, &context);
    assert_no_problems(report);
    config_unref(config);
    return playlist;
}

void play_text(struct playback *playback, const char *ini, struct panel panel, const char *kernels)
{
    struct playlist *playlist = playlist_from_text(ini, panel, kernels);
    playback_set_playlist(playback, playlist);
    playlist_unref(playlist);
}

GHashTable *successors_at(struct playlist *playlist, int64_t later_ns)
{
    g_autoptr(GPtrArray) playlists = g_ptr_array_new();
    g_ptr_array_add(playlists, playlist);
    REPORT_SCOPED struct report *report = report_create();
    const struct change_event change = {.unix_ns = FAKE_EPOCH_NS + later_ns};
    GHashTable *successors = playlists_build_successors(playlists, &change, report);
    assert_no_problems(report);
    return successors;
}

int64_t offset_of(const struct playback *playback, const char *layer)
{
    struct frame_state frame = playback_frame(playback);
    return layer_state_offset(scene_state_find_layer(frame.scene, layer), frame.tick, X);
}
