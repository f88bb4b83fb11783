#include "service/daemon.h"

#include <signal.h>
#include <stdlib.h>
#include <systemd/sd-daemon.h>

#include "base/log.h"
#include "base/worker.h"
#include "ipc/commands.h"
#include "service/fd_store.h"
#include "service/loader.h"
#include "service/seat.h"
#include "service/upkeep.h"

#define FEEDINGS_PER_WATCHDOG_PERIOD 3
// The unit's RestartKillSignal.
#define RESTART_SIGNAL SIGUSR1

static void on_output_lost(void *data, const char *name)
{
    struct daemon *daemon = data;
    struct output_config_entry *entry = output_config_find(&daemon->output_config, name);
    g_clear_pointer(&entry->output, output_unref);
    g_free(entry->remark);
    entry->remark = g_strdup("the card would not set the mode");
    entry->only_unplugged = false;
    entry->refusals++;
    upkeep_plan_search(daemon->upkeep);
}

static void on_clocks_stale(void *data)
{
    loader_wish(((struct daemon *)data)->loader, WISH_CLOCKS);
}

static void feed_watchdog(void *data)
{
    struct daemon *daemon = data;
    uint64_t period_us;
    if (sd_watchdog_enabled(false, &period_us) <= 0)
        return;
    bool healthy = true;
    for (guint i = 0; i < daemon->players->len; i++)
        healthy &= player_is_healthy(daemon_player(daemon, i));
    if (healthy)
        sd_notify(false, "WATCHDOG=1");
    timer_set_after(&daemon->watchdog,
                    (int64_t)period_us * NS_PER_US / FEEDINGS_PER_WATCHDOG_PERIOD);
}

static int on_signal(G_GNUC_UNUSED sd_event_source *source, const struct signalfd_siginfo *signal,
                     void *data)
{
    struct daemon *daemon = data;
    if (signal->ssi_signo == SIGHUP)
        loader_wish(daemon->loader, WISH_RELOAD);
    else if (signal->ssi_signo == RESTART_SIGNAL)
        _Exit(EXIT_SUCCESS); // as after a crash, the picture stays up for the next process
    else if (signal->ssi_signo == CONSOLE_LEAVE_SIGNAL)
        seat_leave(daemon->seat);
    else if (signal->ssi_signo == CONSOLE_RETURN_SIGNAL)
        seat_return(daemon->seat);
    else
        sd_event_exit(daemon->loop, EXIT_SUCCESS);
    return 0;
}

static bool start_loop(struct daemon *daemon, GError **error)
{
    const int signals[] = {SIGHUP,
                           SIGINT,
                           SIGTERM,
                           RESTART_SIGNAL,
                           (int)CONSOLE_LEAVE_SIGNAL,
                           (int)CONSOLE_RETURN_SIGNAL};
    sigset_t mask;
    sigemptyset(&mask);
    signal(SIGPIPE, SIG_IGN);
    int result = sd_event_new(&daemon->loop);
    for (size_t i = 0; result >= 0 && i < G_N_ELEMENTS(signals); i++) {
        sigaddset(&mask, signals[i]);
        pthread_sigmask(SIG_BLOCK, &mask, NULL);
        result = sd_event_add_signal(daemon->loop, NULL, signals[i], on_signal, daemon);
    }
    return result >= 0 || fail(error, "cannot set up the event loop: %s", g_strerror(-result));
}

void daemon_init(struct daemon *daemon, const struct daemon_options *options)
{
    *daemon = (struct daemon){options, .players = g_ptr_array_new_with_free_func(player_destroy)};
    g_autoptr(GError) error = NULL;
    fd_store_close_inherited();
    if (start_loop(daemon, &error) && options->socket_path)
        daemon->server =
            server_create(daemon->loop, options->socket_path, commands_handle, daemon, &error);
    if (error) {
        log_line(LOG_ERR, "%s: %s", g_get_prgname(), error->message);
        exit(EXIT_FAILURE);
    }
    daemon->host =
        (struct player_host){daemon->loop,   options->date_shift_ns, options->first_power,
                             on_output_lost, on_clocks_stale,        daemon};
    timer_init(&daemon->watchdog, daemon->loop, feed_watchdog, daemon);
    daemon->loader = loader_create(daemon);
    daemon->upkeep = upkeep_create(daemon);
    daemon->seat = seat_create(daemon);
}

int daemon_run(struct daemon *daemon)
{
    feed_watchdog(daemon);
    loader_wish(daemon->loader, WISH_RELOAD);
    int status = sd_event_loop(daemon->loop) == EXIT_SUCCESS ? EXIT_SUCCESS : EXIT_FAILURE;
    sd_notify(false, "STOPPING=1");
    server_destroy(daemon->server);
    // A decoder cannot be interrupted, and is not worth waiting for.
    if (worker_any_busy()) {
        seat_destroy(daemon->seat);
        _Exit(status);
    }
    g_ptr_array_unref(daemon->players);
    loader_destroy(daemon->loader);
    output_config_finish(&daemon->output_config);
    seat_destroy(daemon->seat);
    upkeep_destroy(daemon->upkeep);
    timer_finish(&daemon->watchdog);
    sd_event_unref(daemon->loop);
    g_free(daemon->error);
    return status;
}
