#include "service/displays.h"

#include "base/log.h"
#include "base/worker.h"
#include "ipc/status.h"
#include "output/cards.h"
#include "service/fd_store.h"
#include "service/hotplug.h"
#include "service/seat.h"

// The outputs for a config that is being loaded.
struct proposal {
    GPtrArray *displays; // null if there is no proposal
    struct report *report;
    bool awaits_search;
    struct output_config *outputs; // null if those that were found before will do
};

struct displays {
    struct displays_host host;
    struct player_host player_host;
    struct hotplug hotplug;
    struct seat *seat;

    GPtrArray *players;
    GPtrArray *cards; // of the players' outputs; null at first
    bool applying;    // the players are only partly brought up to date
    // For the players' config, in their order. It is ahead of them while playlists are being built.
    struct output_config *found;
    struct proposal proposal;

    // One search runs at a time, as two would take each other's cards.
    struct output_config *search;
    bool search_is_away, probe_wanted;
};

static struct player *find_player_named(const GPtrArray *players, const char *name, guint *position)
{
    for (*position = 0; *position < players->len; ++*position) {
        struct player *player = players->pdata[*position];
        if (g_strcmp0(player->name, name) == 0)
            return player;
    }
    return nullptr;
}

// Returns whether it has another output now.
static bool update_player(struct player *player, const struct head *head, struct playlist *playlist)
{
    struct playlist *playing = player_playlist(player);
    bool new_output = head->output != player->output;
    if (new_output || g_strcmp0(head->remark, player->remark) != 0)
        status_log_display(playlist->target.display, head->output, head->remark);
    player_set_remark(player, head->remark);
    // Its own may have newer layers than the one that the load took over.
    if (playing && playlist_is_for(playing, playlist->config, &playlist->target))
        playlist = playing;
    player_set(player, head->output, playlist);
    return new_output;
}

// Puts the players in the order of the heads, and returns those that have none any more.
static GPtrArray *match_players(struct displays *displays)
{
    GPtrArray *spare = g_ptr_array_new_with_free_func(player_destroy);
    while (displays->players->len > 0)
        g_ptr_array_add(spare, g_ptr_array_steal_index(displays->players, 0));
    for (guint i = 0; i < displays->found->count; i++) {
        const char *name = displays->found->heads[i].name;
        guint position;
        if (find_player_named(spare, name, &position))
            g_ptr_array_add(displays->players, g_ptr_array_steal_index(spare, position));
        else
            g_ptr_array_add(displays->players, player_create(&displays->player_host, name));
    }
    return spare;
}

static bool fits(const struct output_config *outputs, const GPtrArray *playlists)
{
    g_assert(outputs->count == playlists->len);
    for (guint i = 0; i < outputs->count; i++) {
        const struct output *output = outputs->heads[i].output;
        const struct playlist *playlist = playlists->pdata[i];
        if (output && !panel_equal(&output->panel, &playlist->target.panel))
            return false;
    }
    return true;
}

// Hands what has been found to the players. It is the only place where they get outputs.
static void apply(struct displays *displays, const GPtrArray *playlists)
{
    const struct output_config *found = displays->found;
    const struct playlist *first = playlists->pdata[0];
    seat_update(displays->seat, found->cards->len > 0, config_input(first->config)->console);

    displays->applying = true;
    GPtrArray *spare = match_players(displays);
    bool changed = spare->len > 0;
    for (guint i = 0; i < found->count; i++)
        changed |=
            update_player(displays->players->pdata[i], &found->heads[i], playlists->pdata[i]);
    g_ptr_array_unref(spare);
    displays->applying = false;

    if (changed)
        cards_darken_unused(found->cards);
    fd_store_update(displays->cards, found->cards);
    g_clear_pointer(&displays->cards, g_ptr_array_unref);
    displays->cards = g_ptr_array_ref(found->cards);
    displays->host.on_changed(displays->host.data);
}

static void set_found(struct displays *displays, struct output_config *found)
{
    output_config_destroy(displays->found);
    displays->found = found;
    hotplug_plan_poll(&displays->hotplug, found);
}

// With no output to go by, a file is checked against the display's last panel, or a common one.
static struct panel panel_for(const struct displays *displays, const char *name)
{
    const struct output_config *outputs = displays->proposal.outputs;
    const struct head *head = output_config_find(outputs ? outputs : displays->found, name);
    if (head && head->output)
        return head->output->panel;
    const struct player *player = find_player_named(displays->players, name, &(guint){0});
    return player ? player_playlist(player)->target.panel : displays->host.backend->panel;
}

static void answer_proposal(struct displays *displays)
{
    const GPtrArray *wanted = displays->proposal.displays;
    GArray *targets = g_array_new(FALSE, FALSE, sizeof(struct target));
    for (guint i = 0; i < wanted->len; i++) {
        const struct display_config *display = wanted->pdata[i];
        struct target target = {
            .display = display,
            .panel = panel_for(displays, display->section.name),
            .kernels = displays->host.kernels,
        };
        g_array_append_val(targets, target);
    }
    displays->host.on_prepared(displays->host.data, targets);
}

// An edit must not put out a screen that is showing, and an output that is made up must be there.
static void check_proposal(const struct displays *displays)
{
    const struct proposal *proposal = &displays->proposal;
    for (guint i = 0; i < proposal->displays->len; i++) {
        const struct display_config *display = proposal->displays->pdata[i];
        const struct head *head = &proposal->outputs->heads[i];
        const struct head *old = output_config_find(displays->found, head->name);
        bool needed = backend_is_virtual(displays->host.backend) ||
                      (old && old->output && !head_suits(old, display));
        if (needed && !head->output)
            report_error(proposal->report, section_place(&display->section, head->blamed), "%s",
                         head->remark);
    }
}

static void follow_hotplug(struct displays *displays, struct output_config *found)
{
    set_found(displays, found);
    g_autoptr(GPtrArray) playlists = players_list_playlists(displays->players);
    if (fits(found, playlists))
        apply(displays, playlists);
    else
        displays->host.on_panels_changed(displays->host.data);
    if (displays->search_is_away)
        seat_hand_over(displays->seat);
}

static void search_if_wanted(struct displays *displays);

static void search(void *data)
{
    const struct displays *displays = data;
    if (displays->search_is_away)
        output_config_leave_empty(displays->search, "the console is in front");
    else
        output_config_search(displays->search, displays->host.backend);
}

static void on_searched_for_proposal(void *data)
{
    struct displays *displays = data;
    displays->proposal.outputs = g_steal_pointer(&displays->search);
    output_config_end_search(displays->proposal.outputs);
    if (!displays->search_is_away)
        check_proposal(displays);
    answer_proposal(displays);
}

static void on_searched_for_hotplug(void *data)
{
    struct displays *displays = data;
    struct output_config *found = g_steal_pointer(&displays->search);
    output_config_end_search(found);
    follow_hotplug(displays, found);
    search_if_wanted(displays);
}

static void start_search(struct displays *displays, const GPtrArray *wanted,
                         void (*done)(void *data))
{
    displays->search = output_config_create(wanted, displays->found);
    displays->search_is_away = seat_is_away(displays->seat);
    worker_run(search, done, displays);
}

// A proposal's outputs may hold cards that a second search could not have.
static void search_if_wanted(struct displays *displays)
{
    struct proposal *proposal = &displays->proposal;
    if (displays->search || proposal->outputs)
        return;
    if (proposal->awaits_search) {
        log_debug("probing the displays for a new file");
        proposal->awaits_search = false;
        start_search(displays, proposal->displays, on_searched_for_proposal);
    } else if (displays->probe_wanted && displays->found) {
        log_debug("probing the displays for a change");
        g_autoptr(GPtrArray) wanted = g_ptr_array_new();
        for (guint i = 0; i < displays->players->len; i++)
            g_ptr_array_add(wanted,
                            (gpointer)player_playlist(displays->players->pdata[i])->target.display);
        displays->probe_wanted = false;
        start_search(displays, wanted, on_searched_for_hotplug);
    }
}

void displays_prepare(struct displays *displays, const struct config *config, struct report *report)
{
    struct proposal *proposal = &displays->proposal;
    g_assert(!proposal->displays);
    *proposal = (struct proposal){
        .displays = displays->host.backend->every_host ? g_ptr_array_ref(config->displays)
                                                       : config_local_displays(config, report),
        .report = report,
    };
    // A file that cannot be shown is built only to find more problems.
    if (report_is_fatal(report) || output_config_suits(displays->found, proposal->displays)) {
        answer_proposal(displays);
        return;
    }
    proposal->awaits_search = true;
    search_if_wanted(displays);
}

bool displays_commit(struct displays *displays, const GPtrArray *playlists)
{
    struct proposal *proposal = &displays->proposal;
    g_assert(proposal->displays);
    bool up_to_date = fits(proposal->outputs ? proposal->outputs : displays->found, playlists);
    if (up_to_date && proposal->outputs)
        set_found(displays, g_steal_pointer(&proposal->outputs));
    if (up_to_date)
        apply(displays, playlists);
    displays_discard(displays);
    return up_to_date;
}

void displays_discard(struct displays *displays)
{
    output_config_destroy(displays->proposal.outputs);
    g_clear_pointer(&displays->proposal.displays, g_ptr_array_unref);
    displays->proposal = (struct proposal){};
    search_if_wanted(displays);
}

static void request_probe(void *data)
{
    struct displays *displays = data;
    displays->probe_wanted = true;
    search_if_wanted(displays);
}

void displays_probe(struct displays *displays)
{
    // A display that has found a mode which works is not put through the refused ones again.
    for (guint i = 0; displays->found && i < displays->found->count; i++)
        if (!displays->found->heads[i].output)
            displays->found->heads[i].refusals = 0;
    request_probe(displays);
}

static void on_hotplug(void *data, bool by_event)
{
    struct displays *displays = data;
    if (by_event)
        displays_probe(displays);
    else if (!seat_is_away(displays->seat))
        request_probe(displays);
}

static void announce_change(void *data)
{
    struct displays *displays = data;
    if (!displays->applying)
        displays->host.on_changed(displays->host.data);
}

static void on_output_refused(void *data, struct player *player, const struct output *output)
{
    struct displays *displays = data;
    struct head *head = output_config_find(displays->found, player->name);
    player_set_remark(player, "the card would not set the mode");
    if (head->output == output) {
        g_clear_pointer(&head->output, output_unref);
        g_free(head->remark);
        head->remark = g_strdup(player->remark);
        head->awaits_event = false;
        head->refusals++;
        hotplug_plan_poll(&displays->hotplug, displays->found);
    }
    announce_change(displays);
}

struct displays *displays_create(const struct displays_host *host)
{
    struct displays *displays = g_new(struct displays, 1);
    *displays = (struct displays){
        .host = *host,
        .players = g_ptr_array_new_with_free_func(player_destroy),
    };
    displays->player_host = (struct player_host){
        .loop = host->loop,
        .date_shift_ns = host->date_shift_ns,
        .first_power = host->first_power,
        .on_output_refused = on_output_refused,
        .on_lit = announce_change,
        .data = displays,
    };
    displays->seat = seat_create(host->loop, displays->players, host->is_service);
    hotplug_init(&displays->hotplug, host->loop, on_hotplug, displays);
    if (host->backend == &kms_backend)
        hotplug_watch_cards(&displays->hotplug, host->loop);
    return displays;
}

void displays_destroy(struct displays *displays)
{
    g_assert(!displays->search && !displays->proposal.displays);
    g_ptr_array_set_size(displays->players, 0);
    output_config_destroy(displays->found);
    g_clear_pointer(&displays->cards, g_ptr_array_unref);
    displays_give_back_console(displays);
    hotplug_finish(&displays->hotplug);
    g_ptr_array_unref(displays->players);
    g_free(displays);
}

void displays_give_back_console(struct displays *displays)
{
    g_clear_pointer(&displays->seat, seat_destroy);
}

const GPtrArray *displays_players(const struct displays *displays)
{
    return displays->players;
}

void displays_leave_console(struct displays *displays)
{
    if (seat_leave(displays->seat))
        request_probe(displays);
}

void displays_return_to_console(struct displays *displays)
{
    if (seat_return(displays->seat))
        request_probe(displays);
}
