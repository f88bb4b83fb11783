// What a drag moves, and where a layer's successor lies.
#include "base/clock.h"
#include "signs.h"

#define PANEL ((struct panel){.width = 16, .height = 8, .refresh_mhz = 60000})

#define STRIPE "fill = red\nwidth = 3\ngap = 5\nrepeat = x\n"
#define KIOSK                                                                                      \
    "[input]\ndrag = yes\nidle = 10s\n[scene]\nfade = 0\n"                                         \
    "[scene home]\nlayers = shared, near\n"                                                        \
    "[scene other]\nwhen = never\nlayers = shared, still, moving\n"                                \
    "[layer shared]\ndepth = 50%\n" STRIPE "[layer near]\ndepth = 1\nspeed = 1 px/frame\n" STRIPE  \
    "[layer still]\ndepth = 1\n" STRIPE "[layer moving]\nspeed = 1 px/frame\n" STRIPE

enum { HOME, OTHER };

static void advance_by(struct playback *playback, int64_t frames)
{
    playback_advance(playback, playback->sequencer.frame + frames, 0);
}

static void show(struct playback *playback, int scene)
{
    sequencer_hold(&playback->sequencer, scene);
    advance_by(playback, 0);
}

// To the left. A finger that rests before it lets go flings nothing.
static void drag(struct playback *playback, double distance, bool flings)
{
    gesture_press(&playback->gesture, (const double[]){distance, 0}, 0);
    gesture_move(&playback->gesture, (const double[]){0, 0}, 50 * NS_PER_MS, 1, true);
    gesture_release(&playback->gesture, flings ? 60 * NS_PER_MS : NS_PER_SECOND);
    playback_act(playback, nullptr);
    advance_by(playback, 0);
}

static void open_kiosk(struct playback *playback)
{
    playback_init(playback, POWER_ON);
    play_text(playback, KIOSK, PANEL, nullptr);
    advance_by(playback, 0);
}

static void test_a_drag_moves_only_what_is_on_the_screen(void)
{
    struct playback playback;
    open_kiosk(&playback);
    drag(&playback, 120, false);
    g_assert_cmpint(offset_of(&playback, "near"), ==, 120);
    show(&playback, OTHER);
    g_assert_cmpint(offset_of(&playback, "shared"), ==, 60);
    g_assert_cmpint(offset_of(&playback, "still"), ==, 0);
    g_assert_cmpint(offset_of(&playback, "moving"), ==, 0);

    drag(&playback, 10, false);
    show(&playback, HOME);
    g_assert_cmpint(offset_of(&playback, "shared"), ==, 65);
    g_assert_cmpint(offset_of(&playback, "near"), ==, 120);
    playback_finish(&playback);
}

static void test_a_fling_ends_with_its_scene(void)
{
    struct playback playback;
    open_kiosk(&playback);
    drag(&playback, 120, true);
    advance_by(&playback, 2);
    g_assert_cmpint(offset_of(&playback, "near"), >, 130);
    show(&playback, OTHER);
    advance_by(&playback, 30);
    g_assert_cmpint(offset_of(&playback, "still"), ==, 0);
    g_assert_cmpint(offset_of(&playback, "moving"), ==, 32);
    playback_finish(&playback);
}

static void test_still_layers_slide_back_wherever_they_are(void)
{
    struct playback playback;
    open_kiosk(&playback);
    show(&playback, OTHER);
    drag(&playback, 100, false);
    show(&playback, HOME);
    for (int frame = 0; frame < 1000; frame++)
        advance_by(&playback, 1);
    show(&playback, OTHER);
    g_assert_cmpint(offset_of(&playback, "still"), ==, 0);
    g_assert_cmpint(offset_of(&playback, "moving"), ==, 1100);
    playback_finish(&playback);
}

static void test_a_drag_outlasts_a_reload(void)
{
    struct playback playback;
    open_kiosk(&playback);
    show(&playback, OTHER);
    drag(&playback, 100, false);
    show(&playback, HOME);
    play_text(&playback, KIOSK "depth = 3\n", PANEL, nullptr);
    show(&playback, OTHER);
    g_assert_cmpint(offset_of(&playback, "still"), ==, 100);
    g_assert_cmpint(offset_of(&playback, "moving"), ==, 100);
    playback_finish(&playback);
}

// The column of the layer that is at the screen's left edge.
static int column_of(const struct playback *playback, const char *name)
{
    struct frame_state frame = playback_frame(playback);
    const struct layer_state *state = scene_state_find_layer(frame.scene, name);
    struct placement placement = {};
    layer_state_place(state, &frame.scene->scene->screen, frame.tick, &placement, nullptr);
    return placement.phase[X] % state->layer->layout[X].period;
}

static void test_new_words_do_not_move_a_ticker(void)
{
    static const char *const places[] = {"left = 0", "left = 5", "left = center", "right = 0"};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *ini =
            g_strconcat("[layer news]\nclock = %-S o'clock\nsize = 8\nspeed = 1 px/frame\n",
                        places[i], nullptr);
        struct playback playback;
        playback_init(&playback, POWER_ON);
        play_text(&playback, ini, PANEL, nullptr);
        advance_by(&playback, g_test_rand_int_range(1000, 2000));
        int column = column_of(&playback, "news");
        g_autoptr(GHashTable) longer =
            successors_at(playback.sequencer.playlist, 20 * NS_PER_SECOND);
        g_assert_true(playback_replace_layers(&playback, longer));
        g_assert_cmpint(column_of(&playback, "news"), ==, column);
        playback_finish(&playback);
    }
}

static void test_scenes_share_a_successors_pixels(void)
{
    struct playlist *old = playlist_from_text(
        "[scene a]\nlayers = time\n[scene b]\nlayers = time\ncolor_mode = indexed\n"
        "[scene c]\nlayers = back\n[layer time]\nclock = %S\nsize = 6\n[layer back]\nfill = red\n",
        PANEL, nullptr);
    g_autoptr(GHashTable) successors = successors_at(old, NS_PER_SECOND);
    struct playlist *new = playlist_replace_layers(old, successors);
    const struct layer *in_a = scene_layer(playlist_scene(new, 0), 1);
    g_assert_cmpstr(in_a->text, ==, "01");
    g_assert_cmpstr(scene_layer(playlist_scene(old, 0), 1)->text, ==, "00");
    g_assert_true(in_a->texture == scene_layer(playlist_scene(new, 1), 1)->texture);
    g_assert_true(playlist_scene(new, 2) == playlist_scene(old, 2));
    playlist_unref(new);
    playlist_unref(old);
}

int main(int argc, char **argv)
{
    g_setenv("TZ", "UTC0", TRUE);
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/playback/drag", test_a_drag_moves_only_what_is_on_the_screen);
    g_test_add_func("/playback/fling", test_a_fling_ends_with_its_scene);
    g_test_add_func("/playback/slide-back", test_still_layers_slide_back_wherever_they_are);
    g_test_add_func("/playback/drag-and-reload", test_a_drag_outlasts_a_reload);
    g_test_add_func("/playback/ticker", test_new_words_do_not_move_a_ticker);
    g_test_add_func("/playback/sharing", test_scenes_share_a_successors_pixels);
    return g_test_run();
}
