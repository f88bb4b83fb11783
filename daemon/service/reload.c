// A load goes: read (worker), prepare (host), build (worker), commit (host), clean up (worker). A
// candidate that fails sends it back to the reading, with the next.
#include "service/reload.h"

#include <malloc.h>
#include <systemd/sd-daemon.h>

#include "base/detached.h"
#include "base/log.h"
#include "base/timer.h"
#include "base/worker.h"
#include "service/load.h"
#include "service/watcher.h"

#define MIN_RETRY_INTERVAL_NS NS_PER_SECOND
#define MAX_RETRY_INTERVAL_NS (30 * NS_PER_SECOND)

// Each does all that those before it do, so of several that are waiting the last one serves.
enum cause {
    CAUSE_NONE,
    CAUSE_REBUILD, // for new panels
    CAUSE_RETRY,   // the file is read, quietly
    CAUSE_REQUEST, // somebody has asked for that
};

struct listener {
    void (*on_verdict)(void *data, const char *error, const char *warnings);
    void *data;
};

struct reload {
    struct reload_host host;
    struct config *config; // that shows; null at first
    struct reload_status status;
    char *error, *warnings; // as they were last told

    enum cause cause, next_cause; // of the load under way, and of the one that waits for it
    GArray *listeners, *next_listeners;
    struct load load;
    bool rebuilt; // once is enough, or a file that keeps being saved could hold the load up
    GError *saving_error;

    struct timer retry;
    int64_t retry_interval_ns; // 0 while the file is what shows
    GArray *obstacles;         // as the last load found them, while a fallback shows; or null
    bool panels_changed;       // since they were found
    int obstacles_day;         // on which they were; on another, a scene may have expired

    // The preview's is for all the files, and any other's for the obstacles.
    struct watcher *watcher;
    bool awaits_watcher; // the load does, to read no file before it is watched
};

static void begin_load_if_wanted(struct reload *reload);

static void want_load(struct reload *reload, enum cause cause)
{
    reload->next_cause = MAX(reload->next_cause, cause);
    begin_load_if_wanted(reload);
}

// Writing to a disk, or unmapping a large scene, can take longer than a frame.
static void clean_up(void *data)
{
    struct reload *reload = data;
    struct load *load = &reload->load;
    if (load->file && !load->error && load->role == ROLE_SERVICE)
        fallback_save_last_good(load->file, &reload->saving_error);
    load_finish(load);
    malloc_trim(0);
}

static void on_cleaned_up(void *data)
{
    struct reload *reload = data;
    if (reload->saving_error)
        log_event(LOG_WARNING, "cannot keep a copy of the file: %s", reload->saving_error->message);
    g_clear_error(&reload->saving_error);
    reload->cause = CAUSE_NONE;
    begin_load_if_wanted(reload);
}

// Returns whether the text differs from the last.
static bool remember(char **last, const char *text)
{
    bool differs = g_strcmp0(*last, text) != 0;
    g_free(*last);
    *last = g_strdup(text);
    return differs;
}

static const char *describe_outcome(const struct reload *reload)
{
    if (!reload->load.error)
        return "is loaded";
    if (reload->config == reload->load.showing)
        return "was rejected; the picture stays as it is";
    if (reload->status.origin == FROM_FILE)
        return "is shown without its broken layers";
    if (reload->status.origin == FROM_ERROR_SCREEN)
        return "does not load; the screen says why";
    return "does not load; the last file that did is shown";
}

// What somebody asked for is always answered. What goes on by itself is told when it changes.
static void tell(const struct reload *reload, bool is_new, int priority, const char *text)
{
    if (text && reload->cause == CAUSE_REQUEST)
        log_message(priority, "%s", text);
    else if (text && is_new)
        log_event(priority, "%s", text);
}

static void take_verdict(struct reload *reload)
{
    const struct load *load = &reload->load;
    // A rebuild that works says nothing of the file.
    if (load->is_futile || (reload->cause == CAUSE_REBUILD && !load->error))
        return;
    tell(reload, remember(&reload->warnings, load->warnings), LOG_WARNING, load->warnings);
    bool is_new = remember(&reload->error, load->error);
    // Its broken layers speak for themselves, for as long as they are broken.
    bool is_rejected = load->error && load->candidate != CANDIDATE_PARTIAL_FILE;
    reload->status.error = is_rejected ? reload->error : nullptr;
    g_clear_pointer(&reload->status.problems, g_ptr_array_unref);
    reload->status.problems = is_rejected ? g_ptr_array_ref(load->problems) : nullptr;
    tell(reload, is_new, LOG_ERR, load->error);
    if (load->showing || (load->error && reload->config)) {
        g_autofree char *outcome = g_strjoin(" ", load->path, describe_outcome(reload), nullptr);
        tell(reload, is_new, LOG_INFO, outcome);
    }
    if (reload->cause == CAUSE_REQUEST && load->showing && !load->error)
        reload->status.reloads++;
}

static void take_obstacles(struct reload *reload)
{
    const struct load *load = &reload->load;
    if (load->is_futile)
        return;
    g_clear_pointer(&reload->obstacles, g_array_unref);
    if (reload->status.origin != FROM_FILE && reload->cause != CAUSE_REBUILD && load->obstacles)
        reload->obstacles = g_array_ref(load->obstacles);
    if (load->role == ROLE_PREVIEW)
        return;
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (guint i = 0; reload->obstacles && i < reload->obstacles->len; i++)
        g_ptr_array_add(paths, g_array_index(reload->obstacles, struct file_version, i).path);
    watcher_set(reload->watcher, paths);
}

static void plan_retry(struct reload *reload)
{
    if (reload->status.origin == FROM_FILE) {
        reload->retry_interval_ns = 0;
        timer_stop(&reload->retry);
    } else if (reload->cause != CAUSE_REBUILD || reload->retry_interval_ns == 0) {
        reload->retry_interval_ns =
            CLAMP(2 * reload->retry_interval_ns, MIN_RETRY_INTERVAL_NS, MAX_RETRY_INTERVAL_NS);
        timer_set_within(&reload->retry, reload->retry_interval_ns);
    }
}

static void end_load(struct reload *reload)
{
    const struct load *load = &reload->load;
    take_verdict(reload);
    take_obstacles(reload);
    plan_retry(reload);
    reload->host.on_loaded(reload->host.data, reload->cause == CAUSE_REQUEST);
    for (guint i = 0; i < reload->listeners->len; i++) {
        const struct listener *listener = &g_array_index(reload->listeners, struct listener, i);
        listener->on_verdict(listener->data, load->error, load->warnings);
    }
    g_array_set_size(reload->listeners, 0);
    workers_lower_priority();
    worker_run(clean_up, on_cleaned_up, reload);
}

static void read_candidate(void *data)
{
    load_read(&((struct reload *)data)->load);
}

static void on_read(void *data);

static void try_candidate(struct reload *reload, enum candidate candidate)
{
    reload->load.candidate = candidate;
    if (candidate == CANDIDATE_NONE)
        end_load(reload);
    else
        worker_run(read_candidate, on_read, reload);
}

static void reject_candidate(struct reload *reload)
{
    struct load *load = &reload->load;
    // What is wrong with a fallback would only distract from what is wrong with the file.
    if (!load->error) {
        load->error = report_text(load->report);
        load->problems = g_ptr_array_ref(report_problems(load->report));
    }
    g_assert(load->error);
    log_debug("%s: cannot show %s", load->path, fallback_name(load->candidate));
    try_candidate(reload, fallback_next(load->candidate, load->role, reload->status.origin));
}

static void accept_candidate(struct reload *reload)
{
    struct load *load = &reload->load;
    log_debug("%s: showing %s", load->path, fallback_name(load->candidate));
    config_unref(reload->config);
    reload->config = config_ref(load->config);
    reload->status.origin = fallback_origin(load->candidate, reload->status.origin);
    reload->status.sha256 =
        reload->status.origin == FROM_ERROR_SCREEN ? nullptr : load->config->sha256;
    // A rebuild for a new panel may have broken some layers.
    if (load->candidate == CANDIDATE_SHOWING && report_error_count(load->report) > 0) {
        g_autofree char *problems = report_text(load->report);
        log_event(LOG_WARNING, "%s", problems);
    }
    if (load->candidate == CANDIDATE_FILE)
        load->warnings = report_text(load->report);
    end_load(reload);
}

static void add_path(void *paths, [[maybe_unused]] struct place place, const char *path)
{
    g_ptr_array_add(paths, (gpointer)path);
}

static void watch_all_files(struct reload *reload)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_ptr_array_add(paths, (gpointer)reload->host.path);
    if (reload->load.file)
        config_visit_files(reload->load.file, add_path, paths);
    watcher_set(reload->watcher, paths);
}

static void prepare(struct reload *reload)
{
    reload->host.prepare(reload->host.data, reload->load.config, reload->load.report);
}

static void go_on_with_candidate(struct reload *reload)
{
    if (reload->load.config)
        prepare(reload);
    else
        reject_candidate(reload);
}

static void on_read(void *data)
{
    struct reload *reload = data;
    bool watches = reload->host.role == ROLE_PREVIEW && reload->load.candidate == CANDIDATE_FILE;
    if (reload->load.is_futile) {
        log_debug("%s: nothing in its way has changed", reload->load.path);
        end_load(reload);
        return;
    }
    if (watches)
        watch_all_files(reload);
    reload->awaits_watcher = watches && !watcher_is_ready(reload->watcher);
    if (!reload->awaits_watcher)
        go_on_with_candidate(reload);
}

static void build(void *data)
{
    load_build(&((struct reload *)data)->load);
}

static void on_built(void *data)
{
    struct reload *reload = data;
    const struct reload_host *host = &reload->host;
    if (!reload->load.playlists) {
        host->discard(host->data);
        reject_candidate(reload);
    } else if (!reload->rebuilt && host->is_outdated(host->data, reload->load.playlists)) {
        // Its text would go back to older words for a while. This time the rest is in the cache.
        reload->rebuilt = true;
        host->discard(host->data);
        try_candidate(reload, reload->load.candidate);
    } else if (host->commit(host->data, reload->load.playlists)) {
        accept_candidate(reload);
    } else {
        prepare(reload);
    }
}

void reload_build(struct reload *reload, GArray *targets, GPtrArray *playing)
{
    struct load *load = &reload->load;
    g_assert(reload->cause != CAUSE_NONE && load->config);
    g_clear_pointer(&load->targets, g_array_unref);
    load->targets = targets;
    // Those of an earlier try that came too late. What is playing is newer, and goes last.
    if (load->playlists)
        g_ptr_array_extend_and_steal(load->reusable, g_steal_pointer(&load->playlists));
    g_ptr_array_extend_and_steal(load->reusable, playing);
    worker_run(build, on_built, reload);
}

static void begin_load_if_wanted(struct reload *reload)
{
    const struct reload_host *host = &reload->host;
    if (reload->cause != CAUSE_NONE || reload->next_cause == CAUSE_NONE)
        return;
    reload->cause = reload->next_cause;
    reload->next_cause = CAUSE_NONE;
    g_array_append_vals(reload->listeners, reload->next_listeners->data,
                        reload->next_listeners->len);
    g_array_set_size(reload->next_listeners, 0);

    reload->rebuilt = false;
    bool is_reload = reload->cause == CAUSE_REQUEST && reload->config;
    reload->load = (struct load){
        .path = host->path,
        .role = host->role,
        .date_shift_ns = host->date_shift_ns,
        .is_retry = reload->cause == CAUSE_RETRY && host->role != ROLE_PREVIEW,
        .showing = config_ref(reload->config),
        .reusable = g_ptr_array_new_with_free_func(playlist_unref),
    };
    struct tm local = local_time_at(realtime_ns() + host->date_shift_ns);
    int day = local.tm_year * 366 + local.tm_yday;
    bool obstacles_hold =
        reload->obstacles && !reload->panels_changed && day == reload->obstacles_day;
    if (reload->load.is_retry && obstacles_hold)
        reload->load.old_obstacles = g_array_ref(reload->obstacles);
    reload->panels_changed = false;
    reload->obstacles_day = day;
    if (is_reload)
        sd_notifyf(false, "RELOADING=1\nMONOTONIC_USEC=%" G_GINT64_FORMAT,
                   monotonic_ns() / NS_PER_US);
    try_candidate(reload, reload->cause == CAUSE_REBUILD ? CANDIDATE_SHOWING : CANDIDATE_FILE);
}

void reload_request(struct reload *reload,
                    void (*on_verdict)(void *data, const char *error, const char *warnings),
                    void *data)
{
    struct listener listener = {.on_verdict = on_verdict, .data = data};
    if (on_verdict)
        g_array_append_val(reload->next_listeners, listener);
    detached_forget_stuck_paths();
    want_load(reload, CAUSE_REQUEST);
}

void reload_rebuild(struct reload *reload)
{
    reload->panels_changed = true;
    want_load(reload, CAUSE_REBUILD);
}

static void retry(void *data)
{
    want_load(data, CAUSE_RETRY);
}

struct search {
    const struct config *config;
    const GPtrArray *paths;
    bool found;
};

static void find_unfollowed(void *data, struct place place, const char *path)
{
    struct search *search = data;
    const struct layer_config *layer =
        place.layer ? sections_find(search->config->layers, place.layer) : nullptr;
    if (!layer || !layer_config_follows_files(layer))
        search->found |= g_ptr_array_find_with_equal_func((GPtrArray *)search->paths, path,
                                                          g_str_equal, nullptr);
}

// A layer that follows its file by itself needs no reload, which would read all the others too.
static void on_files_changed(void *data, const GPtrArray *paths)
{
    struct reload *reload = data;
    struct search search = {.config = reload->config, .paths = paths};
    if (reload->status.origin == FROM_FILE) {
        find_unfollowed(&search, (struct place){}, reload->host.path);
        config_visit_files(reload->config, find_unfollowed, &search);
    }
    if (reload->status.origin != FROM_FILE || search.found)
        retry(reload);
}

static void on_watcher_ready(void *data)
{
    struct reload *reload = data;
    if (reload->awaits_watcher) {
        reload->awaits_watcher = false;
        go_on_with_candidate(reload);
    } else if (reload->obstacles && reload->host.role != ROLE_PREVIEW) {
        retry(reload); // one may have changed before it was watched
    }
}

struct reload *reload_create(const struct reload_host *host)
{
    struct reload *reload = g_new(struct reload, 1);
    *reload = (struct reload){
        .host = *host,
        .listeners = g_array_new(FALSE, FALSE, sizeof(struct listener)),
        .next_listeners = g_array_new(FALSE, FALSE, sizeof(struct listener)),
    };
    timer_init(&reload->retry, host->loop, retry, reload);
    reload->watcher = watcher_create(&(struct watcher_host){
        .loop = host->loop,
        .on_change = on_files_changed,
        .on_ready = on_watcher_ready,
        .data = reload,
    });
    if (host->role == ROLE_PREVIEW)
        watch_all_files(reload);
    return reload;
}

void reload_destroy(struct reload *reload)
{
    g_assert(reload->cause == CAUSE_NONE);
    watcher_destroy(reload->watcher);
    timer_finish(&reload->retry);
    g_array_unref(reload->listeners);
    g_array_unref(reload->next_listeners);
    config_unref(reload->config);
    g_clear_pointer(&reload->obstacles, g_array_unref);
    g_clear_pointer(&reload->status.problems, g_ptr_array_unref);
    g_free(reload->error);
    g_free(reload->warnings);
    g_free(reload);
}

const struct reload_status *reload_status(const struct reload *reload)
{
    return &reload->status;
}
