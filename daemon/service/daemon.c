#include "service/daemon.h"

#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <systemd/sd-daemon.h>

#include "output/cards.h"
#include "service/commands.h"
#include "service/log.h"
#include "service/status.h"
#include "service/worker.h"

#define SEARCH_INTERVAL_NS NS_PER_SECOND
#define SEARCHES_WHILE_SETTLING 20
#define FEEDINGS_PER_WATCHDOG_PERIOD 3

static void start_load(struct daemon *daemon);

static void search_again(void *data)
{
    struct daemon *daemon = data;
    daemon->wants_search = true;
    start_load(daemon);
}

// Most changes come with an event. Another program letting go of the card does not.
static void plan_next_search(struct daemon *daemon)
{
    bool showing = false, missing = false, silent = false, settling = false;
    for (guint i = 0; i < daemon->lineup.count; i++) {
        const struct lineup_entry *entry = &daemon->lineup.entries[i];
        showing |= entry->output != NULL;
        missing |= !entry->output;
        silent |= !entry->output && !entry->only_unplugged;
        settling |= entry->provisional;
    }
    if (silent || (missing && !showing) || (settling && daemon->searches_while_settling-- > 0))
        timer_set_after(&daemon->next_search, SEARCH_INTERVAL_NS);
    else
        timer_stop(&daemon->next_search);
}

static void on_output_lost(void *data, struct player *player)
{
    struct daemon *daemon = data;
    struct lineup_entry *entry = lineup_find(&daemon->lineup, player->name);
    g_clear_pointer(&entry->output, output_unref);
    g_free(entry->remark);
    entry->remark = g_strdup("the card would not set the mode");
    entry->only_unplugged = false;
    entry->modes_to_skip++;
    plan_next_search(daemon);
}

static struct player *take_player(struct daemon *daemon, GPtrArray *players, const char *name)
{
    for (guint i = 0; i < players->len; i++)
        if (g_strcmp0(((struct player *)players->pdata[i])->name, name) == 0)
            return g_ptr_array_steal_index(players, i);
    return player_create(daemon->loop, name, on_output_lost, daemon);
}

// The lineup that was playing ends up in the load, to be freed with it.
static void commit_lineup(struct daemon *daemon)
{
    struct lineup old = daemon->lineup;
    daemon->lineup = daemon->load.after;
    daemon->load.after = old;
    g_autoptr(GPtrArray) old_players = daemon->players;
    daemon->players = g_ptr_array_new_with_free_func(player_destroy);
    bool changed = old.count != daemon->lineup.count;
    for (guint i = 0; i < daemon->lineup.count; i++) {
        const struct lineup_entry *entry = &daemon->lineup.entries[i];
        const char *name = entry->display->section.name;
        struct player *player = take_player(daemon, old_players, name);
        g_ptr_array_add(daemon->players, player);
        changed |= entry->output != player->output;
        status_log_change(lineup_find(&old, name), entry);
        player_set(player, entry->output, entry->scene);
    }
    if (changed && daemon->lineup.cards)
        cards_darken_unused(daemon->lineup.cards);
}

static void take_verdict(struct daemon *daemon)
{
    const struct load *load = &daemon->load;
    if (load->warnings)
        log_line(LOG_WARNING, "%s", load->warnings);
    if (load->error)
        log_line(LOG_ERR, "%s", load->error);
    if (load->reread && daemon->ready)
        log_line(LOG_INFO,
                 load->error ? "%s was rejected; the picture stays as it is" : "reloaded %s",
                 load->path);
    daemon->reloads += load->reread && daemon->ready && !load->error;
    if (load->reread || load->error) {
        g_free(daemon->error);
        daemon->error = g_strdup(load->error);
    }
}

static void answer_clients(struct daemon *daemon)
{
    for (guint i = 0; i < daemon->awaiting_this_load->len; i++) {
        json_object *reply = json_object_new_object();
        protocol_add_string(reply, daemon->load.error ? "failure" : "warnings",
                            daemon->load.error ? daemon->load.error : daemon->load.warnings);
        client_reply(daemon->awaiting_this_load->pdata[i], reply, NULL);
    }
    g_ptr_array_set_size(daemon->awaiting_this_load, 0);
}

// Unmapping a large scene can take longer than a frame.
static void free_load(void *data)
{
    load_finish(&((struct daemon *)data)->load);
    malloc_trim(0);
}

static void on_load_freed(void *data)
{
    struct daemon *daemon = data;
    daemon->loading = false;
    start_load(daemon);
}

static void on_loaded(void *data)
{
    struct daemon *daemon = data;
    take_verdict(daemon);
    if (daemon->load.after.config)
        commit_lineup(daemon);
    if (!daemon->lineup.config) {
        sd_event_exit(daemon->loop, EXIT_FAILURE);
        return;
    }
    lineup_release_outputs(&daemon->load.before);
    lineup_release_outputs(&daemon->load.after);
    g_autofree char *summary = status_summary(daemon);
    sd_notifyf(false, "%sSTATUS=%s", daemon->load.reread ? "READY=1\n" : "", summary);
    daemon->ready = true;
    answer_clients(daemon);
    plan_next_search(daemon);
    worker_run(daemon->loop, free_load, on_load_freed, daemon);
}

static void run_load(void *data)
{
    load_run(&((struct daemon *)data)->load);
}

// Wishes that come in during a load are all served by the next.
static void start_load(struct daemon *daemon)
{
    if (daemon->loading || !(daemon->wants_reread || daemon->wants_search))
        return;
    const struct daemon_options *options = daemon->options;
    daemon->load =
        (struct load){options->config_path, daemon->wants_reread,
                      .options = {options->kernels, options->headless, daemon->wants_search}};
    lineup_copy(&daemon->load.before, &daemon->lineup);
    if (daemon->wants_reread && daemon->ready)
        sd_notifyf(false, "RELOADING=1\nMONOTONIC_USEC=%" G_GINT64_FORMAT, g_get_monotonic_time());
    g_ptr_array_extend(daemon->awaiting_this_load, daemon->awaiting_next_load, NULL, NULL);
    g_ptr_array_set_size(daemon->awaiting_next_load, 0);
    daemon->wants_reread = daemon->wants_search = false;
    daemon->loading = true;
    worker_run(daemon->loop, run_load, on_loaded, daemon);
}

void daemon_reload(struct daemon *daemon, struct client *client)
{
    if (client)
        g_ptr_array_add(daemon->awaiting_next_load, client);
    daemon->wants_reread = true;
    start_load(daemon);
}

static int on_card_event(G_GNUC_UNUSED sd_device_monitor *monitor, G_GNUC_UNUSED sd_device *device,
                         void *data)
{
    struct daemon *daemon = data;
    daemon->searches_while_settling = SEARCHES_WHILE_SETTLING;
    for (guint i = 0; i < daemon->lineup.count; i++)
        daemon->lineup.entries[i].modes_to_skip = 0;
    search_again(daemon);
    return 0;
}

static void watch_cards(struct daemon *daemon)
{
    int result;
    if ((result = sd_device_monitor_new(&daemon->card_events)) < 0 ||
        (result = sd_device_monitor_filter_add_match_subsystem_devtype(daemon->card_events, "drm",
                                                                       NULL)) < 0 ||
        (result = sd_device_monitor_attach_event(daemon->card_events, daemon->loop)) < 0 ||
        (result = sd_device_monitor_start(daemon->card_events, on_card_event, daemon)) < 0)
        log_line(LOG_WARNING, "cannot watch for displays being plugged in: %s",
                 g_strerror(-result));
}

static void feed_watchdog(void *data)
{
    struct daemon *daemon = data;
    uint64_t period_us;
    if (sd_watchdog_enabled(false, &period_us) <= 0)
        return;
    bool healthy = true;
    for (guint i = 0; i < daemon->players->len; i++)
        healthy &= player_is_healthy(daemon->players->pdata[i]);
    if (healthy)
        sd_notify(false, "WATCHDOG=1");
    timer_set_after(&daemon->watchdog, (int64_t)period_us * 1000 / FEEDINGS_PER_WATCHDOG_PERIOD);
}

static int on_signal(sd_event_source *source, const struct signalfd_siginfo *signal, void *data)
{
    if (signal->ssi_signo == SIGHUP)
        daemon_reload(data, NULL);
    else
        sd_event_exit(sd_event_source_get_event(source), EXIT_SUCCESS);
    return 0;
}

static bool daemon_init(struct daemon *daemon, const struct daemon_options *options, GError **error)
{
    *daemon = (struct daemon){
        .options = options,
        .players = g_ptr_array_new_with_free_func(player_destroy),
        .awaiting_this_load = g_ptr_array_new(),
        .awaiting_next_load = g_ptr_array_new(),
        .searches_while_settling = SEARCHES_WHILE_SETTLING,
    };
    // Before any thread starts, so that all of them inherit the mask.
    const int signals[] = {SIGHUP, SIGINT, SIGTERM};
    sigset_t mask;
    sigemptyset(&mask);
    signal(SIGPIPE, SIG_IGN);
    int result = sd_event_new(&daemon->loop);
    for (size_t i = 0; result >= 0 && i < G_N_ELEMENTS(signals); i++) {
        sigaddset(&mask, signals[i]);
        pthread_sigmask(SIG_BLOCK, &mask, NULL);
        result = sd_event_add_signal(daemon->loop, NULL, signals[i], on_signal, daemon);
    }
    if (result < 0)
        return fail(error, "cannot set up the event loop: %s", g_strerror(-result));
    timer_init(&daemon->watchdog, daemon->loop, feed_watchdog, daemon);
    timer_init(&daemon->next_search, daemon->loop, search_again, daemon);
    daemon->control =
        control_create(daemon->loop, options->socket_path, commands_handle, daemon, error);
    return daemon->control != NULL;
}

static void daemon_finish(struct daemon *daemon)
{
    g_ptr_array_unref(daemon->players);
    load_finish(&daemon->load);
    lineup_finish(&daemon->lineup);
    sd_device_monitor_unref(daemon->card_events);
    timer_finish(&daemon->watchdog);
    timer_finish(&daemon->next_search);
    sd_event_unref(daemon->loop);
    g_ptr_array_unref(daemon->awaiting_this_load);
    g_ptr_array_unref(daemon->awaiting_next_load);
    g_free(daemon->error);
}

int daemon_run(const struct daemon_options *options)
{
    struct daemon daemon;
    g_autoptr(GError) error = NULL;
    int status = EXIT_FAILURE;
    if (daemon_init(&daemon, options, &error)) {
        if (!options->headless)
            watch_cards(&daemon);
        feed_watchdog(&daemon);
        daemon_reload(&daemon, NULL);
        status = sd_event_loop(daemon.loop) == EXIT_SUCCESS ? EXIT_SUCCESS : EXIT_FAILURE;
        sd_notify(false, "STOPPING=1");
    } else {
        log_line(LOG_ERR, "parallaxd: %s", error->message);
    }
    control_destroy(daemon.control);
    // A decoder cannot be interrupted, and is not worth waiting for.
    if (worker_any_busy())
        _Exit(status);
    daemon_finish(&daemon);
    return status;
}
