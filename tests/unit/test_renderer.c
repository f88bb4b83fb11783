// Partial redraws into two buffers, on one thread or several, against whole scalar frames.
#include "base/clock.h"
#include "play/renderer.h"
#include "signs.h"

#define WIDTH 200
#define HEIGHT 90
#define FRAMES 600

static const char sign[] =
    "[display]\nrotate = %d\nmargin = 3\n[scene]\nfade = %dms\nduration = 1h\n"
    "[scene news]\nlayers = sky, post, ticker, time\n"
    "[scene flight]\nlayers = sky, bird, post, lift\n"
    "[scene still]\nlayers = post, time\nbackground = teal\n"
    "[layer sky]\nfill = navy orange\n"
    "[layer post]\nfill = #ffffff80\nleft = 40\nwidth = 7\n"
    "[layer ticker]\ntext = news\nsize = 12\nspeed = 0.07 px/frame\nbackground = #0008\n"
    "[layer time]\nclock = %%-S\nsize = 14\nright = 20\ntop = 9\n"
    "[layer bird]\nfill = red\nwidth = 9\nheight = 5\nrepeat = none\n"
    "speed = 0.3 px/frame\nspeed_y = -0.1 px/frame\n"
    "[layer lift]\nfill = lime\nwidth = 4\nheight = 6\ngap = 30\nrepeat = y\nright = 9\n"
    "speed_y = %d px/frame\n";

// At random: time passes or not, the scene changes, the clock ticks, and the file is reloaded.
static void direct(struct playback playbacks[2], int rotate, struct panel panel, bool first)
{
    int event = g_test_rand_int_range(0, 40), frames = g_test_rand_int_range(0, 30);
    int second = g_test_rand_int_range(0, 20);
    g_autofree char *ini =
        g_strdup_printf(sign, rotate, 100'000'000 / panel.refresh_mhz + 1, frames % 2);
    for (int i = 0; i < 2; i++) {
        struct sequencer *sequencer = &playbacks[i].sequencer;
        if (first || event == 3)
            play_text(&playbacks[i], ini, panel, i ? "scalar" : nullptr);
        if (event < 3)
            sequencer_hold(sequencer, event);
        playback_advance(&playbacks[i], sequencer->frame + frames, 0);
        if (event >= 30) {
            g_autoptr(GHashTable) successors =
                successors_at(sequencer->playlist, second * NS_PER_SECOND);
            playback_replace_layers(&playbacks[i], successors);
        }
    }
}

static void check_renderer(int rotate, int refresh_mhz, int max_threads)
{
    static uint32_t pixels[3][HEIGHT][WIDTH];
    const struct panel panel = {.width = WIDTH, .height = HEIGHT, .refresh_mhz = refresh_mhz};
    struct playback playbacks[2];
    struct renderer renderer, plain;
    playback_init(&playbacks[0], POWER_ON);
    playback_init(&playbacks[1], POWER_ON);
    direct(playbacks, rotate, panel, true);
    renderer_init(&renderer, &playbacks[0].sequencer.playlist->target, max_threads);
    renderer_init(&plain, &playbacks[1].sequencer.playlist->target, 1);
    int partial = 0, threads = 1;
    for (int i = 0; i < FRAMES; i++) {
        direct(playbacks, rotate, panel, false);
        struct surface back = {pixels[i % 2][0], WIDTH, HEIGHT, sizeof pixels[0][0]}, whole = back;
        whole.pixels = pixels[2][0];
        const struct frame_state states[2] = {playback_frame(&playbacks[0]),
                                              playback_frame(&playbacks[1])};
        struct area area = renderer_draw(&renderer, &states[0], &back);
        renderer_invalidate(&plain);
        renderer_draw(&plain, &states[1], &whole);
        g_assert_cmpmem(back.pixels, sizeof pixels[0], whole.pixels, sizeof pixels[0]);

        // The kernel is told of this area, so nothing else may differ from what is on the screen.
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                g_assert_true(pixels[0][y][x] == pixels[1][y][x] ||
                              (x >= area.start[X] && x < area.end[X] && y >= area.start[Y] &&
                               y < area.end[Y]));
        partial +=
            (area.end[X] - area.start[X]) * (area.end[Y] - area.start[Y]) < WIDTH * HEIGHT / 2;
        threads = MAX(threads, render_pool_size(renderer.pool));
    }
    g_assert_cmpint(partial, >, 0);
    g_assert_cmpint(threads, ==, MIN(max_threads, (int)g_get_num_processors()));
    renderer_finish(&renderer);
    renderer_finish(&plain);
    playback_finish(&playbacks[0]);
    playback_finish(&playbacks[1]);
}

static void test_two_buffers(void)
{
    for (int rotate = 0; rotate < 360; rotate += 90)
        check_renderer(rotate, 60000, 1);
}

static void test_threads(void)
{
    // No core keeps up with a frame every microsecond.
    for (int rotate = 0; rotate < 360; rotate += 90)
        check_renderer(rotate, 1'000'000'000, 2);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/renderer/random-two-buffers", test_two_buffers);
    g_test_add_func("/renderer/random-threads", test_threads);
    return g_test_run();
}
