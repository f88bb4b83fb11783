// Races parallaxd, through its own loader and renderer, against its peers and a bare fill.
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

#include "output/output.h"
#include "play/renderer.h"
#include "race.h"
#include "source/playlist_builder.h"

#define ROUNDS 15
#define ROUND_US 12000
#define CHECKED_FRAME 1234
#define MAX_ENTRANTS 16
// SDL blends with a shift in place of a division by 255, and is off by a little with each layer.
#define SOFT_TOLERANCE 6

struct entrant {
    const char *name;
    const struct runner *peer; // or
    struct renderer renderer;  // or neither: the fill
    struct playback playback;
    void *state;
    int frame;
    double ms[ROUNDS];
};

struct race {
    const struct course *course;
    struct output *screen, *small;
    struct entrant entrants[MAX_ENTRANTS];
    int count;
};

static gboolean verbose;

static void paint_whole_frame(struct entrant *entrant, int frame, const struct surface *target)
{
    playback_advance(&entrant->playback, frame, 0);
    struct frame_state state = playback_frame(&entrant->playback);
    state.tick = frame; // it may go back, as the playback does not
    renderer_invalidate(&entrant->renderer);
    renderer_draw(&entrant->renderer, &state, target);
}

static void draw(const struct race *race, struct entrant *entrant)
{
    const struct surface *target = &race->screen->buffers[entrant->frame % 2];
    bool zoomed = race->course->zoom > 1;
    if (entrant->peer)
        entrant->peer->draw(entrant->state, race->course, entrant->frame,
                            zoomed ? race->small->buffers : target);
    else if (entrant->renderer.pool)
        paint_whole_frame(entrant, entrant->frame, target);
    else
        plain_fill(target, (uint32_t)entrant->frame);
    if (entrant->peer && zoomed)
        plain_enlarge(race->small->buffers, race->course->zoom, target);
    entrant->frame++;
}

static void enter_parallaxd(struct race *race, const char *ini, const char *cap)
{
    const struct kernels *kernels = kernels_choose(cap, nullptr);
    REPORT_SCOPED struct report *report = report_create();
    const struct target target = {.panel = race->screen->panel, .kernels = kernels};
    BUILD_CONTEXT_SCOPED struct build_context context;
    build_context_init(&context, 0, report);
    struct config *config = config_load(ini, context.files, report);
    struct playlist *playlist =
        config && kernels ? playlist_build(config, &target, &context) : nullptr;
    shortfall_report(context.shortfall, report);
    if (!playlist || report_error_count(report) > 0)
        g_error("cannot load the scene: %s", report_text(report));
    struct entrant *entrant = &race->entrants[race->count++];
    *entrant = (struct entrant){.name = kernels->name};
    playback_init(&entrant->playback, POWER_ON);
    playback_set_playlist(&entrant->playback, playlist);
    renderer_init(&entrant->renderer, &target, 1);
    playlist_unref(playlist);
    config_unref(config);
}

static void enter_peers(struct race *race)
{
    const struct runner *const families[] = {runners_plain, runners_pixman, runners_sdl};
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
        for (const struct runner *peer = families[i]; peer->name; peer++) {
            void *state = peer->prepare(race->course, peer->variant);
            if (state)
                race->entrants[race->count++] = (struct entrant){peer->name, peer, .state = state};
        }
}

static void check_pixels(struct race *race, struct entrant *entrant, const uint32_t *expected)
{
    const struct surface *target = race->screen->buffers;
    int tolerance = 0;
    for (int i = 0;
         entrant->peer && entrant->peer->draw == runners_sdl->draw && i < race->course->sheet_count;
         i++)
        tolerance = MAX(tolerance, race->course->sheets[i].soft ? SOFT_TOLERANCE : 1);
    plain_fill(target, 0x123456);
    entrant->frame = CHECKED_FRAME;
    draw(race, entrant);
    size_t row_pixels = target->pitch / sizeof *expected;
    for (int y = 0; y < target->height; y++, expected += row_pixels)
        for (int x = 0; x < target->width; x++)
            for (int channel = 0; channel < 3; channel++)
                if (abs((int)color_channel(surface_row(target, y)[x], channel) -
                        (int)color_channel(expected[x], channel)) > tolerance)
                    g_error("%s and parallaxd disagree on %s at %d, %d", entrant->name,
                            race->course->name, x, y);
}

// The first frames bring the entrant's own data back into the caches, and are not timed.
static double time_round(const struct race *race, struct entrant *entrant)
{
    draw(race, entrant);
    draw(race, entrant);
    int frames = 0;
    int64_t start_us = g_get_monotonic_time(), elapsed_us = 0;
    for (; elapsed_us < ROUND_US; frames++) {
        draw(race, entrant);
        elapsed_us = g_get_monotonic_time() - start_us;
    }
    return (double)elapsed_us / 1000 / frames;
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median_ms(const struct entrant *entrant)
{
    return entrant->ms[ROUNDS / 2];
}

static void print_result(const struct race *race, int own_count)
{
    const struct entrant *fill = &race->entrants[race->count - 1],
                         *best = &race->entrants[own_count];
    for (const struct entrant *peer = best; peer < fill; peer++)
        best = median_ms(peer) < median_ms(best) ? peer : best;
    g_autofree char *size =
        g_strdup_printf("%dx%d", race->screen->panel.width, race->screen->panel.height);
    printf("%-8s %-9s %-9s %5.2f %6.2f %-18s", race->course->name,
           race->course->indexed ? "indexed" : "truecolor", size, median_ms(fill), median_ms(best),
           best->name);
    for (const struct entrant *own = race->entrants; own < race->entrants + own_count; own++)
        printf(" | %-6s %5.2f %4.1fx %5.2f", own->name, median_ms(own),
               median_ms(best) / median_ms(own), median_ms(own) / median_ms(fill));
    printf("\n");
    for (const struct entrant *peer = race->entrants + own_count; verbose && peer < fill; peer++)
        printf("%41.2f %s\n", median_ms(peer), peer->name);
    fflush(stdout);
}

static void remove_folder(const char *folder)
{
    g_autoptr(GDir) directory = g_dir_open(folder, 0, nullptr);
    for (const char *name; (name = g_dir_read_name(directory));) {
        g_autofree char *path = g_build_filename(folder, name, nullptr);
        g_remove(path);
    }
    g_rmdir(folder);
}

static void run_race(struct course *course, const int size[AXES], char **caps)
{
    struct race race = {
        course,
        output_create_in_memory("screen", &(struct panel){size[X], size[Y], 60000}, nullptr),
        output_create_in_memory("small", &(struct panel){course->width, course->height, 60000},
                                nullptr)};
    g_autofree char *folder = g_dir_make_tmp("parallaxd-race-XXXXXX", nullptr);
    g_autofree char *ini = course_save(course, folder, course->indexed ? "auto" : "truecolor");
    for (char **cap = caps; *cap && race.count < 5; cap++)
        enter_parallaxd(&race, ini, *cap);
    remove_folder(folder);
    int own_count = race.count;
    enter_peers(&race);

    const struct surface *target = race.screen->buffers;
    paint_whole_frame(&race.entrants[0], CHECKED_FRAME, target);
    g_autofree uint32_t *expected =
        g_memdup2(target->pixels, target->pitch * (size_t)target->height);
    for (int i = 0; i < race.count; i++)
        check_pixels(&race, &race.entrants[i], expected);

    race.entrants[race.count++] = (struct entrant){.name = "fill"};
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < race.count; i++)
            race.entrants[i].ms[round] = time_round(&race, &race.entrants[i]);
    for (struct entrant *entrant = race.entrants; entrant < race.entrants + race.count; entrant++) {
        qsort(entrant->ms, ROUNDS, sizeof *entrant->ms, compare_times);
        if (entrant->renderer.pool)
            playback_finish(&entrant->playback);
        renderer_finish(&entrant->renderer);
        if (entrant->peer)
            entrant->peer->finish(entrant->state);
    }
    print_result(&race, own_count);
    output_unref(race.screen);
    output_unref(race.small);
    course_destroy(course);
}

static char **split_list(char *given, const char *fallback)
{
    g_autofree char *owned = given;
    return g_strsplit(owned ? owned : fallback, ",", -1);
}

int main(int argc, char **argv)
{
    char *scene_list = nullptr, *size_list = nullptr, *cap_list = nullptr;
    const GOptionEntry options[] = {
        {"scenes", 0, 0, G_OPTION_ARG_STRING, &scene_list, "city,forest,dither,glass,pixelart",
         "LIST"},
        {"sizes", 0, 0, G_OPTION_ARG_STRING, &size_list, "1920x1080,3840x2160", "LIST"},
        {"kernels", 0, 0, G_OPTION_ARG_STRING, &cap_list, "avx512,avx2", "LIST"},
        {"verbose", 'v', 0, G_OPTION_ARG_NONE, &verbose, "List every peer", nullptr},
        {},
    };
    g_autoptr(GOptionContext) context =
        g_option_context_new("[PICTURE...] - back to front, in place of the scenes");
    g_option_context_add_main_entries(context, options, nullptr);
    if (!g_option_context_parse(context, &argc, &argv, nullptr))
        return 2;
    g_auto(GStrv) scenes = split_list(scene_list, options[0].description);
    g_auto(GStrv) sizes = split_list(size_list, options[1].description);
    g_auto(GStrv) caps = split_list(cap_list, options[2].description);

    printf("%-28s %5s %6s %-18s | parallaxd: ms, speed over the peer's, time over the fill's\n",
           "ms a frame, on one core", "fill", "best", "peer");
    for (char **text = sizes; *text; text++) {
        int size[AXES];
        g_autofree char *problem = value_parse(&value_size, *text, size);
        if (problem)
            g_error("%s", problem);
        if (argc > 1)
            run_race(course_load(argv + 1, size[X], size[Y]), size, caps);
        for (char **scene = scenes; argc == 1 && *scene; scene++)
            for (int indexed = !g_str_equal(*scene, "glass"); indexed >= 0; indexed--)
                run_race(course_create(*scene, indexed, size[X], size[Y]), size, caps);
    }
    return 0;
}
