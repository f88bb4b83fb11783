#include "service/player.h"

#include "service/log.h"

// How long a frame may be owed before the mode is set anew, and before that is given up as a cure.
#define RESTART_AFTER_NS (400 * NS_PER_MS)
#define RESTART_AFTER_FRAMES 4
#define HEALTHY_FOR_RESTARTS 5

static int64_t patience_ns(const struct player *player)
{
    return MAX(RESTART_AFTER_NS, RESTART_AFTER_FRAMES * player->pace.period_ns);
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
                    player->output ? director_stillness_ns(&player->director) : TIME_NEVER);
}

static void advance(struct player *player, int64_t frame)
{
    int64_t clock_offset_ns = realtime_ns() + player->host->date_shift_ns - monotonic_ns();
    frame = MAX(frame, player->director.frame);
    // Time begins with the first frame that is shown.
    if (player->frames == 0) {
        frame = 0;
        pace_start(&player->pace, player->director.show->venue.panel.refresh_mhz, 0,
                   monotonic_ns());
    }
    director_advance(&player->director, frame,
                     pace_unix_time_of(&player->pace, frame, clock_offset_ns));
}

static int64_t next_frame(const struct player *player)
{
    return pace_next_frame(&player->pace, monotonic_ns());
}

static struct area draw(struct player *player)
{
    player->stale = false;
    player->output->rotation = show_screen(player->director.show)->rotation.degrees;
    return painter_draw(&player->painter, &player->director.cue,
                        output_back_buffer(player->output));
}

static void power_down(struct player *player)
{
    output_stop(player->output);
    rest(player, PLAYER_DARK);
}

static void show_next_frame(struct player *player)
{
    advance(player, MAX(next_frame(player), player->director.frame + !is_resting(player)));
    if (!director_is_powered(&player->director)) {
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
        painter_forget(&player->painter); // or this frame's damage would never be told
        wait_for(player, PLAYER_RETRYING, now_ns + player->pace.period_ns);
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
    if (!director_is_powered(&player->director)) {
        power_down(player);
        return;
    }
    painter_forget(&player->painter);
    draw(player);
    if (!output_start(player->output, &error)) {
        log_event(LOG_WARNING, "%s: %s", player_label(player), error->message);
        drop_output(player);
        player->host->on_lost(player->host->data, player->name);
        return;
    }
    if (player->state == PLAYER_DARK && player->director.show->clock_period_ns != TIME_NEVER)
        player->host->on_clocks_stale(player->host->data);
    player->frames++;
    player->unbroken = false;
    player->restart_after_ns = 0;
    pace_start(&player->pace, player->output->panel.refresh_mhz, player->director.frame,
               monotonic_ns());
    show_next_frame(player);
}

static void on_vblank(struct player *player, int64_t time_ns)
{
    int64_t elapsed = pace_advance(&player->pace, time_ns);
    player->missed += player->unbroken ? elapsed - 1 : 0;
    player->unbroken = true;
    if (player->stale || director_stillness_ns(&player->director) == 0)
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
        wait_for(player, PLAYER_PACING, pace_time_of(&player->pace, player->director.frame));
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
    player->missed += next_frame(player) - player->pace.frame - 1;
    start(player);
}

static void on_timer(void *data)
{
    struct player *player = data;
    if (is_resting(player))
        player_wake(player);
    else if (player->state == PLAYER_PACING)
        on_vblank(player, pace_time_of(&player->pace, player->director.frame));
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
    *player = (struct player){host, g_strdup(name), .director.power = host->first_power,
                              .painter.most_threads = ALL_CORES};
    timer_init(&player->timer, host->loop, on_timer, player);
    return player;
}

void player_destroy(gpointer data)
{
    struct player *player = data;
    drop_output(player);
    timer_finish(&player->timer);
    painter_finish(&player->painter);
    director_finish(&player->director);
    g_free(player->name);
    g_free(player);
}

static void set_show(struct player *player, struct show *show)
{
    if (player->director.show)
        player_direct(player);
    else
        pace_start(&player->pace, show->venue.panel.refresh_mhz, 0, monotonic_ns());
    director_set_show(&player->director, show);
    painter_set_show(&player->painter, show);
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

void player_set(struct player *player, struct output *output, struct show *show)
{
    if (show == player->director.show && output == player->output)
        return;
    // The old buffers stay on the screen until the new ones are there.
    struct output *old = output_ref(player->output);
    if (show != player->director.show)
        set_show(player, show);
    if (output != player->output)
        set_output(player, output);
    player_wake(player);
    output_unref(old);
}

struct director *player_direct(struct player *player)
{
    advance(player, is_resting(player) ? next_frame(player) - 1 : 0);
    return &player->director;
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
