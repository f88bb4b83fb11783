#include "ipc/health.h"

#define TOLERATED_SHARE_MISSED 0.01

static void check_layers(const struct playlist *playlist, int64_t unix_ns, struct report *report)
{
    uint64_t expired = schedule_expired_scenes(playlist, unix_ns);
    for (struct layer_iterator each = {.playlist = playlist}; playlist_next_layer(&each);)
        for (guint i = 0; i < each.layer->problems->len; i++) {
            struct problem *problem = problem_copy(each.layer->problems->pdata[i]);
            if (scenes_have(expired, (int)each.scenes_begun - 1))
                problem->kind = PROBLEM_WARNING;
            report_add(report, problem);
        }
}

// A layer that some scene shows has told of these already.
static void check_unused_layers(const struct config *config, struct report *report)
{
    for (guint i = 0; i < config->layer_errors->len; i++) {
        struct problem *problem = problem_copy(config->layer_errors->pdata[i]);
        problem->kind = PROBLEM_WARNING;
        report_add(report, problem);
    }
}

static void check_display(const struct player *player, bool is_due, struct report *report)
{
    const struct section *section = &player_playlist(player)->target.display->section;
    struct place place = section_place(section, nullptr);
    if (is_due && !player->output)
        report_error(report, place, "is dark, and waits: %s", player->remark);
    else if (is_due && player->stalled)
        report_error(report, place, "frames are not getting through to %s", player->output->name);
    else if (player->output && player->remark)
        report_warning(report, section_place(section, "mode"), "%s", player->remark);

    double share = frame_stats_share_missed(&player->stats, monotonic_ns());
    if (share > TOLERATED_SHARE_MISSED)
        report_warning(report, place, "has missed %.1f%% of the last minute's frames", 100 * share);
}

void health_check_players(const GPtrArray *players, struct report *report)
{
    for (guint i = 0; i < players->len; i++) {
        struct player *player = players->pdata[i];
        const struct playlist *playlist = player_playlist(player);
        check_layers(playlist, player_unix_ns(player), report);
        check_unused_layers(playlist->config, report);
        schedule_warn_of_hours(playlist, player_unix_ns(player), report);
        check_display(player, player_is_due(player), report);
    }
}
