#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "cli/offline.h"
#include "ipc/protocol.h"
#include "output/output.h"
#include "play/renderer.h"

#define BENCH_FRAMES 600
// Waking up and flipping take their time as well, and the machine has other things to do.
#define LOAD_THAT_HOLDS 0.75

struct timing {
    int64_t frames;
    double mean_ms, worst_ms;
    int threads;
};

static void time_frames(struct offline *offline, const struct output *output, int64_t first,
                        struct timing *timing)
{
    struct renderer renderer;
    renderer_init(&renderer, &offline_playlist(offline)->target, ALL_CORES);
    // The daemon's buffers are faulted in before its first frame, too.
    for (int i = 0; i < 2; i++)
        memset(output->buffers[i].pixels, 0,
               output->buffers[i].pitch * (size_t)output->panel.height);
    for (int64_t i = 0; i < timing->frames; i++) {
        offline_seek(offline, first + i);
        struct frame_state state = playback_frame(&offline->playback);
        renderer_invalidate(&renderer);
        timing->threads = MAX(timing->threads, render_pool_size(renderer.pool));
        int64_t start_ns = monotonic_ns();
        renderer_draw(&renderer, &state, &output->buffers[i % 2]);
        double ms = (double)(monotonic_ns() - start_ns) / NS_PER_MS;
        timing->worst_ms = MAX(timing->worst_ms, ms);
        timing->mean_ms += ms / (double)timing->frames;
    }
    renderer_finish(&renderer);
}

static const struct scene *last_scene(const struct offline *offline)
{
    return playback_frame(&offline->playback).scene->scene;
}

static double load_of(const struct offline *offline, const struct timing *timing)
{
    return timing->mean_ms * offline_playlist(offline)->target.panel.refresh_mhz / 1e6;
}

static void print_text(const struct offline *offline, const struct timing *timing)
{
    const struct target *target = &offline_playlist(offline)->target;
    double load = load_of(offline, timing);
    printf("%.3f ms a frame at %dx%d (worst %.3f ms of %" G_GINT64_FORMAT
           " frames); %s, %s kernels, %d %s\n",
           timing->mean_ms, target->panel.width, target->panel.height, timing->worst_ms,
           timing->frames, scene_color_path(last_scene(offline)), target->kernels->name,
           timing->threads, timing->threads > 1 ? "cores" : "core");
    printf("This machine %s %g Hz: drawing takes %.1f%% of a frame's time.\n",
           load <= LOAD_THAT_HOLDS ? "holds"
           : load < 1              ? "barely holds"
                                   : "does not hold",
           target->panel.refresh_mhz / 1000.0, 100 * load);
}

static void print_json(const struct offline *offline, const struct timing *timing)
{
    const struct target *target = &offline_playlist(offline)->target;
    g_autoptr(json_object) result = json_object_new_object();
    json_object_object_add(result, "ms_per_frame", json_object_new_double(timing->mean_ms));
    json_object_object_add(result, "worst_ms", json_object_new_double(timing->worst_ms));
    protocol_add_integer(result, "frames", timing->frames);
    protocol_add_integer(result, "width", target->panel.width);
    protocol_add_integer(result, "height", target->panel.height);
    protocol_add_integer(result, "threads", timing->threads);
    json_object_object_add(result, "holds_rate",
                           json_object_new_boolean(load_of(offline, timing) <= LOAD_THAT_HOLDS));
    protocol_add_string(result, "scene", scene_name(last_scene(offline)));
    protocol_add_string(result, "color_path", scene_color_path(last_scene(offline)));
    protocol_add_string(result, "kernels", target->kernels->name);
    g_autofree char *text = protocol_format(result);
    fputs(text, stdout);
}

int subcommand_bench(const struct arguments *arguments)
{
    int64_t first = offline_count("--frame", arguments->frame, 0, 0);
    struct timing timing = {.frames =
                                offline_count("--frames", arguments->frames, 1, BENCH_FRAMES)};
    OFFLINE_SCOPED struct offline offline;
    if (!offline_init(&offline, arguments, REACH_ONE_DISPLAY))
        return EXIT_FAILURE;
    g_autoptr(GError) error = nullptr;
    struct output *output =
        output_create_in_memory("bench", &offline_playlist(&offline)->target.panel, &error);
    if (!output)
        return program_failed(error);
    time_frames(&offline, output, first, &timing);
    if (arguments->json)
        print_json(&offline, &timing);
    else
        print_text(&offline, &timing);
    output_unref(output);
    return EXIT_SUCCESS;
}
