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

static void wait_for(struct player *player, enum player_state state, int64_t until_ns)
{
    player->state = state;
    timer_set_at(&player->timer, until_ns);
}

static void stop(struct player *player, enum player_state state)
{
    player->state = state;
    player->unbroken = false;
    player->due_since_ns = player->restart_after_ns = 0;
    timer_stop(&player->timer);
}

static void draw(struct player *player, int64_t tick)
{
    player->tick = tick;
    player->stale = false;
    painter_draw(player->painter, tick, output_back_buffer(player->output));
}

static void show_next_frame(struct player *player)
{
    int64_t tick = pace_next_frame(&player->pace, monotonic_ns());
    draw(player, MAX(tick, player->tick + 1));
    int64_t now_ns = monotonic_ns();
    if (!player->due_since_ns)
        player->due_since_ns = now_ns;
    if (!player->restart_after_ns)
        player->restart_after_ns = now_ns + patience_ns(player);
    if (output_flip(player->output, NULL))
        wait_for(player, PLAYER_FLIPPING, now_ns + patience_ns(player));
    else
        wait_for(player, PLAYER_RETRYING, now_ns + player->pace.period_ns);
}

static void drop_output(struct player *player)
{
    stop(player, PLAYER_STOPPED);
    player->events = sd_event_source_disable_unref(player->events);
    g_clear_pointer(&player->output, output_unref);
}

static void start(struct player *player, int64_t tick)
{
    g_autoptr(GError) error = NULL;
    draw(player, tick);
    if (!output_start(player->output, &error)) {
        log_event(LOG_WARNING, "%s: %s", player_label(player), error->message);
        drop_output(player);
        player->on_lost(player->data, player);
        return;
    }
    player->frames++;
    player->unbroken = false;
    player->restart_after_ns = 0;
    pace_start(&player->pace, player->output->panel.refresh_mhz, tick, monotonic_ns());
    show_next_frame(player);
}

// The scene has moved on while nothing was shown.
static int64_t tick_to_start_at(const struct player *player)
{
    return player->pace.period_ns
               ? MAX(pace_next_frame(&player->pace, monotonic_ns()), player->tick)
               : 0;
}

static void on_vblank(struct player *player, int64_t time_ns)
{
    int64_t elapsed = pace_advance(&player->pace, time_ns);
    player->missed += player->unbroken ? elapsed - 1 : 0;
    player->unbroken = true;
    if (player->stale || !scene_is_still(player->scene))
        show_next_frame(player);
    else
        stop(player, PLAYER_IDLE);
}

static void on_flip(void *data, struct flip flip)
{
    struct player *player = data;
    if (player->state != PLAYER_FLIPPING)
        return;
    player->frames++;
    player->due_since_ns = player->restart_after_ns = 0;
    if (flip.on_vblank)
        on_vblank(player, flip.time_ns);
    else
        wait_for(player, PLAYER_PACING, pace_time_of(&player->pace, player->tick));
}

static void on_timer(void *data)
{
    struct player *player = data;
    if (player->state == PLAYER_PACING) {
        on_vblank(player, pace_time_of(&player->pace, player->tick));
    } else if (player->state == PLAYER_RETRYING && monotonic_ns() < player->restart_after_ns) {
        show_next_frame(player);
    } else {
        // If it was this process that stood still, the event is there and the display is well.
        int64_t frames = player->frames;
        output_dispatch(player->output);
        if (player->frames != frames)
            return;
        log_event(LOG_WARNING, "%s: frames are not getting through; setting the mode again",
                  player_label(player));
        int64_t tick = tick_to_start_at(player);
        player->missed += tick - player->pace.frame - 1;
        start(player, tick);
    }
}

static int on_events(G_GNUC_UNUSED sd_event_source *source, G_GNUC_UNUSED int fd,
                     G_GNUC_UNUSED uint32_t events, void *data)
{
    output_dispatch(((struct player *)data)->output);
    return 0;
}

struct player *player_create(sd_event *loop, const char *name,
                             void (*on_lost)(void *data, struct player *player), void *data)
{
    struct player *player = g_new(struct player, 1);
    *player =
        (struct player){.name = g_strdup(name), .loop = loop, .on_lost = on_lost, .data = data};
    timer_init(&player->timer, loop, on_timer, player);
    return player;
}

void player_destroy(gpointer data)
{
    struct player *player = data;
    drop_output(player);
    timer_finish(&player->timer);
    painter_destroy(player->painter);
    scene_unref(player->scene);
    g_free(player->name);
    g_free(player);
}

static void set_scene(struct player *player, struct scene *scene)
{
    if (player->scene)
        scene_continue(scene, player->scene, player->tick);
    painter_destroy(player->painter);
    scene_unref(player->scene);
    player->scene = scene_ref(scene);
    player->painter = painter_create(scene);
    player->stale = true;
}

static void set_output(struct player *player, struct output *output)
{
    // The old buffers stay on the screen until the new ones are there.
    struct output *old = output_ref(player->output);
    drop_output(player);
    player->output = output_ref(output);
    if (output) {
        output->on_flip = on_flip;
        output->data = player;
        // Should this fail, no flip is heard of, and the watchdog sees to it.
        sd_event_add_io(player->loop, &player->events, output->event_fd, EPOLLIN, on_events,
                        player);
        if (!player->suspended)
            start(player, tick_to_start_at(player));
    }
    output_unref(old);
}

void player_set(struct player *player, struct output *output, struct scene *scene)
{
    if (player->state == PLAYER_IDLE)
        player->tick = MAX(player->tick, tick_to_start_at(player) - 1);
    if (scene != player->scene)
        set_scene(player, scene);
    if (output != player->output)
        set_output(player, output);
    else if (player->state == PLAYER_IDLE && player->stale)
        show_next_frame(player);
}

void player_suspend(struct player *player, bool suspended)
{
    player->suspended = suspended;
    if (suspended)
        stop(player, PLAYER_STOPPED);
    else if (player->output)
        start(player, tick_to_start_at(player));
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
