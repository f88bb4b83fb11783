#include "service/loader.h"

#include <malloc.h>
#include <stdlib.h>
#include <systemd/sd-daemon.h>

#include "base/log.h"
#include "base/worker.h"
#include "ipc/status.h"
#include "output/cards.h"
#include "service/fallback.h"
#include "service/fd_store.h"
#include "service/seat.h"
#include "service/upkeep.h"

struct loader {
    struct daemon *daemon;
    struct load load;
    unsigned serving, wishes;                           // of this load, if any, and of the next
    GPtrArray *awaiting_this_load, *awaiting_next_load; // clients
    char *warnings, *summary;                           // as they were last told
    GError *saving_error;
};

// Takes the text, and returns whether it differs from the last.
static bool remember(char **last, char *text)
{
    bool differs = g_strcmp0(*last, text) != 0;
    g_free(*last);
    *last = text;
    return differs;
}

static struct player *take_player(struct daemon *daemon, GPtrArray *players, const char *name)
{
    for (guint i = 0; i < players->len; i++)
        if (g_strcmp0(((struct player *)players->pdata[i])->name, name) == 0)
            return g_ptr_array_steal_index(players, i);
    return player_create(&daemon->host, name);
}

// The output config that was playing ends up in `other`.
static void commit(struct daemon *daemon, struct output_config *other)
{
    struct output_config old = daemon->output_config;
    daemon->output_config = *other;
    *other = old;
    if (output_config_card_count(&daemon->output_config) > 0)
        seat_take(daemon->seat);
    g_autoptr(GPtrArray) old_players = daemon->players;
    daemon->players = g_ptr_array_new_with_free_func(player_destroy);
    bool changed = old.count != daemon->output_config.count;
    for (guint i = 0; i < daemon->output_config.count; i++) {
        const struct output_config_entry *entry = &daemon->output_config.entries[i];
        const char *name = entry->display->section.name;
        struct player *player = take_player(daemon, old_players, name);
        g_ptr_array_add(daemon->players, player);
        changed |= entry->output != player->output;
        status_log_change(output_config_find(&old, name), entry);
        player_set(player, entry->output, entry->playlist);
    }
    if (changed && daemon->output_config.cards)
        cards_darken_unused(daemon->output_config.cards);
    fd_store_update(&old, &daemon->output_config);
}

static const char *describe_outcome(const struct load *load)
{
    if (!load->error)
        return "is loaded";
    if (load->after.config == load->before.config || !load->after.config)
        return "was rejected; the picture stays as it is";
    return load->after.origin == FROM_ERROR_SCREEN
               ? "does not load; the screen says why"
               : "does not load; the last file that did is shown";
}

// What somebody asked for is always answered. What goes on by itself is told when it changes.
static void take_verdict(struct loader *loader)
{
    struct daemon *daemon = loader->daemon;
    const struct load *load = &loader->load;
    bool asked = loader->serving & WISH_RELOAD, running = load->before.config;
    __auto_type tell = asked ? log_line : log_event;
    if ((load->reread || load->options.texts) &&
        (remember(&loader->warnings, g_strdup(load->warnings)) || asked) && load->warnings)
        tell(LOG_WARNING, "%s", load->warnings);
    if (!load->reread && !load->error)
        return;
    if (!remember(&daemon->error, g_strdup(load->error)) && !asked)
        return;
    if (load->error)
        tell(LOG_ERR, "%s", load->error);
    if (running || (load->error && load->after.config))
        tell(LOG_INFO, "%s %s", load->path, describe_outcome(load));
    daemon->reloads += asked && running && !load->error;
}

static void announce(struct loader *loader)
{
    const struct load *load = &loader->load;
    bool asked = loader->serving & WISH_RELOAD;
    if (remember(&loader->summary, status_summary(loader->daemon)) || asked)
        sd_notifyf(false, "%sSTATUS=%s", asked ? "READY=1\n" : "", loader->summary);
    for (guint i = 0; i < loader->awaiting_this_load->len; i++) {
        json_object *reply = json_object_new_object();
        protocol_add_string(reply, load->error ? "failure" : "warnings",
                            load->error ? load->error : load->warnings);
        client_reply(loader->awaiting_this_load->pdata[i], reply, NULL);
    }
    g_ptr_array_set_size(loader->awaiting_this_load, 0);
}

// Writing to a disk, or unmapping a large scene, can take longer than a frame.
static void tidy_up(void *data)
{
    struct loader *loader = data;
    struct load *load = &loader->load;
    if (load->read && !load->error && load->role == ROLE_SERVICE)
        fallback_save_last_good(load->read, &loader->saving_error);
    load_finish(load);
    malloc_trim(0);
}

static void on_tidied_up(void *data)
{
    struct loader *loader = data;
    if (loader->saving_error)
        log_event(LOG_WARNING, "cannot keep a copy of the file: %s", loader->saving_error->message);
    g_clear_error(&loader->saving_error);
    loader->serving = 0;
    loader_wish(loader, 0);
}

static void on_loaded(void *data)
{
    struct loader *loader = data;
    struct daemon *daemon = loader->daemon;
    struct load *load = &loader->load;
    take_verdict(loader);
    if (load->after.config)
        commit(daemon, &load->after);
    if (!daemon->output_config.config) {
        sd_event_exit(daemon->loop, EXIT_FAILURE);
        return;
    }
    output_config_release_outputs(&load->before);
    output_config_release_outputs(&load->after);
    if (load->options.away)
        seat_hand_over(daemon->seat);
    upkeep_plan(daemon->upkeep, load);
    announce(loader);
    worker_lower_priority();
    worker_run(daemon->loop, tidy_up, on_tidied_up, loader);
}

static void run_load(void *data)
{
    load_run(&((struct loader *)data)->load);
}

void loader_wish(struct loader *loader, unsigned wishes)
{
    struct daemon *daemon = loader->daemon;
    const struct daemon_options *options = daemon->options;
    loader->wishes |= wishes;
    if (loader->serving || !loader->wishes)
        return;
    wishes = loader->serving = loader->wishes;
    loader->wishes = 0;
    bool reloading = wishes & WISH_RELOAD && daemon->output_config.config;
    loader->load = (struct load){
        options->config_path,
        options->role,
        wishes & (WISH_RELOAD | WISH_RETRY),
        {
            .kernels = options->kernels,
            .backend = options->backend,
            .unix_ns = realtime_ns() + options->date_shift_ns,
            .search = wishes & WISH_SEARCH,
            .away = seat_is_away(daemon->seat),
            .clocks = wishes & WISH_CLOCKS,
            .texts = wishes & WISH_TEXTS,
            .lenient = !reloading && options->role == ROLE_SERVICE,
        },
    };
    output_config_copy(&loader->load.before, &daemon->output_config);
    if (reloading)
        sd_notifyf(false, "RELOADING=1\nMONOTONIC_USEC=%" G_GINT64_FORMAT, g_get_monotonic_time());
    g_ptr_array_extend(loader->awaiting_this_load, loader->awaiting_next_load, NULL, NULL);
    g_ptr_array_set_size(loader->awaiting_next_load, 0);
    worker_run(daemon->loop, run_load, on_loaded, loader);
}

void loader_reload_for(struct loader *loader, struct client *client)
{
    g_ptr_array_add(loader->awaiting_next_load, client);
    loader_wish(loader, WISH_RELOAD);
}

struct loader *loader_create(struct daemon *daemon)
{
    struct loader *loader = g_new(struct loader, 1);
    *loader = (struct loader){daemon, .awaiting_this_load = g_ptr_array_new(),
                              .awaiting_next_load = g_ptr_array_new()};
    return loader;
}

void loader_destroy(struct loader *loader)
{
    load_finish(&loader->load);
    g_ptr_array_unref(loader->awaiting_this_load);
    g_ptr_array_unref(loader->awaiting_next_load);
    g_free(loader->warnings);
    g_free(loader->summary);
    g_free(loader);
}
