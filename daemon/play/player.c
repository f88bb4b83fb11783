#include "play/player.h"

#include "base/log.h"
#include "base/thread.h"

// How long a frame may be owed before the mode is set anew, and before that is given up as a cure.
#define RESTART_AFTER_NS (400 * NS_PER_MS)
#define RESTART_AFTER_FRAMES 4
#define HEALTHY_FOR_RESTARTS 5

struct waiter {
    void (*callback)(void *data, struct player *player);
    void *data;
};

static void call_waiters(struct player *player)
{
    while (!g_queue_is_empty(&player->waiters)) {
        g_autofree struct waiter *waiter = g_queue_pop_head(&player->waiters);
        waiter->callback(waiter->data, player);
    }
}

static void count_frames(struct player *player, int64_t shown, int64_t missed)
{
    player->frames += shown;
    player->missed += missed;
    frame_stats_count(&player->stats, monotonic_ns(), shown, missed);
}

static int64_t patience_ns(const struct player *player)
{
    return MAX(RESTART_AFTER_NS, RESTART_AFTER_FRAMES * player->clock.period_ns);
}

static bool is_resting(const struct player *player)
{
    return player->state == PLAYER_DARK || player->state == PLAYER_IDLE;
}

static int64_t current_frame(const struct player *player)
{
    return player->playback.sequencer.frame;
}

static int64_t next_frame(const struct player *player)
{
    return frame_clock_next_frame(&player->clock, monotonic_ns());
}

static void start_clock(struct player *player, int64_t frame)
{
    frame_clock_start(&player->clock, player_playlist(player)->target.panel.refresh_mhz, frame,
                      monotonic_ns());
}

static void wait_for(struct player *player, enum player_state state, int64_t until_ns)
{
    player->state = state;
    timer_set_at(&player->timer, until_ns);
}

static void rest(struct player *player, enum player_state state)
{
    player->state = state;
    player->unbroken = false;
    player->due_since_ns = 0;
    player->restart_after_ns = 0;
    timer_set_after(&player->timer,
                    player->output ? playback_still_for_ns(&player->playback) : TIME_NEVER);
    call_waiters(player);
}

static void advance(struct player *player, int64_t frame)
{
    int64_t clock_offset_ns = player_unix_ns(player) - monotonic_ns();
    frame = MAX(frame, current_frame(player));
    // Time begins with the first frame that is shown.
    if (player->frames == 0) {
        frame = 0;
        start_clock(player, 0);
    }
    playback_advance(&player->playback, frame,
                     frame_clock_unix_time_of(&player->clock, frame, clock_offset_ns));
}

// Returns false if the screen is not to be on at that frame, and powers it down.
static bool advance_if_powered(struct player *player, int64_t frame)
{
    advance(player, frame);
    if (sequencer_is_powered(&player->playback.sequencer))
        return true;
    output_stop(player->output);
    rest(player, PLAYER_DARK);
    return false;
}

static struct area draw(struct player *player)
{
    struct frame_state state = playback_frame(&player->playback);
    player->stale = false;
    player->output->rotation = playlist_screen(player_playlist(player))->rotation.degrees;
    int64_t began_ns = monotonic_ns();
    struct area drawn =
        renderer_draw(&player->renderer, &state, output_back_buffer(player->output));
    frame_stats_add_draw(&player->stats, monotonic_ns() - began_ns);
    return drawn;
}

static void show_next_frame(struct player *player)
{
    int64_t earliest = is_resting(player) ? current_frame(player) : current_frame(player) + 1;
    if (!advance_if_powered(player, MAX(next_frame(player), earliest)))
        return;
    struct area damage = draw(player);
    int64_t now_ns = monotonic_ns();
    if (!player->due_since_ns)
        player->due_since_ns = now_ns;
    if (!player->restart_after_ns)
        player->restart_after_ns = now_ns + patience_ns(player);
    g_autoptr(GError) error = nullptr;
    if (output_flip(player->output, &damage, &error)) {
        wait_for(player, PLAYER_FLIPPING, now_ns + patience_ns(player));
    } else {
        log_debug("%s: %s", player_label(player), error->message);
        renderer_invalidate(&player->renderer); // or this frame's damage would never be told
        wait_for(player, PLAYER_RETRYING, now_ns + player->clock.period_ns);
    }
    call_waiters(player);
}

static void drop_output(struct player *player)
{
    player->events = sd_event_source_disable_unref(player->events);
    g_clear_pointer(&player->output, output_unref);
    rest(player, PLAYER_DARK);
}

static void give_up_output(struct player *player, const GError *error)
{
    log_event(LOG_WARNING, "%s: %s", player_label(player), error->message);
    struct output *output = output_ref(player->output);
    drop_output(player);
    player->host->on_output_refused(player->host->data, player, output);
    output_unref(output);
}

// Sets the mode. The scene has moved on while nothing was shown.
static void start(struct player *player)
{
    bool was_dark = player->state == PLAYER_DARK;
    if (!advance_if_powered(player, next_frame(player)))
        return;
    renderer_invalidate(&player->renderer);
    draw(player);
    g_autoptr(GError) error = nullptr;
    if (!output_start(player->output, &error)) {
        give_up_output(player, error);
        return;
    }
    log_debug("%s: the mode is set", player_label(player));
    count_frames(player, 1, 0);
    player->unbroken = false;
    player->restart_after_ns = 0;
    start_clock(player, current_frame(player));
    show_next_frame(player);
    if (was_dark)
        player->host->on_lit(player->host->data);
}

static void on_vblank(struct player *player, int64_t time_ns)
{
    int64_t elapsed = frame_clock_advance(&player->clock, time_ns);
    if (player->unbroken)
        count_frames(player, 0, elapsed - 1);
    player->unbroken = true;
    if (player->stale || playback_still_for_ns(&player->playback) == 0)
        show_next_frame(player);
    else
        rest(player, PLAYER_IDLE);
}

static void on_flip(void *data, struct flip flip)
{
    struct player *player = data;
    if (player->state != PLAYER_FLIPPING)
        return;
    count_frames(player, 1, 0);
    player->stalled = false;
    player->due_since_ns = 0;
    player->restart_after_ns = 0;
    if (flip.on_vblank)
        on_vblank(player, flip.time_ns);
    else
        wait_for(player, PLAYER_PACING, frame_clock_time_of(&player->clock, current_frame(player)));
}

static void recover(struct player *player)
{
    // If it was this process that stood still, the event is there and the display is well.
    int64_t frames = player->frames;
    output_dispatch(player->output);
    if (player->frames != frames)
        return;
    if (!player->stalled)
        log_event(LOG_WARNING, "%s: frames are not getting through; setting the mode again",
                  player_label(player));
    player->stalled = true;
    count_frames(player, 0, next_frame(player) - player->clock.frame - 1);
    start(player);
}

static void on_timer(void *data)
{
    struct player *player = data;
    if (is_resting(player))
        player_wake(player);
    else if (player->state == PLAYER_PACING)
        on_vblank(player, frame_clock_time_of(&player->clock, current_frame(player)));
    else if (player->state == PLAYER_RETRYING && monotonic_ns() < player->restart_after_ns)
        show_next_frame(player);
    else
        recover(player);
}

static int on_events([[maybe_unused]] sd_event_source *source, [[maybe_unused]] int fd,
                     [[maybe_unused]] uint32_t events, void *data)
{
    output_dispatch(((struct player *)data)->output);
    return 0;
}

struct player *player_create(const struct player_host *host, const char *name)
{
    assert_on_loop();
    struct player *player = g_new(struct player, 1);
    *player = (struct player){.host = host, .name = g_strdup(name)};
    playback_init(&player->playback, host->first_power);
    timer_init(&player->timer, host->loop, on_timer, player);
    return player;
}

void player_destroy(gpointer data)
{
    assert_on_loop();
    struct player *player = data;
    drop_output(player);
    timer_finish(&player->timer);
    renderer_finish(&player->renderer);
    playback_finish(&player->playback);
    g_free(player->name);
    g_free(player->remark);
    g_free(player);
}

static void set_playlist(struct player *player, struct playlist *playlist)
{
    const struct playlist *old = player_playlist(player);
    if (old)
        player_sync(player);
    if (!old || !panel_equal(&old->target.panel, &playlist->target.panel)) {
        renderer_finish(&player->renderer);
        renderer_init(&player->renderer, &playlist->target, ALL_CORES);
    }
    playback_set_playlist(&player->playback, playlist);
    if (player->frames == 0)
        start_clock(player, 0);
}

static void set_output(struct player *player, struct output *output)
{
    drop_output(player);
    player->output = output_ref(output);
    if (!output)
        return;
    output->on_flip = on_flip;
    output->data = player;
    int result = sd_event_add_io(player->host->loop, &player->events, output->event_fd, EPOLLIN,
                                 on_events, player);
    // Flips are then heard of only when they are overdue.
    if (result < 0)
        log_event(LOG_WARNING, "%s: cannot watch for flips: %s", player_label(player),
                  g_strerror(-result));
}

void player_set(struct player *player, struct output *output, struct playlist *playlist)
{
    assert_on_loop();
    g_assert(!output || panel_equal(&output->panel, &playlist->target.panel));
    if (playlist == player_playlist(player) && output == player->output)
        return;
    // The old buffers stay on the screen until the new ones are there.
    struct output *old = output_ref(player->output);
    if (playlist != player_playlist(player))
        set_playlist(player, playlist);
    if (output != player->output)
        set_output(player, output);
    player_wake(player);
    output_unref(old);
}

void player_set_remark(struct player *player, const char *remark)
{
    g_free(player->remark);
    player->remark = g_strdup(remark);
}

void player_replace_layers(struct player *player, GHashTable *successors)
{
    bool shows = playback_replace_layers(player_sync(player), successors);
    if (shows && player->state != PLAYER_DARK)
        player_wake(player);
}

struct playback *player_sync(struct player *player)
{
    assert_on_loop();
    // With a frame under way, the playback is already at the one that will be seen next.
    advance(player, is_resting(player) ? next_frame(player) - 1 : current_frame(player));
    return &player->playback;
}

void player_wake(struct player *player)
{
    player_sync(player);
    player->stale = true;
    if (player->state == PLAYER_IDLE)
        show_next_frame(player);
    else if (player->state == PLAYER_DARK && player->output)
        start(player);
}

void player_when_drawn(struct player *player, void (*callback)(void *data, struct player *player),
                       void *data)
{
    struct waiter *waiter = g_new(struct waiter, 1);
    *waiter = (struct waiter){.callback = callback, .data = data};
    g_queue_push_tail(&player->waiters, waiter);
    if (!player->stale || is_resting(player))
        call_waiters(player);
}

int64_t player_unix_ns(const struct player *player)
{
    return realtime_ns() + player->host->date_shift_ns;
}

bool player_is_due(const struct player *player)
{
    // With no output, the sequencer is not kept up to date.
    struct sequencer sequencer = player->playback.sequencer;
    sequencer.schedule = schedule_at(sequencer.playlist, player_unix_ns(player));
    return sequencer_is_powered(&sequencer);
}

bool player_is_healthy(const struct player *player)
{
    return !player->due_since_ns ||
           monotonic_ns() - player->due_since_ns < HEALTHY_FOR_RESTARTS * patience_ns(player);
}

const char *player_label(const struct player *player)
{
    if (player->name)
        return player->name;
    return player->output ? player->output->name : "display";
}

GPtrArray *players_list_playlists(const GPtrArray *players)
{
    GPtrArray *playlists = g_ptr_array_new_with_free_func(playlist_unref);
    for (guint i = 0; i < players->len; i++)
        g_ptr_array_add(playlists, playlist_ref(player_playlist(players->pdata[i])));
    return playlists;
}
