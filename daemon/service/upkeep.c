#include "service/upkeep.h"

#include <errno.h>
#include <sys/timerfd.h>
#include <systemd/sd-device.h>
#include <unistd.h>

#include "base/log.h"
#include "service/loader.h"
#include "service/seat.h"
#include "service/watcher.h"

#define SEARCH_INTERVAL_NS NS_PER_SECOND
#define SEARCHES_WHILE_SETTLING 20
#define MAX_RETRY_INTERVAL_NS (30 * NS_PER_SECOND)

struct upkeep {
    struct daemon *daemon;
    sd_device_monitor *card_events;
    sd_event_source *clock_steps;
    struct watcher *watcher;
    struct timer search, retry, tick;
    int searches_while_settling;
    int64_t retry_interval_ns; // 0 while the file is what shows
};

static void search(void *data)
{
    loader_wish(((struct upkeep *)data)->daemon->loader, WISH_SEARCH);
}

static void retry(void *data)
{
    loader_wish(((struct upkeep *)data)->daemon->loader, WISH_RETRY);
}

static void tick(void *data)
{
    loader_wish(((struct upkeep *)data)->daemon->loader, WISH_CLOCKS);
}

static int on_card_event(G_GNUC_UNUSED sd_device_monitor *monitor, G_GNUC_UNUSED sd_device *device,
                         void *data)
{
    struct upkeep *upkeep = data;
    struct output_config *output_config = &upkeep->daemon->output_config;
    upkeep->searches_while_settling = SEARCHES_WHILE_SETTLING;
    // A display that has found a mode which works is not put through the refused ones again.
    for (guint i = 0; i < output_config->count; i++)
        if (!output_config->entries[i].output)
            output_config->entries[i].refusals = 0;
    search(upkeep);
    return 0;
}

static void watch_cards(struct upkeep *upkeep)
{
    int result;
    if ((result = sd_device_monitor_new(&upkeep->card_events)) < 0 ||
        (result = sd_device_monitor_filter_add_match_subsystem_devtype(upkeep->card_events, "drm",
                                                                       NULL)) < 0 ||
        (result = sd_device_monitor_attach_event(upkeep->card_events, upkeep->daemon->loop)) < 0 ||
        (result = sd_device_monitor_start(upkeep->card_events, on_card_event, upkeep)) < 0)
        log_line(LOG_WARNING, "cannot watch for displays being plugged in: %s",
                 g_strerror(-result));
}

// A player that is at rest has worked out how long for by the old time.
static void follow_local_time(struct daemon *daemon, unsigned wishes)
{
    tzset();
    for (guint i = 0; i < daemon->players->len; i++)
        if (sequencer_minds_clock(&daemon_player(daemon, i)->sequencer))
            player_wake(daemon_player(daemon, i));
    loader_wish(daemon->loader, wishes);
}

static int on_clock_step(G_GNUC_UNUSED sd_event_source *source, int fd,
                         G_GNUC_UNUSED uint32_t events, void *data)
{
    uint64_t count;
    if (read(fd, &count, sizeof count) < 0 && errno == ECANCELED)
        follow_local_time(data, WISH_CLOCKS);
    return 0;
}

// The timer is only there to be cancelled, which it goes on being after it has expired.
static void watch_clock(struct upkeep *upkeep)
{
    int fd = timerfd_create(CLOCK_REALTIME, TFD_CLOEXEC | TFD_NONBLOCK);
    if (timerfd_settime(fd, TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET,
                        &(struct itimerspec){.it_value.tv_sec = 1}, NULL) != 0 ||
        sd_event_add_io(upkeep->daemon->loop, &upkeep->clock_steps, fd, EPOLLIN, on_clock_step,
                        upkeep->daemon) < 0)
        log_line(LOG_WARNING, "cannot watch for the clock being set: %s", g_strerror(errno));
    else
        sd_event_source_set_io_fd_own(upkeep->clock_steps, true);
}

static void on_file_changed(void *data)
{
    struct daemon *daemon = data;
    follow_local_time(daemon, daemon->options->role == ROLE_PREVIEW ? WISH_RETRY : WISH_TEXTS);
}

struct upkeep *upkeep_create(struct daemon *daemon)
{
    struct upkeep *upkeep = g_new(struct upkeep, 1);
    *upkeep =
        (struct upkeep){daemon, .watcher = watcher_create(daemon->loop, on_file_changed, daemon),
                        .searches_while_settling = SEARCHES_WHILE_SETTLING};
    timer_init(&upkeep->search, daemon->loop, search, upkeep);
    timer_init(&upkeep->retry, daemon->loop, retry, upkeep);
    timer_init(&upkeep->tick, daemon->loop, tick, upkeep);
    watch_clock(upkeep);
    if (!daemon->options->backend)
        watch_cards(upkeep);
    return upkeep;
}

void upkeep_destroy(struct upkeep *upkeep)
{
    sd_device_monitor_unref(upkeep->card_events);
    sd_event_source_disable_unref(upkeep->clock_steps);
    watcher_destroy(upkeep->watcher);
    timer_finish(&upkeep->search);
    timer_finish(&upkeep->retry);
    timer_finish(&upkeep->tick);
    g_free(upkeep);
}

// Most changes come with an event. Another program letting go of the card does not.
void upkeep_plan_search(struct upkeep *upkeep)
{
    const struct daemon *daemon = upkeep->daemon;
    bool showing = false, missing = false, silent = false, settling = false;
    for (guint i = 0; i < daemon->output_config.count; i++) {
        const struct output_config_entry *entry = &daemon->output_config.entries[i];
        showing |= entry->output != NULL;
        missing |= !entry->output;
        silent |= !entry->output && !entry->only_unplugged;
        settling |= entry->provisional;
    }
    bool wanted =
        silent || (missing && !showing) || (settling && upkeep->searches_while_settling-- > 0);
    timer_set_within(&upkeep->search,
                     wanted && !seat_is_away(daemon->seat) ? SEARCH_INTERVAL_NS : TIME_NEVER);
}

static void plan_retry(struct upkeep *upkeep, const struct load *load)
{
    if (upkeep->daemon->output_config.origin == FROM_FILE) {
        upkeep->retry_interval_ns = 0;
        timer_stop(&upkeep->retry);
    } else if (load->reread || upkeep->retry_interval_ns == 0) {
        upkeep->retry_interval_ns =
            CLAMP(2 * upkeep->retry_interval_ns, NS_PER_SECOND, MAX_RETRY_INTERVAL_NS);
        timer_set_after(&upkeep->retry, upkeep->retry_interval_ns);
    }
}

static void plan_tick(struct upkeep *upkeep, const struct load *load)
{
    const struct daemon *daemon = upkeep->daemon;
    int64_t period_ns = TIME_NEVER, shown_ns = load->options.unix_ns;
    for (guint i = 0; i < daemon->output_config.count; i++)
        if (daemon_player(daemon, i)->state != PLAYER_DARK)
            period_ns = MIN(period_ns, daemon->output_config.entries[i].playlist->clock_period_ns);
    int64_t since_ns = realtime_ns() + daemon->options->date_shift_ns - shown_ns;
    timer_set_within(&upkeep->tick,
                     period_ns == TIME_NEVER
                         ? TIME_NEVER
                         : period_ns - floor_modulo(shown_ns, period_ns) - MAX(since_ns, 0));
}

static void add_any_file(void *paths, G_GNUC_UNUSED struct place place, const char *path)
{
    g_strv_builder_add(paths, path);
}

static void add_text_file(void *paths, struct place place, const char *path)
{
    if (g_str_equal(place.key, "text_file"))
        g_strv_builder_add(paths, path);
}

static void plan_watches(struct upkeep *upkeep, const struct load *load)
{
    const struct daemon *daemon = upkeep->daemon;
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    if (daemon->options->role != ROLE_PREVIEW) {
        g_strv_builder_add(paths, "/etc/localtime");
        config_visit_files(daemon->output_config.config, add_text_file, paths);
    } else if (load->reread) {
        g_strv_builder_add(paths, load->path);
        config_visit_files(load->read ? load->read : daemon->output_config.config, add_any_file,
                           paths);
    } else {
        return;
    }
    watcher_set(upkeep->watcher, g_strv_builder_end(paths));
}

void upkeep_plan(struct upkeep *upkeep, const struct load *load)
{
    upkeep_plan_search(upkeep);
    plan_retry(upkeep, load);
    plan_tick(upkeep, load);
    plan_watches(upkeep, load);
}
