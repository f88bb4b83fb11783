#include "play/input_router.h"

#include "config/bindings.h"

// How far a tap may slip, as a share of the screen's shorter side.
#define SLOP 0.015

static const struct action *bound_action(const struct input_config *input, int key)
{
    const struct binding *binding = bindings_find(input->bindings, key);
    return binding ? &binding->action : nullptr;
}

static struct player *find_player_on(const GPtrArray *players, const char *connector)
{
    for (guint i = 0; i < players->len; i++) {
        struct player *player = players->pdata[i];
        if (player->output &&
            (!connector || g_ascii_strcasecmp(connector, player->output->name) == 0))
            return player;
    }
    return nullptr;
}

// A mouse may drag on past the edge, but starts each press on the screen.
static void locate(struct input_router *router, const struct screen *screen,
                   const struct user_event *event, bool pressed, double at[AXES])
{
    for (int along = X; along < AXES; along++) {
        enum axis axis = screen->rotation.source[along];
        double half = screen->upright_size[axis] / 2.0, *place = &router->from_center[axis];
        if (event->place == PLACE_ON_PANEL)
            *place = (2 * event->at[along] - 1) * (screen->rotation.flipped[along] ? -half : half);
        else if (event->place == PLACE_RELATIVE)
            *place += event->at[axis];
        if (!pressed)
            *place = CLAMP(*place, -half, half);
        at[axis] = half + *place;
    }
}

// Returns what a tap asks for, or null.
static const struct action *handle(struct playback *playback, const struct user_event *event,
                                   const double at[AXES])
{
    const struct screen *screen = playlist_screen(playback->sequencer.playlist);
    struct gesture *gesture = &playback->gesture;
    if (event->kind == EVENT_PRESS)
        gesture_press(gesture, at, event->time_ns);
    else if (event->kind == EVENT_MOVE)
        gesture_move(gesture, at, event->time_ns,
                     SLOP * MIN(screen->panel.width, screen->panel.height),
                     config_input(playback->sequencer.playlist->config)->drag && !screen->on_wall);
    else if (gesture_release(gesture, event->time_ns))
        return playback_action_at(playback, gesture->pressed_at);
    return nullptr;
}

static void point(struct input_router *router, struct player *player,
                  const struct user_event *event)
{
    struct playback *playback = player_sync(player);
    double at[AXES];
    locate(router, playlist_screen(playback->sequencer.playlist), event, playback->gesture.pressed,
           at);
    if (!sequencer_is_powered(&playback->sequencer) ||
        (!playback->gesture.pressed && event->kind != EVENT_PRESS))
        return;
    const struct action *action = handle(playback, event, at);
    if (event->kind == EVENT_PRESS && event->key)
        action = bound_action(config_input(playback->sequencer.playlist->config), event->key);
    playback_act(playback, action);
    player_wake(player);
}

void input_router_dispatch(struct input_router *router, const GPtrArray *players,
                           const struct user_event *event)
{
    struct player *pointed_at = event->kind == EVENT_KEY || event->kind == EVENT_CANCEL
                                    ? nullptr
                                    : find_player_on(players, event->output);
    if (pointed_at)
        point(router, pointed_at, event);
    for (guint i = 0; event->kind != EVENT_MOVE && i < players->len; i++) {
        struct player *player = players->pdata[i];
        struct playback *playback = player_sync(player);
        // Whatever became of its display meanwhile, no press outlasts the finger.
        if (event->kind == EVENT_KEY)
            playback_act(playback, bound_action(config_input(playback->sequencer.playlist->config),
                                                event->key));
        else if (playback->gesture.pressed && event->kind != EVENT_PRESS)
            gesture_cancel(&playback->gesture);
        else
            continue;
        player_wake(player);
    }
}
