// The commands that load a file themselves, with the daemon's own loader and compositor.
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "art/export.h"
#include "base/memory.h"
#include "cli/subcommands.h"
#include "output/output.h"
#include "scene/snapshot.h"
#include "service/protocol.h"
#include "service/timer.h"

#define LAST_FRAME (INT64_C(1) << 40)
#define CLIP_SECONDS 5
#define BENCH_FRAMES 600

static const char *path_of(const struct arguments *arguments)
{
    return arguments->operand ? arguments->operand : PARALLAXD_CONFIG;
}

static struct panel panel_of(const struct arguments *arguments)
{
    int size[AXES] = {1920, 1080}, refresh_mhz = 60000;
    program_parse_value("--size", &value_size, arguments->size, size);
    program_parse_value("--rate", &value_rate, arguments->rate, &refresh_mhz);
    return (struct panel){size[X], size[Y], refresh_mhz, 0};
}

static int64_t count_of(const char *option, const char *text, int64_t least, int64_t fallback)
{
    gint64 count = fallback;
    if (text && !g_ascii_string_to_signed(text, 10, least, LAST_FRAME, &count, NULL))
        program_misused("%s takes a whole number from %d to 2^40, not \"%s\"", option, (int)least,
                        text);
    return count;
}

// Prints what is wrong.
static struct scene *load_scene(const struct arguments *arguments)
{
    struct panel panel = panel_of(arguments);
    const struct kernels *kernels = program_kernels();
    REPORT_SCOPED struct report *report = report_create();
    struct config *config = config_load(path_of(arguments), report);
    struct scene *scene = config ? scene_create(config, &panel, kernels, report) : NULL;
    config_unref(config);
    g_autofree char *problems = report_text(report);
    if (problems)
        fprintf(stderr, "%s\n", problems);
    return scene;
}

int subcommand_check(const struct arguments *arguments)
{
    struct scene *scene = load_scene(arguments);
    if (!scene)
        return EXIT_FAILURE;
    g_autofree char *memory = memory_describe(scene_bytes(scene));
    printf("%s is fine at %dx%d\n", path_of(arguments), scene->screen.panel.width,
           scene->screen.panel.height);
    printf("scene default: %s, %s of memory\n", scene_color_path(scene), memory);
    scene_unref(scene);
    return EXIT_SUCCESS;
}

static bool render(struct scene *scene, const struct arguments *arguments, int64_t first,
                   int64_t count, GError **error)
{
    struct snapshot snapshot;
    struct export *export = NULL;
    bool written =
        snapshot_init(&snapshot, scene, !arguments->panel, error) &&
        (export = export_open(arguments->output, scene->screen.panel.refresh_mhz, error));
    for (int64_t i = 0; written && i < count; i++) {
        snapshot_draw(&snapshot, first + i);
        written = export_add_frame(export, &snapshot.picture, error);
    }
    written = written && export_commit(export, error);
    export_destroy(export);
    snapshot_finish(&snapshot);
    return written;
}

int subcommand_render(const struct arguments *arguments)
{
    enum export_format format =
        arguments->output ? export_format_of(arguments->output) : EXPORT_UNKNOWN;
    if (format == EXPORT_UNKNOWN)
        program_misused("render needs -o with a name that ends in .png, .webp or .y4m, or -o -");
    if (g_str_equal(arguments->output, "-") && isatty(STDOUT_FILENO))
        program_misused("-o - writes video; pipe it into a player or a file");
    int64_t clip =
        ratio_round(ratio_of((int64_t)CLIP_SECONDS * panel_of(arguments).refresh_mhz, 1000));
    int64_t first = count_of("--frame", arguments->frame, 0, 0);
    int64_t count = count_of("--frames", arguments->frames, 1, format == EXPORT_PNG ? 1 : clip);
    if (format == EXPORT_PNG && count > 1)
        program_misused("a PNG file holds one frame; render to .webp or .y4m");
    struct scene *scene = load_scene(arguments);
    if (!scene)
        return EXIT_FAILURE;
    g_autoptr(GError) error = NULL;
    bool rendered = render(scene, arguments, first, count, &error);
    scene_unref(scene);
    return rendered ? EXIT_SUCCESS : program_failed(error);
}

struct timing {
    int64_t frames;
    double mean_ms, worst_ms;
};

static void time_frames(struct scene *scene, const struct output *output, int64_t first,
                        struct timing *timing)
{
    struct painter *painter = painter_create(scene);
    // The daemon's buffers are faulted in before its first frame, too.
    for (int i = 0; i < 2; i++)
        memset(output->buffers[i].pixels, 0,
               output->buffers[i].pitch * (size_t)output->panel.height);
    int64_t start_ns = monotonic_ns(), last_ns = start_ns, worst_ns = 0;
    for (int64_t i = 0; i < timing->frames; i++) {
        painter_draw(painter, first + i, &output->buffers[i % 2]);
        int64_t now_ns = monotonic_ns();
        worst_ns = MAX(worst_ns, now_ns - last_ns);
        last_ns = now_ns;
    }
    timing->mean_ms = (double)(last_ns - start_ns) / (double)timing->frames / NS_PER_MS;
    timing->worst_ms = (double)worst_ns / NS_PER_MS;
    painter_destroy(painter);
}

static void print_timing(const struct scene *scene, const struct timing *timing, bool as_json)
{
    const struct panel *panel = &scene->screen.panel;
    double hertz = panel->refresh_mhz / 1000.0, load = timing->mean_ms * hertz / 1000;
    // Waking up and flipping take their time as well, and the machine has other things to do.
    bool holds = load <= 0.75;
    if (!as_json) {
        printf("%.3f ms a frame at %dx%d (worst %.3f ms of %" G_GINT64_FORMAT
               " frames); %s, %s kernels\n",
               timing->mean_ms, panel->width, panel->height, timing->worst_ms, timing->frames,
               scene_color_path(scene), scene->kernels->name);
        printf("This machine %s %g Hz: drawing takes %.1f%% of a frame's time.\n",
               holds      ? "holds"
               : load < 1 ? "barely holds"
                          : "does not hold",
               hertz, 100 * load);
        return;
    }
    g_autoptr(json_object) result = json_object_new_object();
    json_object_object_add(result, "ms_per_frame", json_object_new_double(timing->mean_ms));
    json_object_object_add(result, "worst_ms", json_object_new_double(timing->worst_ms));
    json_object_object_add(result, "frames", json_object_new_int64(timing->frames));
    json_object_object_add(result, "width", json_object_new_int(panel->width));
    json_object_object_add(result, "height", json_object_new_int(panel->height));
    json_object_object_add(result, "holds_rate", json_object_new_boolean(holds));
    protocol_add_string(result, "color_path", scene_color_path(scene));
    protocol_add_string(result, "kernels", scene->kernels->name);
    g_autofree char *text = protocol_format(result);
    fputs(text, stdout);
}

int subcommand_bench(const struct arguments *arguments)
{
    int64_t first = count_of("--frame", arguments->frame, 0, 0);
    struct timing timing = {.frames = count_of("--frames", arguments->frames, 1, BENCH_FRAMES)};
    struct scene *scene = load_scene(arguments);
    if (!scene)
        return EXIT_FAILURE;
    g_autoptr(GError) error = NULL;
    struct output *output = output_create_in_memory("bench", &scene->screen.panel, &error);
    if (output) {
        time_frames(scene, output, first, &timing);
        print_timing(scene, &timing, arguments->json);
    }
    output_unref(output);
    scene_unref(scene);
    return error ? program_failed(error) : EXIT_SUCCESS;
}
