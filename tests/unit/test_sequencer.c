// The sequencer over simulated time: schedules, a clock that is stepped, and the players of a wall.
#include <math.h>

#include "base/clock.h"
#include "play/frame_clock.h"
#include "play/seek.h"
#include "signs.h"

#define HOUR_NS (60 * NS_PER_MINUTE)
#define PANEL ((struct panel){16, 8, 60000})

static int64_t unix_ns_of(const char *date)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(date, nullptr);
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
static int64_t sleep_until_switched(struct playback *playback)
{
    bool powered = sequencer_is_powered(&playback->sequencer);
    for (int wakings = 0; sequencer_is_powered(&playback->sequencer) == powered; wakings++) {
        g_assert_cmpint(wakings, <, 5);
        int64_t sleep_ns = playback_still_for_ns(playback);
        playback_advance(playback, playback->sequencer.frame + sleep_ns * 60 / NS_PER_SECOND,
                         playback->sequencer.unix_ns + sleep_ns);
    }
    return playback->sequencer.unix_ns;
}

static void test_sleep_ends_on_time_over_daylight_saving(void)
{
    static const char *const nights[][3] = {
        {"2027-03-27T23:10:07+01", "2027-03-28T01:00:00+01", "2027-03-28T07:00:00+02"},
        {"2027-10-30T23:10:07+02", "2027-10-31T01:00:00+02", "2027-10-31T07:00:00+01"},
    };
    set_zone(BERLIN);
    for (size_t i = 0; i < G_N_ELEMENTS(nights); i++) {
        struct playback playback;
        playback_init(&playback, POWER_BY_HOURS);
        play_text(&playback, SHOP, PANEL, nullptr);
        playback_advance(&playback, 0, unix_ns_of(nights[i][0]));
        g_assert_cmpint(sleep_until_switched(&playback), ==, unix_ns_of(nights[i][1]));
        g_assert_cmpint(sleep_until_switched(&playback), ==, unix_ns_of(nights[i][2]));
        playback_finish(&playback);
    }
}

static void test_a_new_zone_is_followed_within_the_minute(void)
{
    struct playback playback;
    playback_init(&playback, POWER_BY_HOURS);
    play_text(&playback, SHOP, PANEL, nullptr);
    set_zone("UTC0");
    playback_advance(&playback, 0, unix_ns_of("2027-03-01T06:30:10Z"));
    set_zone(BERLIN);
    g_assert_cmpint(sleep_until_switched(&playback), ==, unix_ns_of("2027-03-01T06:31:00Z"));
    playback_finish(&playback);
}

#define TURNS                                                                                       \
    "[scene]\nlayers = fast, slow\n[scene a]\nduration = 7s\nfade = 2s\n[scene b]\nduration = 4s\n" \
    "[layer fast]\nfill = red\nspeed = 1200\n[layer slow]\nfill = red\nspeed = 120\n"

static void test_steps_of_the_clock_disturb_neither_motion_nor_turns(void)
{
    struct playback playback;
    playback_init(&playback, POWER_BY_HOURS);
    play_text(&playback, TURNS, PANEL, nullptr);
    for (int64_t frame = 0; frame < 2000; frame++) {
        playback_advance(&playback, frame, g_test_rand_int_range(0, 1'000'000) * HOUR_NS);
        g_assert_cmpint(offset_of(&playback, "slow"), ==, 2 * frame);
        g_assert_cmpint(playback.sequencer.scene, ==, frame / 60 % 11 >= 7);
    }
    playback_finish(&playback);
}

// Of a sequencer that starts at frame 0 and seeks that one.
static void assert_seeks_to(const struct sequencer *playing, int64_t frame, int64_t start_ns)
{
    struct sequencer seeking = {};
    sequencer_set_playlist(&seeking, playing->playlist);
    sequencer_seek(&seeking, frame, start_ns);
    g_assert_cmpint(seeking.scene, ==, playing->scene);
    g_assert_cmpint(seeking.fading, ==, playing->fading);
    g_assert_cmpint(seeking.weight, ==, playing->weight);
    sequencer_finish(&seeking);
}

static void test_seeking_is_like_playing(void)
{
    const char *ini = TURNS "[scene c]\nwhen = 09:01-09:02\nwhen = 09:03-09:05\nduration = 13s\n"
                            "[scene d]\nwhen = 09:04-09:06\nfade = 1s\n";
    int64_t start_ns = unix_ns_of("2027-03-01T09:00:17Z");
    struct playback playing;
    set_zone("UTC0");
    playback_init(&playing, POWER_BY_HOURS);
    play_text(&playing, ini, PANEL, nullptr);
    for (int64_t frame = 0; frame / 3600 < 7; frame++) {
        playback_advance(&playing, frame, start_ns + frame * NS_PER_SECOND / 60);
        if (g_test_rand_int_range(0, 10) == 0)
            assert_seeks_to(&playing.sequencer, frame, start_ns);
    }
    playback_finish(&playing);
}

#define DUSK                                                                                       \
    "[layer a]\nfill = red\n[scene]\nlayers = a\n[scene day]\nduration = 2min\nfade = 1min\n[scene night]\n"

// A player that has run all along, one that starts now, and one that seeks all agree.
static void test_a_long_fade_is_joined(gconstpointer ini)
{
    const struct panel slow = {.width = 16, .height = 8, .refresh_mhz = 1000};
    int64_t start_ns = unix_ns_of("2027-03-01T08:00:00Z");
    int fading = 0;
    struct playback playing;
    set_zone("UTC0");
    playback_init(&playing, POWER_BY_HOURS);
    play_text(&playing, ini, slow, nullptr);
    for (int64_t second = 0; second / 3600 < 5; second++) {
        playback_advance(&playing, second, start_ns + second * NS_PER_SECOND);
        if (second % 20 != 0)
            continue;
        fading += playing.sequencer.fading != NO_SCENE;
        assert_seeks_to(&playing.sequencer, second, start_ns);
        assert_seeks_to(&playing.sequencer, 0, start_ns + second * NS_PER_SECOND);
    }
    g_assert_cmpint(fading, >, 20);
    playback_finish(&playing);
}

#define WALL "[wall]\nsize = 48x8\n" TURNS
#define JITTER_NS 4'000'000
#define WATCHED_FRAMES 36000

struct wall_player {
    int refresh_mhz;
    double fast_by; // no display keeps its nominal rate
    int started_hour, reloaded_hour;
};

// Half a frame from the truth on each player is one frame between any two.
static void check_frame(const struct playback *playback, int64_t seen_ns)
{
    const int64_t half_frame_ns = NS_PER_SECOND / 120, round_ns = 11 * NS_PER_SECOND;
    int64_t due = seen_ns / NS_PER_SECOND * 1200 + seen_ns % NS_PER_SECOND * 1200 / NS_PER_SECOND;
    g_assert_cmpint(llabs(offset_of(playback, "fast") - due), <=, 10);
    bool early = (seen_ns - half_frame_ns) % round_ns >= 7 * NS_PER_SECOND;
    bool late = (seen_ns + half_frame_ns) % round_ns >= 7 * NS_PER_SECOND;
    g_assert_true(playback->sequencer.scene == early || playback->sequencer.scene == late);
}

static void play_a_day(const struct wall_player *player)
{
    struct panel panel = {16, 8, player->refresh_mhz};
    struct playback playback;
    playback_init(&playback, POWER_BY_HOURS);
    struct frame_clock clock;
    double period_ns = 1e12 / player->refresh_mhz / (1 + player->fast_by);
    int64_t boot_ns = unix_ns_of("2027-03-01T09:00:00Z") + player->started_hour * HOUR_NS +
                      g_test_rand_int_range(0, 1'000'000'000);
    int64_t frames = llround((24 - player->started_hour) * (double)HOUR_NS / period_ns);
    int64_t reload = llround(player->reloaded_hour * (double)HOUR_NS / period_ns);
    int64_t last = 0, uneven = 0;
    play_text(&playback, WALL, panel, nullptr);
    frame_clock_start(&clock, player->refresh_mhz, 0, 0);
    for (int64_t frame = 1; frame <= frames; frame++) {
        int64_t seen_ns = llround((double)frame * period_ns);
        int64_t unix_ns = frame_clock_unix_time_of(&clock, clock.frame + 1, boot_ns);
        if (frame == reload)
            play_text(&playback, WALL "[input]\nidle = 9s\n", panel, nullptr);
        if (frame % 1000 == 0 || frame >= frames - WATCHED_FRAMES) {
            playback_advance(&playback, clock.frame + 1, unix_ns);
            check_frame(&playback, boot_ns + seen_ns);
            int64_t offset = offset_of(&playback, "slow");
            uneven += frame > frames - WATCHED_FRAMES ? llabs(offset - last - 2) : 0;
            last = offset;
        }
        frame_clock_advance(&clock, seen_ns + g_test_rand_int_range(0, JITTER_NS));
    }
    // To keep up with the clock some steps cannot be 2. Jitter, left alone, would add thousands.
    double needed = fabs(120 * period_ns / NS_PER_SECOND - 2) * WATCHED_FRAMES;
    g_assert_cmpfloat((double)uneven, <=, needed + 2);
    playback_finish(&playback);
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
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/sequencer/daylight-saving", test_sleep_ends_on_time_over_daylight_saving);
    g_test_add_func("/sequencer/new-zone", test_a_new_zone_is_followed_within_the_minute);
    g_test_add_func("/sequencer/stepped-clock",
                    test_steps_of_the_clock_disturb_neither_motion_nor_turns);
    g_test_add_func("/sequencer/seek", test_seeking_is_like_playing);
    g_test_add_data_func("/sequencer/long-fade", DUSK "when = 09:00-12:00\nfade = 2h\n",
                         test_a_long_fade_is_joined);
    g_test_add_data_func(
        "/sequencer/long-fade-and-hours",
        DUSK "when = 09:00-12:00\nfade = 2h\n[display]\nhours = 07:00-09:30\nhours = 10:00-20:00\n",
        test_a_long_fade_is_joined);
    g_test_add_data_func("/sequencer/long-fade-on-a-wall",
                         DUSK "duration = 7min\nfade = 5min\n[wall]\nsize = 16x8\n",
                         test_a_long_fade_is_joined);
    g_test_add_func("/sequencer/wall", test_players_of_a_wall_agree_after_a_day);
    return g_test_run();
}
