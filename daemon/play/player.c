#include "play/player.h"

#include "base/log.h"

// How long a frame may be owed before the mode is set anew, and before that is given up as a cure.
#define RESTART_AFTER_NS (400 * NS_PER_MS)
#define RESTART_AFTER_FRAMES 4
#define HEALTHY_FOR_RESTARTS 5

static int64_t patience_ns(const struct player *player)
{
    return MAX(RESTART_AFTER_NS, RESTART_AFTER_FRAMES * player->clock.period_ns);
}

static bool is_resting(const struct player *player)
{
    return player->state == PLAYER_DARK || player->state == PLAYER_IDLE;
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
    player->due_since_ns = player->restart_after_ns = 0;
    timer_set_after(&player->timer,
                    player->output ? sequencer_stillness_ns(&player->sequencer) : TIME_NEVER);
}

static void advance(struct player *player, int64_t frame)
{
    int64_t clock_offset_ns = realtime_ns() + player->host->date_shift_ns - monotonic_ns();
    frame = MAX(frame, player->sequencer.frame);
    // Time begins with the first frame that is shown.
    if (player->frames == 0) {
        frame = 0;
        frame_clock_start(&player->clock, player->sequencer.playlist->target.panel.refresh_mhz, 0,
                          monotonic_ns());
    }
    sequencer_advance(&player->sequencer, frame,
                      frame_clock_unix_time_of(&player->clock, frame, clock_offset_ns));
}

static int64_t next_frame(const struct player *player)
{
    return frame_clock_next_frame(&player->clock, monotonic_ns());
}

static struct area draw(struct player *player)
{
    player->stale = false;
    player->output->rotation = playlist_screen(player->sequencer.playlist)->rotation.degrees;
    return renderer_draw(&player->renderer, &player->sequencer.state,
                         output_back_buffer(player->output));
}

static void power_down(struct player *player)
{
    output_stop(player->output);
    rest(player, PLAYER_DARK);
}

static void show_next_frame(struct player *player)
{
    advance(player, MAX(next_frame(player), player->sequencer.frame + !is_resting(player)));
    if (!sequencer_is_powered(&player->sequencer)) {
        power_down(player);
        return;
    }
    struct area damage = draw(player);
    int64_t now_ns = monotonic_ns();
    if (!player->due_since_ns)
        player->due_since_ns = now_ns;
    if (!player->restart_after_ns)
        player->restart_after_ns = now_ns + patience_ns(player);
    if (output_flip(player->output, &damage)) {
        wait_for(player, PLAYER_FLIPPING, now_ns + patience_ns(player));
    } else {
        renderer_invalidate(&player->renderer); // or this frame's damage would never be told
        wait_for(player, PLAYER_RETRYING, now_ns + player->clock.period_ns);
    }
}

static void drop_output(struct player *player)
{
    player->events = sd_event_source_disable_unref(player->events);
    g_clear_pointer(&player->output, output_unref);
    rest(player, PLAYER_DARK);
}

// The scene has moved on while nothing was shown.
static void start(struct player *player)
{
    g_autoptr(GError) error = NULL;
    advance(player, next_frame(player));
    if (!sequencer_is_powered(&player->sequencer)) {
        power_down(player);
        return;
    }
    renderer_invalidate(&player->renderer);
    draw(player);
    if (!output_start(player->output, &error)) {
        log_event(LOG_WARNING, "%s: %s", player_label(player), error->message);
        drop_output(player);
        player->host->on_lost(player->host->data, player->name);
        return;
    }
    if (player->state == PLAYER_DARK && player->sequencer.playlist->clock_period_ns != TIME_NEVER)
        player->host->on_clocks_stale(player->host->data);
    player->frames++;
    player->unbroken = false;
    player->restart_after_ns = 0;
    frame_clock_start(&player->clock, player->output->panel.refresh_mhz, player->sequencer.frame,
                      monotonic_ns());
    show_next_frame(player);
}

static void on_vblank(struct player *player, int64_t time_ns)
{
    int64_t elapsed = frame_clock_advance(&player->clock, time_ns);
    player->missed += player->unbroken ? elapsed - 1 : 0;
    player->unbroken = true;
    if (player->stale || sequencer_stillness_ns(&player->sequencer) == 0)
        show_next_frame(player);
    else
        rest(player, PLAYER_IDLE);
}

static void on_flip(void *data, struct flip flip)
{
    struct player *player = data;
    if (player->state != PLAYER_FLIPPING)
        return;
    player->frames++;
    player->stalled = false;
    player->due_since_ns = player->restart_after_ns = 0;
    if (flip.on_vblank)
        on_vblank(player, flip.time_ns);
    else
        wait_for(player, PLAYER_PACING,
                 frame_clock_time_of(&player->clock, player->sequencer.frame));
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
    player->missed += next_frame(player) - player->clock.frame - 1;
    start(player);
}

static void on_timer(void *data)
{
    struct player *player = data;
    if (is_resting(player))
        player_wake(player);
    else if (player->state == PLAYER_PACING)
        on_vblank(player, frame_clock_time_of(&player->clock, player->sequencer.frame));
    else if (player->state == PLAYER_RETRYING && monotonic_ns() < player->restart_after_ns)
        show_next_frame(player);
    else
        recover(player);
}

static int on_events(G_GNUC_UNUSED sd_event_source *source, G_GNUC_UNUSED int fd,
                     G_GNUC_UNUSED uint32_t events, void *data)
{
    output_dispatch(((struct player *)data)->output);
    return 0;
}

struct player *player_create(const struct player_host *host, const char *name)
{
    struct player *player = g_new(struct player, 1);
    *player = (struct player){host, g_strdup(name), .sequencer.power = host->first_power,
                              .renderer.max_threads = ALL_CORES};
    timer_init(&player->timer, host->loop, on_timer, player);
    return player;
}

void player_destroy(gpointer data)
{
    struct player *player = data;
    drop_output(player);
    timer_finish(&player->timer);
    renderer_finish(&player->renderer);
    sequencer_finish(&player->sequencer);
    g_free(player->name);
    g_free(player);
}

static void set_playlist(struct player *player, struct playlist *playlist)
{
    if (player->sequencer.playlist)
        player_direct(player);
    else
        frame_clock_start(&player->clock, playlist->target.panel.refresh_mhz, 0, monotonic_ns());
    sequencer_set_playlist(&player->sequencer, playlist);
    renderer_set_playlist(&player->renderer, playlist);
}

static void set_output(struct player *player, struct output *output)
{
    drop_output(player);
    player->output = output_ref(output);
    if (!output)
        return;
    output->on_flip = on_flip;
    output->data = player;
    // Should this fail, no flip is heard of, and the watchdog sees to it.
    sd_event_add_io(player->host->loop, &player->events, output->event_fd, EPOLLIN, on_events,
                    player);
}

void player_set(struct player *player, struct output *output, struct playlist *playlist)
{
    if (playlist == player->sequencer.playlist && output == player->output)
        return;
    // The old buffers stay on the screen until the new ones are there.
    struct output *old = output_ref(player->output);
    if (playlist != player->sequencer.playlist)
        set_playlist(player, playlist);
    if (output != player->output)
        set_output(player, output);
    player_wake(player);
    output_unref(old);
}

struct sequencer *player_direct(struct player *player)
{
    advance(player, is_resting(player) ? next_frame(player) - 1 : 0);
    return &player->sequencer;
}

void player_wake(struct player *player)
{
    player_direct(player);
    player->stale = true;
    if (player->state == PLAYER_IDLE)
        show_next_frame(player);
    else if (player->state == PLAYER_DARK && player->output)
        start(player);
}

bool player_is_healthy(const struct player *player)
{
    return !player->due_since_ns ||
           monotonic_ns() - player->due_since_ns < HEALTHY_FOR_RESTARTS * patience_ns(player);
}

const char *player_label(const struct player *player)
{
    return player->name ? player->name : player->output ? player->output->name : "display";
}
