// The player's states, on a fake output and a fake clock.
#include "fake_clock.h"
#include "fake_output.h"
#include "play/player.h"
#include "signs.h"

// A frame is a whole number of nanoseconds.
#define PANEL ((struct panel){.width = 256, .height = 64, .refresh_mhz = 50000})
#define FRAME_NS (20 * NS_PER_MS)

#define STILL "[layer back]\nfill = red\n"
#define MOVING                                                                                     \
    STILL "[layer belt]\nfill = lime\nwidth = 4\nheight = 4\ngap = 4\nspeed = 1 px/frame\n"
#define CLOCK "[layer time]\nclock = %S\nsize = 10\nleft = 100\n"

struct fixture {
    struct player_host host;
    struct player *player;
    struct fake_output *output;
    int refusals, lightings;
};

static void on_output_refused(void *data, struct player *player, const struct output *output)
{
    struct fixture *fixture = data;
    g_assert_true(output == &fixture->output->output && !player->output);
    fixture->refusals++;
}

static void on_lit(void *data)
{
    ((struct fixture *)data)->lightings++;
}

static void set_up(struct fixture *fixture, [[maybe_unused]] gconstpointer data)
{
    fixture->host = (struct player_host){
        .date_shift_ns = FAKE_EPOCH_NS - realtime_ns(),
        .on_output_refused = on_output_refused,
        .on_lit = on_lit,
        .data = fixture,
    };
    g_assert_cmpint(sd_event_new(&fixture->host.loop), >=, 0);
    fixture->player = player_create(&fixture->host, nullptr);
    fixture->output = fake_output_create("fake", PANEL);
}

static void tear_down(struct fixture *fixture, [[maybe_unused]] gconstpointer data)
{
    player_destroy(fixture->player);
    output_unref(&fixture->output->output);
    sd_event_unref(fixture->host.loop);
}

static void play(struct fixture *fixture, const char *ini)
{
    struct playlist *playlist = playlist_from_text(ini, PANEL, nullptr);
    player_set(fixture->player, &fixture->output->output, playlist);
    playlist_unref(playlist);
}

static void run(struct fixture *fixture, int64_t frames)
{
    fake_clock_run(fixture->host.loop, frames * FRAME_NS);
}

static void tick(struct fixture *fixture, int64_t second)
{
    g_autoptr(GHashTable) successors =
        successors_at(player_playlist(fixture->player), second * NS_PER_SECOND);
    g_assert_cmpuint(g_hash_table_size(successors), ==, 1);
    player_replace_layers(fixture->player, successors);
    run(fixture, 5);
}

static void test_a_flip_for_each_vblank(struct fixture *fixture, gconstpointer no_vblank)
{
    fixture->output->no_vblank = no_vblank != nullptr;
    play(fixture, MOVING);
    run(fixture, 500);
    // The one after these is under way.
    g_assert_cmpint(fixture->output->flips, ==, 501);
    g_assert_cmpint(offset_of(&fixture->player->playback, "belt"), ==, 501);
    g_assert_cmpint(fixture->player->missed, ==, 0);
    g_assert_cmpint(fixture->output->starts, ==, 1);
}

static void test_a_still_scene_sets_no_timer(struct fixture *fixture,
                                             [[maybe_unused]] gconstpointer data)
{
    play(fixture, STILL);
    run(fixture, 5);
    g_assert_cmpint(fixture->player->state, ==, PLAYER_IDLE);
    g_assert_cmpint(fake_clock_timers(), ==, 0);
    g_assert_cmpint(fixture->output->flips, ==, 1);
    g_assert_cmphex(fake_output_color(fixture->output), ==, 0xff0000);
}

static void test_a_stall_is_counted(struct fixture *fixture, [[maybe_unused]] gconstpointer data)
{
    play(fixture, MOVING);
    run(fixture, 10);
    fake_clock_jump(8 * FRAME_NS);
    run(fixture, 10);
    g_assert_cmpint(fixture->player->missed, ==, 7);
    g_assert_cmpint(offset_of(&fixture->player->playback, "belt"), ==, 29);
    g_assert_cmpint(fixture->output->starts, ==, 1);
}

static void test_a_refused_flip_is_tried_again(struct fixture *fixture,
                                               [[maybe_unused]] gconstpointer data)
{
    play(fixture, MOVING);
    run(fixture, 10);
    fixture->output->refuses_flips = true;
    run(fixture, 3);
    g_assert_cmpint(fixture->player->state, ==, PLAYER_RETRYING);
    fixture->output->refuses_flips = false;
    run(fixture, 1);
    g_assert_cmpint(fixture->player->state, ==, PLAYER_FLIPPING);
    g_assert_cmpint(area_size(&fixture->output->damage, Y), ==, PANEL.height);
    g_assert_cmpint(fixture->output->starts, ==, 1);
}

static void
test_lost_flips_bring_a_modeset_and_then_the_watchdog(struct fixture *fixture,
                                                      [[maybe_unused]] gconstpointer data)
{
    play(fixture, MOVING);
    run(fixture, 10);
    fixture->output->loses_events = true;
    run(fixture, 25);
    g_assert_cmpint(fixture->output->starts, ==, 2);
    g_assert_true(player_is_healthy(fixture->player));
    run(fixture, 100);
    g_assert_false(player_is_healthy(fixture->player));
    fixture->output->loses_events = false;
    run(fixture, 25);
    g_assert_true(player_is_healthy(fixture->player));
    // A modeset shows the next frame, which the fake does at once.
    g_assert_cmpint(offset_of(&fixture->player->playback, "belt"), ==,
                    160 + fixture->output->starts);
}

static void test_a_refused_mode_is_handed_back(struct fixture *fixture,
                                               [[maybe_unused]] gconstpointer data)
{
    fixture->output->refuses_start = true;
    play(fixture, MOVING);
    g_assert_cmpint(fixture->refusals, ==, 1);
    g_assert_cmpint(fixture->player->state, ==, PLAYER_DARK);
    g_assert_cmpint(fixture->lightings + fake_clock_timers(), ==, 0);
}

static void test_hours_switch_the_output(struct fixture *fixture,
                                         [[maybe_unused]] gconstpointer data)
{
    play(fixture, "[display]\nhours = 09:02-09:03\n" STILL);
    run(fixture, 2 * 60 * 50 - 1);
    g_assert_false(fixture->output->powered);
    run(fixture, 2);
    g_assert_true(fixture->output->powered);
    g_assert_cmpint(fixture->lightings, ==, 1);
    run(fixture, 60 * 50 - 3);
    g_assert_true(fixture->output->powered);
    run(fixture, 3);
    g_assert_false(fixture->output->powered);
}

static void test_a_tick_redraws_only_its_clock(struct fixture *fixture,
                                               [[maybe_unused]] gconstpointer data)
{
    play(fixture, STILL CLOCK);
    run(fixture, 5);
    for (int second = 1; second < 4; second++) {
        tick(fixture, second);
        const struct area *damage = &fixture->output->damage;
        g_assert_cmpint(fixture->output->flips, ==, 1 + second);
        g_assert_true(damage->start[X] == 96 && damage->end[X] <= 128 && damage->start[Y] > 48);
    }
}

static void test_a_hidden_clock_costs_no_frame(struct fixture *fixture,
                                               [[maybe_unused]] gconstpointer data)
{
    play(fixture, "[scene a]\nlayers = back\n[scene b]\nwhen = never\nlayers = time\n" STILL CLOCK);
    run(fixture, 5);
    tick(fixture, 7);
    g_assert_cmpint(fixture->output->flips, ==, 1);
    sequencer_hold(&player_sync(fixture->player)->sequencer, 1);
    player_wake(fixture->player);
    struct frame_state frame = playback_frame(&fixture->player->playback);
    g_assert_cmpstr(scene_state_find_layer(frame.scene, "time")->layer->text, ==, "07");
}

static void note_color(void *color, struct player *player)
{
    *(uint32_t *)color = fake_output_color((const struct fake_output *)player->output);
}

static void test_a_waiter_sees_the_new_picture(struct fixture *fixture,
                                               [[maybe_unused]] gconstpointer data)
{
    uint32_t color = 0;
    play(fixture, MOVING);
    play(fixture, "[layer back]\nfill = blue\n");
    player_when_drawn(fixture->player, note_color, &color);
    g_assert_cmphex(color, ==, 0);
    run(fixture, 1);
    g_assert_cmphex(color, ==, 0x0000ff);
}

#define ADD(name, test, data)                                                                      \
    g_test_add("/player/" name, struct fixture, data, set_up, test, tear_down)

int main(int argc, char **argv)
{
    g_setenv("TZ", "UTC0", TRUE);
    g_test_init(&argc, &argv, nullptr);
    ADD("vblank", test_a_flip_for_each_vblank, nullptr);
    ADD("no-vblank", test_a_flip_for_each_vblank, "none");
    ADD("still", test_a_still_scene_sets_no_timer, nullptr);
    ADD("stall", test_a_stall_is_counted, nullptr);
    ADD("refused-flip", test_a_refused_flip_is_tried_again, nullptr);
    ADD("lost-flips", test_lost_flips_bring_a_modeset_and_then_the_watchdog, nullptr);
    ADD("refused-mode", test_a_refused_mode_is_handed_back, nullptr);
    ADD("hours", test_hours_switch_the_output, nullptr);
    ADD("tick", test_a_tick_redraws_only_its_clock, nullptr);
    ADD("hidden-clock", test_a_hidden_clock_costs_no_frame, nullptr);
    ADD("waiter", test_a_waiter_sees_the_new_picture, nullptr);
    return g_test_run();
}
