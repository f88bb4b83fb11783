// The sequencer over simulated time: schedules, a clock that is stepped, and the players of a wall.
#include <math.h>

#include "base/clock.h"
#include "play/frame_clock.h"
#include "play/layer_state.h"
#include "stage.h"

#define HOUR_NS (60 * NS_PER_MINUTE)
#define PANEL ((struct panel){16, 8, 60000})

static int64_t unix_ns_of(const char *date)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(date, NULL);
    return g_date_time_to_unix(time) * NS_PER_SECOND;
}

static void set_zone(const char *zone)
{
    g_setenv("TZ", zone, TRUE);
    tzset();
}

#define BERLIN "CET-1CEST,M3.5.0,M10.5.0/3"
#define SHOP "[display]\nhours = 07:00-01:00\n[layer a]\nfill = red\n"

// Sleeps as long as the sequencer says, like a player, and returns when the power has changed.
static int64_t sleep_until_switched(struct sequencer *sequencer)
{
    bool powered = sequencer_is_powered(sequencer);
    for (int wakings = 0; sequencer_is_powered(sequencer) == powered; wakings++) {
        g_assert_cmpint(wakings, <, 5);
        int64_t sleep_ns = sequencer_stillness_ns(sequencer);
        sequencer_advance(sequencer, sequencer->frame + sleep_ns * 60 / NS_PER_SECOND,
                          sequencer->unix_ns + sleep_ns);
    }
    return sequencer->unix_ns;
}

static void test_sleep_ends_on_time_over_daylight_saving(void)
{
    static const char *const nights[][3] = {
        {"2027-03-27T23:10:07+01", "2027-03-28T01:00:00+01", "2027-03-28T07:00:00+02"},
        {"2027-10-30T23:10:07+02", "2027-10-31T01:00:00+02", "2027-10-31T07:00:00+01"},
    };
    set_zone(BERLIN);
    for (size_t i = 0; i < G_N_ELEMENTS(nights); i++) {
        struct sequencer sequencer = {0};
        stage(&sequencer, SHOP, PANEL, NULL);
        sequencer_advance(&sequencer, 0, unix_ns_of(nights[i][0]));
        g_assert_cmpint(sleep_until_switched(&sequencer), ==, unix_ns_of(nights[i][1]));
        g_assert_cmpint(sleep_until_switched(&sequencer), ==, unix_ns_of(nights[i][2]));
        sequencer_finish(&sequencer);
    }
}

static void test_a_new_zone_is_followed_within_the_minute(void)
{
    struct sequencer sequencer = {0};
    stage(&sequencer, SHOP, PANEL, NULL);
    set_zone("UTC0");
    sequencer_advance(&sequencer, 0, unix_ns_of("2027-03-01T06:30:10Z"));
    set_zone(BERLIN);
    g_assert_cmpint(sleep_until_switched(&sequencer), ==, unix_ns_of("2027-03-01T06:31:00Z"));
    sequencer_finish(&sequencer);
}

static int64_t offset_of(const struct sequencer *sequencer, const char *layer)
{
    return layer_offset(scene_find_layer(sequencer_scene(sequencer), layer),
                        &sequencer->state.instant, X);
}

#define TURNS                                                                                       \
    "[scene]\nlayers = fast, slow\n[scene a]\nduration = 7s\nfade = 2s\n[scene b]\nduration = 4s\n" \
    "[layer fast]\nfill = red\nspeed = 1200\n[layer slow]\nfill = red\nspeed = 120\n"

static void test_steps_of_the_clock_disturb_neither_motion_nor_turns(void)
{
    struct sequencer sequencer = {0};
    stage(&sequencer, TURNS, PANEL, NULL);
    for (int64_t frame = 0; frame < 2000; frame++) {
        sequencer_advance(&sequencer, frame, g_test_rand_int_range(0, 1000000) * HOUR_NS);
        g_assert_cmpint(offset_of(&sequencer, "slow"), ==, 2 * frame);
        g_assert_cmpint(sequencer.state.scene, ==, frame / 60 % 11 >= 7);
    }
    sequencer_finish(&sequencer);
}

static void test_seeking_is_like_playing(void)
{
    const char *ini = TURNS "[scene c]\nwhen = 09:01-09:02\nwhen = 09:03-09:05\nduration = 13s\n"
                            "[scene d]\nwhen = 09:04-09:06\nfade = 1s\n";
    int64_t start_ns = unix_ns_of("2027-03-01T09:00:17Z");
    struct sequencer playing = {0};
    set_zone("UTC0");
    stage(&playing, ini, PANEL, NULL);
    for (int64_t frame = 0; frame / 3600 < 7; frame++) {
        sequencer_advance(&playing, frame, start_ns + frame * NS_PER_SECOND / 60);
        if (g_test_rand_int_range(0, 10) > 0)
            continue;
        struct sequencer seeking = {0};
        sequencer_set_playlist(&seeking, playing.playlist);
        sequencer_seek(&seeking, frame, start_ns);
        g_assert_cmpint(seeking.state.scene, ==, playing.state.scene);
        g_assert_cmpint(seeking.state.fading, ==, playing.state.fading);
        g_assert_cmpint(seeking.state.weight, ==, playing.state.weight);
        sequencer_finish(&seeking);
    }
    sequencer_finish(&playing);
}

// The column of the layer that is at the screen's left edge.
static int column_of(const struct sequencer *sequencer, const char *name)
{
    const struct scene *scene = sequencer_scene(sequencer);
    const struct layer *layer = scene_find_layer(scene, name);
    struct placement placement = {0};
    layer_place(layer, &scene->screen, &sequencer->state.instant, &placement, NULL);
    return placement.phase[X] % layer->layout[X].period;
}

static void test_new_words_do_not_move_a_ticker(void)
{
    static const char *const places[] = {"left = 0", "left = 5", "left = center", "right = 0"};
    set_zone("UTC0");
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *ini = g_strconcat(
            "[layer news]\nclock = %-S o'clock\nsize = 8\nspeed = 1 px/frame\n", places[i], NULL);
        struct sequencer sequencer = {0};
        stage(&sequencer, ini, PANEL, NULL);
        sequencer_advance(&sequencer, g_test_rand_int_range(1000, 2000), 0);
        int column = column_of(&sequencer, "news");
        REPORT_SCOPED struct report *report = report_create();
        struct playlist *longer =
            playlist_refresh(sequencer.playlist, 20 * NS_PER_SECOND, false, report);
        g_assert_true(longer != sequencer.playlist);
        sequencer_set_playlist(&sequencer, longer);
        g_assert_cmpint(column_of(&sequencer, "news"), ==, column);
        playlist_unref(longer);
        sequencer_finish(&sequencer);
    }
}

#define WALL "[wall]\nsize = 48x8\n" TURNS
#define JITTER_NS 4000000
#define WATCHED_FRAMES 36000

struct wall_player {
    int refresh_mhz;
    double fast_by; // no display keeps its nominal rate
    int started_hour, reloaded_hour;
};

// Half a frame from the truth on each player is one frame between any two.
static void check_frame(const struct sequencer *sequencer, int64_t seen_ns)
{
    const int64_t half_frame_ns = NS_PER_SECOND / 120, round_ns = 11 * NS_PER_SECOND;
    int64_t due = seen_ns / NS_PER_SECOND * 1200 + seen_ns % NS_PER_SECOND * 1200 / NS_PER_SECOND;
    g_assert_cmpint(llabs(offset_of(sequencer, "fast") - due), <=, 10);
    bool early = (seen_ns - half_frame_ns) % round_ns >= 7 * NS_PER_SECOND;
    bool late = (seen_ns + half_frame_ns) % round_ns >= 7 * NS_PER_SECOND;
    g_assert_true(sequencer->state.scene == early || sequencer->state.scene == late);
}

static void play_a_day(const struct wall_player *player)
{
    struct panel panel = {16, 8, player->refresh_mhz};
    struct sequencer sequencer = {0};
    struct frame_clock clock;
    double period_ns = 1e12 / player->refresh_mhz / (1 + player->fast_by);
    int64_t boot_ns = unix_ns_of("2027-03-01T09:00:00Z") + player->started_hour * HOUR_NS +
                      g_test_rand_int_range(0, 1000000000);
    int64_t frames = llround((24 - player->started_hour) * (double)HOUR_NS / period_ns);
    int64_t reload = llround(player->reloaded_hour * (double)HOUR_NS / period_ns);
    int64_t last = 0, uneven = 0;
    stage(&sequencer, WALL, panel, NULL);
    frame_clock_start(&clock, player->refresh_mhz, 0, 0);
    for (int64_t frame = 1; frame <= frames; frame++) {
        int64_t seen_ns = llround((double)frame * period_ns);
        int64_t unix_ns = frame_clock_unix_time_of(&clock, clock.frame + 1, boot_ns);
        if (frame == reload)
            stage(&sequencer, WALL "[input]\nidle = 9s\n", panel, NULL);
        if (frame % 1000 == 0 || frame >= frames - WATCHED_FRAMES) {
            sequencer_advance(&sequencer, clock.frame + 1, unix_ns);
            check_frame(&sequencer, boot_ns + seen_ns);
            int64_t offset = offset_of(&sequencer, "slow");
            uneven += frame > frames - WATCHED_FRAMES ? llabs(offset - last - 2) : 0;
            last = offset;
        }
        frame_clock_advance(&clock, seen_ns + g_test_rand_int_range(0, JITTER_NS));
    }
    // To keep up with the clock some steps cannot be 2. Jitter, left alone, would add thousands.
    double needed = fabs(120 * period_ns / NS_PER_SECOND - 2) * WATCHED_FRAMES;
    g_assert_cmpfloat((double)uneven, <=, needed + 2);
    sequencer_finish(&sequencer);
}

static void test_players_of_a_wall_agree_after_a_day(void)
{
    static const struct wall_player players[] = {
        {60000, 0, 0, 0}, {59940, 50e-6, 3, 9}, {60000, -200e-6, 23, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(players); i++)
        play_a_day(&players[i]);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/sequencer/daylight-saving", test_sleep_ends_on_time_over_daylight_saving);
    g_test_add_func("/sequencer/new-zone", test_a_new_zone_is_followed_within_the_minute);
    g_test_add_func("/sequencer/stepped-clock",
                    test_steps_of_the_clock_disturb_neither_motion_nor_turns);
    g_test_add_func("/sequencer/seek", test_seeking_is_like_playing);
    g_test_add_func("/sequencer/ticker", test_new_words_do_not_move_a_ticker);
    g_test_add_func("/sequencer/wall", test_players_of_a_wall_agree_after_a_day);
    return g_test_run();
}
