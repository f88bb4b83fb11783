// Partial redraws into two buffers, on one thread or several, against whole scalar frames.
#include "play/renderer.h"
#include "stage.h"

#define WIDTH 200
#define HEIGHT 90
#define FRAMES 600

static const char sign[] =
    "[display]\nrotate = %d\nmargin = 3\n[scene]\nfade = %dms\nduration = 1h\n"
    "[scene news]\nlayers = sky, post, ticker\n"
    "[scene flight]\nlayers = sky, bird, post, lift\n"
    "[scene still]\nlayers = post\nbackground = teal\n"
    "[layer sky]\nfill = navy orange\n"
    "[layer post]\nfill = #ffffff80\nleft = 40\nwidth = 7\n"
    "[layer ticker]\ntext = news\nsize = 12\nspeed = 0.07 px/frame\nbackground = #0008\n"
    "[layer bird]\nfill = red\nwidth = 9\nheight = 5\nrepeat = none\n"
    "speed = 0.3 px/frame\nspeed_y = -0.1 px/frame\n"
    "[layer lift]\nfill = lime\nwidth = 4\nheight = 6\ngap = 30\nrepeat = y\nright = 9\n"
    "speed_y = %d px/frame\n";

// At random: time passes or not, the scene changes, and the file is reloaded.
static void direct(struct sequencer directors[2], int rotate, struct panel panel, bool first)
{
    int event = g_test_rand_int_range(0, 40), frames = g_test_rand_int_range(0, 30);
    g_autofree char *ini =
        g_strdup_printf(sign, rotate, 100000000 / panel.refresh_mhz + 1, frames % 2);
    for (int i = 0; i < 2; i++) {
        if (first || event == 3)
            stage(&directors[i], ini, panel, i ? "scalar" : NULL);
        if (event < 3)
            sequencer_hold(&directors[i], event);
        sequencer_advance(&directors[i], directors[i].frame + frames, 0);
    }
}

static void check_renderer(int rotate, int refresh_mhz, int max_threads)
{
    static uint32_t pixels[3][HEIGHT][WIDTH];
    struct sequencer directors[2] = {0};
    struct renderer renderer = {.max_threads = max_threads}, plain = {.max_threads = 1};
    int partial = 0, threads = 1;
    for (int i = 0; i < FRAMES; i++) {
        direct(directors, rotate, (struct panel){WIDTH, HEIGHT, refresh_mhz}, i == 0);
        struct surface back = {pixels[i % 2][0], WIDTH, HEIGHT, sizeof pixels[0][0]}, whole = back;
        whole.pixels = pixels[2][0];
        renderer_set_playlist(&renderer, directors[0].playlist);
        struct area area = renderer_draw(&renderer, &directors[0].state, &back);
        renderer_set_playlist(&plain, directors[1].playlist);
        renderer_invalidate(&plain);
        renderer_draw(&plain, &directors[1].state, &whole);
        g_assert_cmpmem(back.pixels, sizeof pixels[0], whole.pixels, sizeof pixels[0]);

        // The kernel is told of this area, so nothing else may differ from what is on the screen.
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                g_assert_true(pixels[0][y][x] == pixels[1][y][x] ||
                              (x >= area.start[X] && x < area.end[X] && y >= area.start[Y] &&
                               y < area.end[Y]));
        partial +=
            (area.end[X] - area.start[X]) * (area.end[Y] - area.start[Y]) < WIDTH * HEIGHT / 2;
        threads = MAX(threads, render_pool_size(renderer.render_pool));
    }
    g_assert_cmpint(partial, >, 0);
    g_assert_cmpint(threads, ==, MIN(max_threads, (int)g_get_num_processors()));
    renderer_finish(&renderer);
    renderer_finish(&plain);
    sequencer_finish(&directors[0]);
    sequencer_finish(&directors[1]);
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
        check_renderer(rotate, 1000000000, 2);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/renderer/random-two-buffers", test_two_buffers);
    g_test_add_func("/renderer/random-threads", test_threads);
    return g_test_run();
}
