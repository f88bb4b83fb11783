#include "service/daemon.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <systemd/sd-daemon.h>

#include "base/log.h"
#include "base/worker.h"
#include "input/console.h"
#include "service/fd_store.h"
#include "service/refresh.h"

#define FEEDINGS_PER_WATCHDOG_PERIOD 3
// The unit's RestartKillSignal.
#define RESTART_SIGNAL SIGUSR1

static struct status describe(void *data)
{
    static const char *const origins[] = {
        [FROM_NOWHERE] = "file",
        [FROM_FILE] = "file",
        [FROM_LAST_GOOD] = "last-good",
        [FROM_ERROR_SCREEN] = "card",
    };
    const struct daemon *daemon = data;
    const struct reload_status *reload = reload_status(daemon->reload);
    return (struct status){
        .file = daemon->options->config_path,
        .kernels = daemon->options->kernels->name,
        .showing = origins[reload->origin],
        .sha256 = reload->sha256,
        .error = reload->error,
        .rejections = reload->problems,
        .uptime_ns = monotonic_ns() - daemon->started_ns,
        .reloads = reload->reloads,
        .players = daemon->players,
    };
}

static void notify_systemd(struct daemon *daemon, bool ready)
{
    struct status status = describe(daemon);
    g_autofree char *before = daemon->summary;
    daemon->summary = status_summary(&status);
    if (ready || g_strcmp0(before, daemon->summary) != 0)
        sd_notifyf(false, "%sSTATUS=%s", ready ? "READY=1\n" : "", daemon->summary);
}

// From reload to the others.

static void prepare(void *data, struct config *config, struct report *report)
{
    struct daemon *daemon = data;
    daemon->preparing.config = config;
    daemon->preparing.report = report;
    refresh_expect(daemon->refresh, config);
}

static bool commit(void *data, const GPtrArray *playlists)
{
    return displays_commit(((struct daemon *)data)->displays, playlists);
}

static void discard(void *data)
{
    displays_discard(((struct daemon *)data)->displays);
}

static bool is_outdated(void *data, const GPtrArray *playlists)
{
    return refresh_has_newer_files(((struct daemon *)data)->refresh, playlists);
}

static void on_loaded(void *data, bool requested)
{
    struct daemon *daemon = data;
    if (reload_status(daemon->reload)->origin == FROM_NOWHERE) {
        sd_event_exit(daemon->loop, EXIT_FAILURE);
        return;
    }
    refresh_expect(daemon->refresh, nullptr);
    notify_systemd(daemon, requested);
}

// From the displays to the others.

static void on_prepared(void *data, GArray *targets)
{
    struct daemon *daemon = data;
    reload_build(daemon->reload, targets, players_list_playlists(daemon->players));
}

static void on_panels_changed(void *data)
{
    reload_rebuild(((struct daemon *)data)->reload);
}

static void on_displays_changed(void *data)
{
    struct daemon *daemon = data;
    refresh_update(daemon->refresh);
    notify_systemd(daemon, false);
}

// From refresh to the others.

static void on_watching(void *data)
{
    struct daemon *daemon = data;
    displays_prepare(daemon->displays, daemon->preparing.config, daemon->preparing.report);
}

static void on_layers_changed(void *data)
{
    notify_systemd(data, false);
}

// From outside.

static void reload_for(void *data, struct client *client)
{
    reload_request(((struct daemon *)data)->reload, commands_answer_reload, client);
}

static int on_signal([[maybe_unused]] sd_event_source *source,
                     const struct signalfd_siginfo *signal, void *data)
{
    struct daemon *daemon = data;
    if (signal->ssi_signo == SIGHUP)
        reload_request(daemon->reload, nullptr, nullptr);
    else if (signal->ssi_signo == RESTART_SIGNAL)
        _Exit(EXIT_SUCCESS); // as after a crash, the picture stays up for the next process
    else if (signal->ssi_signo == CONSOLE_LEAVE_SIGNAL)
        displays_leave_console(daemon->displays);
    else if (signal->ssi_signo == CONSOLE_RETURN_SIGNAL)
        displays_return_to_console(daemon->displays);
    else
        sd_event_exit(daemon->loop, EXIT_SUCCESS);
    return 0;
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
    // Each file of the first load has a deadline, and starting over would only repeat them.
    if (reload_status(daemon->reload)->origin == FROM_NOWHERE)
        sd_notifyf(false, "EXTEND_TIMEOUT_USEC=%" PRIu64, period_us);
    timer_set_after(&daemon->watchdog,
                    (int64_t)period_us * NS_PER_US / FEEDINGS_PER_WATCHDOG_PERIOD);
}

static bool start_loop(struct daemon *daemon, GError **error)
{
    const int signals[] = {
        SIGHUP,
        SIGINT,
        SIGTERM,
        RESTART_SIGNAL,
        (int)CONSOLE_LEAVE_SIGNAL,
        (int)CONSOLE_RETURN_SIGNAL,
    };
    sigset_t mask;
    sigemptyset(&mask);
    signal(SIGPIPE, SIG_IGN);
    int result = sd_event_new(&daemon->loop);
    for (size_t i = 0; result >= 0 && i < G_N_ELEMENTS(signals); i++) {
        sigaddset(&mask, signals[i]);
        pthread_sigmask(SIG_BLOCK, &mask, nullptr);
        result = sd_event_add_signal(daemon->loop, nullptr, signals[i], on_signal, daemon);
    }
    if (result < 0)
        return fail(error, "cannot set up the event loop: %s", g_strerror(-result));
    return workers_init(daemon->loop, error);
}

static void create_owners(struct daemon *daemon)
{
    const struct daemon_options *options = daemon->options;
    daemon->displays = displays_create(&(struct displays_host){
        .loop = daemon->loop,
        .backend = options->backend,
        .kernels = options->kernels,
        .is_service = options->role == ROLE_SERVICE,
        .first_power = options->first_power,
        .date_shift_ns = options->date_shift_ns,
        .on_prepared = on_prepared,
        .on_panels_changed = on_panels_changed,
        .on_changed = on_displays_changed,
        .data = daemon,
    });
    daemon->players = displays_players(daemon->displays);
    daemon->reload = reload_create(&(struct reload_host){
        .loop = daemon->loop,
        .path = options->config_path,
        .role = options->role,
        .date_shift_ns = options->date_shift_ns,
        .prepare = prepare,
        .commit = commit,
        .discard = discard,
        .is_outdated = is_outdated,
        .on_loaded = on_loaded,
        .data = daemon,
    });
    daemon->refresh = refresh_create(&(struct refresh_host){
        .loop = daemon->loop,
        .players = daemon->players,
        .date_shift_ns = options->date_shift_ns,
        .on_watching = on_watching,
        .on_changed = on_layers_changed,
        .data = daemon,
    });
}

void daemon_init(struct daemon *daemon, const struct daemon_options *options)
{
    *daemon = (struct daemon){
        .options = options,
        .started_ns = monotonic_ns(),
        .commands = {.describe = describe, .reload = reload_for, .data = daemon},
    };
    g_autoptr(GError) error = nullptr;
    fd_store_close_inherited();
    if (start_loop(daemon, &error) && options->socket_path)
        daemon->server = server_create(daemon->loop, options->socket_path, commands_handle,
                                       &daemon->commands, &error);
    if (error) {
        log_message(LOG_ERR, "%s: %s", g_get_prgname(), error->message);
        exit(EXIT_FAILURE);
    }
    timer_init(&daemon->watchdog, daemon->loop, feed_watchdog, daemon);
    create_owners(daemon);
}

void daemon_finish(struct daemon *daemon)
{
    refresh_destroy(daemon->refresh);
    reload_destroy(daemon->reload);
    displays_destroy(daemon->displays);
    server_destroy(daemon->server);
    workers_finish();
    timer_finish(&daemon->watchdog);
    sd_event_unref(daemon->loop);
    g_free(daemon->summary);
}

int daemon_run(struct daemon *daemon)
{
    feed_watchdog(daemon);
    reload_request(daemon->reload, nullptr, nullptr);
    int status = sd_event_loop(daemon->loop) == EXIT_SUCCESS ? EXIT_SUCCESS : EXIT_FAILURE;
    sd_notify(false, "STOPPING=1");
    // A load is not worth waiting for. Its decoders die with this process.
    if (workers_are_busy()) {
        server_destroy(daemon->server);
        displays_give_back_console(daemon->displays);
        _Exit(status);
    }
    daemon_finish(daemon);
    return status;
}
