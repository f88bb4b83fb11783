// Reload, displays and refresh together, on a fake backend and a fake clock: the order of the
// fallbacks, when displays are probed, and what is built for them.
#include <glib/gstdio.h>

#include "base/worker.h"
#include "fake_clock.h"
#include "fake_output.h"
#include "ipc/health.h"
#include "service/daemon.h"

#define RED "[layer a]\nfill = red\n"
#define BLUE "[layer a]\nfill = blue\n"
#define BROKEN "[layer a]\nfill = bleu\n"
#define CLOCK "[layer time]\nclock = %S\nsize = 8\nright = 0\n"
#define TWO "[display left]\nconnector = A\n[display right]\nconnector = B\n"
#define ERROR_BACKGROUND 0x24344d

// The loop leaves it alone while a worker searches.
static struct {
    int widths[2]; // of the displays on the connectors A and B; 0 for none
    bool provisional, refuses_modes;
    int probes, last_refusals;
} hardware;

static GPtrArray *search([[maybe_unused]] const struct backend *backend,
                         [[maybe_unused]] const GPtrArray *held, struct head *heads, size_t count)
{
    hardware.probes++;
    for (struct head *head = heads; head < heads + count; head++) {
        const char *connector = head->connector ? head->connector : "A";
        const struct panel panel = {
            .width = hardware.widths[*connector - 'A'], .height = 48, .refresh_mhz = 50000};
        hardware.last_refusals = head->refusals;
        head->provisional = hardware.provisional;
        if (panel.width == 0) {
            head->remark = g_strdup("nothing is connected");
            head->awaits_event = true;
        } else if (head->previous && panel_equal(&head->previous->panel, &panel)) {
            head->output = output_ref(head->previous);
        } else {
            struct fake_output *fake = fake_output_create(connector, panel);
            fake->refuses_start = hardware.refuses_modes;
            head->output = &fake->output;
        }
    }
    return g_ptr_array_new();
}

static const struct backend backend = {
    .search = search,
    .panel = {.width = 32, .height = 32, .refresh_mhz = 50000},
};

struct fixture {
    char *folder, *ini, *last_good;
    struct daemon_options options;
    struct daemon daemon;
};

static void set_up(struct fixture *fixture, [[maybe_unused]] gconstpointer data)
{
    memset(&hardware, 0, sizeof hardware);
    hardware.widths[0] = hardware.widths[1] = 64;
    fixture->folder = g_dir_make_tmp("parallaxd-XXXXXX", nullptr);
    fixture->ini = g_build_filename(fixture->folder, "sign.ini", nullptr);
    fixture->last_good = g_build_filename(fixture->folder, "last-good.ini", nullptr);
    g_setenv("STATE_DIRECTORY", fixture->folder, TRUE);
}

static void tear_down(struct fixture *fixture, [[maybe_unused]] gconstpointer data)
{
    fake_clock_run(fixture->daemon.loop, 0);
    daemon_finish(&fixture->daemon);
    g_unlink(fixture->ini);
    g_unlink(fixture->last_good);
    g_rmdir(fixture->folder);
    g_free(fixture->ini);
    g_free(fixture->last_good);
    g_free(fixture->folder);
}

static void run_for(struct fixture *fixture, int seconds)
{
    fake_clock_run(fixture->daemon.loop, seconds * NS_PER_SECOND + 100 * NS_PER_MS);
}

static void save(const char *path, const char *text)
{
    if (text)
        g_assert_true(g_file_set_contents(path, text, -1, nullptr));
}

static void reload(struct fixture *fixture, const char *ini)
{
    save(fixture->ini, ini);
    reload_request(fixture->daemon.reload, nullptr, nullptr);
    run_for(fixture, 0);
}

static void start(struct fixture *fixture, enum role role, const char *ini)
{
    fixture->options = (struct daemon_options){
        .config_path = fixture->ini,
        .backend = &backend,
        .kernels = kernels_choose(nullptr, nullptr),
        .role = role,
        .date_shift_ns = FAKE_EPOCH_NS - realtime_ns(),
    };
    daemon_init(&fixture->daemon, &fixture->options);
    reload(fixture, ini);
}

static void plug(struct fixture *fixture, int connector, int width)
{
    hardware.widths[connector] = width;
    displays_probe(fixture->daemon.displays);
    run_for(fixture, 0);
}

static struct player *player_of(const struct fixture *fixture, guint display)
{
    return fixture->daemon.players->pdata[display];
}

static struct fake_output *output_of(const struct fixture *fixture, guint display)
{
    return (struct fake_output *)player_of(fixture, display)->output;
}

static void assert_shows(const struct fixture *fixture, enum origin origin, uint32_t color)
{
    g_assert_cmpint(reload_status(fixture->daemon.reload)->origin, ==, origin);
    g_assert_cmphex(fake_output_color(output_of(fixture, 0)), ==, color);
}

static const struct fallback_case {
    const char *name;
    const char *last_good, *first, *second; // the last is reloaded; each may be null
    enum role role;
    enum origin origin;
    uint32_t color;
} fallback_cases[] = {
    {"file", BLUE, RED, nullptr, ROLE_SERVICE, FROM_FILE, 0xff0000},
    {"last-good", BLUE, BROKEN, nullptr, ROLE_SERVICE, FROM_LAST_GOOD, 0x0000ff},
    {"no-file", BLUE, nullptr, nullptr, ROLE_SERVICE, FROM_LAST_GOOD, 0x0000ff},
    {"no-last-good", nullptr, BROKEN, nullptr, ROLE_SERVICE, FROM_ERROR_SCREEN, ERROR_BACKGROUND},
    {"both-broken", BROKEN, BROKEN, nullptr, ROLE_SERVICE, FROM_ERROR_SCREEN, ERROR_BACKGROUND},
    {"other-host", nullptr, "[display]\nhost = elsewhere\n" RED, nullptr, ROLE_SERVICE,
     FROM_ERROR_SCREEN, ERROR_BACKGROUND},
    {"rejected", BLUE, RED, BROKEN, ROLE_SERVICE, FROM_FILE, 0xff0000},
    {"rejected-again", BLUE, BROKEN, BROKEN, ROLE_SERVICE, FROM_LAST_GOOD, 0x0000ff},
    {"terminal-rejected", BLUE, RED, BROKEN, ROLE_TERMINAL, FROM_FILE, 0xff0000},
    {"preview", BLUE, RED, BROKEN, ROLE_PREVIEW, FROM_ERROR_SCREEN, ERROR_BACKGROUND},
};

static void test_fallback(struct fixture *fixture, gconstpointer data)
{
    const struct fallback_case *expected = data;
    save(fixture->last_good, expected->last_good);
    start(fixture, expected->role, expected->first);
    if (expected->second)
        reload(fixture, expected->second);
    assert_shows(fixture, expected->origin, expected->color);
}

static void test_a_terminal_has_no_fallback_at_first(void)
{
    g_assert_cmpint(fallback_next(CANDIDATE_FILE, ROLE_TERMINAL, FROM_NOWHERE), ==, CANDIDATE_NONE);
}

static void test_a_fallback_is_left_once_the_file_loads(struct fixture *fixture,
                                                        [[maybe_unused]] gconstpointer data)
{
    start(fixture, ROLE_SERVICE, BROKEN);
    int probes_at_start = hardware.probes;
    run_for(fixture, 600);
    g_assert_cmpint(output_of(fixture, 0)->flips, ==, 1);
    g_assert_cmpint(hardware.probes, ==, probes_at_start);
    save(fixture->last_good, BLUE);
    run_for(fixture, 30);
    assert_shows(fixture, FROM_LAST_GOOD, 0x0000ff);
    save(fixture->ini, RED);
    run_for(fixture, 30);
    assert_shows(fixture, FROM_FILE, 0xff0000);
    g_assert_cmpint(fake_clock_timers(), ==, 0);
}

static void test_no_probe_without_a_cause(struct fixture *fixture,
                                          [[maybe_unused]] gconstpointer data)
{
    start(fixture, ROLE_SERVICE, TWO RED CLOCK);
    plug(fixture, 1, 0);
    g_assert_null(output_of(fixture, 1));
    int flips = output_of(fixture, 0)->flips;
    run_for(fixture, 30);
    g_assert_cmpint(output_of(fixture, 0)->flips, ==, flips + 30);
    reload(fixture, TWO BLUE CLOCK);
    g_assert_cmpint(hardware.probes, ==, 2);

    const struct playlist *playlist = player_playlist(player_of(fixture, 1));
    const struct layer *back = scene_layer(playlist_scene(playlist, 0), 1);
    plug(fixture, 1, 64);
    g_assert_cmphex(fake_output_color(output_of(fixture, 1)), ==, 0x0000ff);
    playlist = player_playlist(player_of(fixture, 1));
    g_assert_true(scene_layer(playlist_scene(playlist, 0), 1) == back);
    g_assert_cmpint(output_of(fixture, 0)->starts, ==, 1);
}

static void test_a_new_panel_is_built_for_alone(struct fixture *fixture,
                                                [[maybe_unused]] gconstpointer data)
{
    start(fixture, ROLE_SERVICE, TWO RED);
    reload(fixture, TWO BROKEN);
    plug(fixture, 1, 80);
    g_assert_cmpint(output_of(fixture, 1)->output.panel.width, ==, 80);
    g_assert_cmphex(fake_output_color(output_of(fixture, 1)), ==, 0xff0000);
    g_assert_cmpint(output_of(fixture, 0)->flips, ==, 1);
    g_assert_cmpint(hardware.probes, ==, 2);
    g_assert_nonnull(reload_status(fixture->daemon.reload)->error);
}

static void test_a_panel_that_the_file_does_not_fit(struct fixture *fixture,
                                                    [[maybe_unused]] gconstpointer data)
{
    start(fixture, ROLE_SERVICE, "[display]\nmargin = 20\n" RED);
    plug(fixture, 0, 30);
    assert_shows(fixture, FROM_ERROR_SCREEN, ERROR_BACKGROUND);
    plug(fixture, 0, 64);
    run_for(fixture, 2);
    assert_shows(fixture, FROM_FILE, 0);
}

static void test_an_edit_may_not_put_out_a_screen(struct fixture *fixture,
                                                  [[maybe_unused]] gconstpointer data)
{
    hardware.widths[1] = 0;
    start(fixture, ROLE_SERVICE, RED);
    reload(fixture, "[display]\nconnector = B\n" BLUE);
    g_assert_nonnull(strstr(reload_status(fixture->daemon.reload)->error, "nothing is connected"));
    assert_shows(fixture, FROM_FILE, 0xff0000);
    g_assert_cmpint(output_of(fixture, 0)->starts, ==, 1);
}

// Workers run side by side, so this goes one way or the other from one round to the next.
static void test_hotplug_during_a_reload(struct fixture *fixture,
                                         [[maybe_unused]] gconstpointer data)
{
    start(fixture, ROLE_SERVICE, RED);
    for (int round = 0; round < 200; round++) {
        bool blue = g_test_rand_bit();
        g_autofree char *ini =
            g_strconcat(g_test_rand_bit() ? TWO : "", blue ? BLUE : RED, nullptr);
        save(fixture->ini, ini);
        hardware.widths[0] = g_test_rand_int_range(60, 63);
        reload_request(fixture->daemon.reload, nullptr, nullptr);
        for (int steps = g_test_rand_int_range(0, 4); steps > 0 && workers_are_busy(); steps--)
            sd_event_run(fixture->daemon.loop, UINT64_MAX);
        displays_probe(fixture->daemon.displays);
        run_for(fixture, 0);
        assert_shows(fixture, FROM_FILE, blue ? 0x0000ff : 0xff0000);
        g_assert_cmpint(output_of(fixture, 0)->output.panel.width, ==, hardware.widths[0]);
    }
}

static void test_polling(struct fixture *fixture, [[maybe_unused]] gconstpointer data)
{
    hardware.widths[0] = 0;
    start(fixture, ROLE_SERVICE, RED);
    run_for(fixture, 5);
    g_assert_cmpint(hardware.probes, ==, 6);

    // No event tells of it, and it does not say what it is.
    hardware.widths[0] = 64;
    hardware.provisional = true;
    run_for(fixture, 100);
    assert_shows(fixture, FROM_FILE, 0xff0000);
    g_assert_cmpint(hardware.probes, ==, 7 + 20);
}

static void test_refused_modes_are_counted(struct fixture *fixture,
                                           [[maybe_unused]] gconstpointer data)
{
    hardware.refuses_modes = true;
    start(fixture, ROLE_SERVICE, RED);
    run_for(fixture, 2);
    g_assert_null(output_of(fixture, 0));
    hardware.refuses_modes = false;
    run_for(fixture, 60);
    assert_shows(fixture, FROM_FILE, 0xff0000);
    g_assert_cmpint(hardware.probes, ==, 4);
    // The mode that works is kept.
    plug(fixture, 0, 64);
    g_assert_cmpint(hardware.last_refusals, ==, 3);
}

static void test_a_clock_whose_words_stay_draws_nothing(struct fixture *fixture,
                                                        [[maybe_unused]] gconstpointer data)
{
    start(fixture, ROLE_SERVICE, "[layer hour]\nclock = %H\nsize = 8\n");
    int wakeups = fake_clock_wakeups();
    run_for(fixture, 3599);
    g_assert_cmpint(output_of(fixture, 0)->flips, ==, 1);
    g_assert_cmpint(fake_clock_wakeups(), ==, wakeups + 59);
    run_for(fixture, 1);
    g_assert_cmpint(output_of(fixture, 0)->flips, ==, 2);
}

static void assert_health(const struct fixture *fixture, int errors, const char *words)
{
    REPORT_SCOPED struct report *report = report_create();
    health_check_players(fixture->daemon.players, report);
    g_autofree char *text = report_text(report);
    g_assert_cmpint(report_error_count(report), ==, errors);
    g_assert_true(words ? text && strstr(text, words) : !text);
}

static void test_a_dark_display_is_an_error_while_it_is_due(struct fixture *fixture,
                                                            [[maybe_unused]] gconstpointer data)
{
    start(fixture, ROLE_SERVICE, RED);
    assert_health(fixture, 0, nullptr);
    plug(fixture, 0, 0);
    assert_health(fixture, 1, "nothing is connected");
    reload(fixture, "[display]\nhours = never\n" RED);
    assert_health(fixture, 0, nullptr);
}

static void test_missed_frames_are_a_warning_for_a_minute(struct fixture *fixture,
                                                          [[maybe_unused]] gconstpointer data)
{
    start(fixture, ROLE_SERVICE, RED "speed = 1 px/frame\n");
    run_for(fixture, 10);
    assert_health(fixture, 0, nullptr);
    fake_clock_jump(300 * NS_PER_MS);
    run_for(fixture, 1);
    assert_health(fixture, 0, "of the last minute's frames");
    run_for(fixture, 60);
    assert_health(fixture, 0, nullptr);
}

#define ADD(path, test, data) g_test_add(path, struct fixture, data, set_up, test, tear_down)

int main(int argc, char **argv)
{
    g_setenv("TZ", "UTC0", TRUE);
    g_test_init(&argc, &argv, nullptr);
    for (size_t i = 0; i < G_N_ELEMENTS(fallback_cases); i++) {
        g_autofree char *path = g_strconcat("/fallback/order/", fallback_cases[i].name, nullptr);
        ADD(path, test_fallback, &fallback_cases[i]);
    }
    g_test_add_func("/fallback/terminal", test_a_terminal_has_no_fallback_at_first);
    ADD("/fallback/retry", test_a_fallback_is_left_once_the_file_loads, nullptr);
    ADD("/displays/no-probe", test_no_probe_without_a_cause, nullptr);
    ADD("/displays/new-panel", test_a_new_panel_is_built_for_alone, nullptr);
    ADD("/displays/small-panel", test_a_panel_that_the_file_does_not_fit, nullptr);
    ADD("/displays/edit", test_an_edit_may_not_put_out_a_screen, nullptr);
    ADD("/displays/random-hotplug", test_hotplug_during_a_reload, nullptr);
    ADD("/displays/polling", test_polling, nullptr);
    ADD("/displays/refusals", test_refused_modes_are_counted, nullptr);
    ADD("/refresh/same-words", test_a_clock_whose_words_stay_draws_nothing, nullptr);
    ADD("/health/dark", test_a_dark_display_is_an_error_while_it_is_due, nullptr);
    ADD("/health/missed", test_missed_frames_are_a_warning_for_a_minute, nullptr);
    return g_test_run();
}
