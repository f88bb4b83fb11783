#include "service/audience.h"

#include "config/bindings.h"

// How far a tap may slip, as a share of the screen's shorter side.
#define SLOP 0.015

static const struct action *bound_action(const struct input_config *input, int key)
{
    const struct binding *binding = bindings_find(input->bindings, key);
    return binding ? &binding->action : NULL;
}

static struct player *find_player(const GPtrArray *players, const char *connector)
{
    for (guint i = 0; i < players->len; i++) {
        struct player *player = players->pdata[i];
        if (player->output &&
            (!connector || g_ascii_strcasecmp(connector, player->output->name) == 0))
            return player;
    }
    return NULL;
}

// A mouse may drag on past the edge, but starts each press on the screen.
static void locate(struct audience *audience, const struct screen *screen, const struct deed *deed,
                   bool pressed, double at[AXES])
{
    for (int along = X; along < AXES; along++) {
        enum axis axis = screen->rotation.source[along];
        double half = screen->upright_size[axis] / 2.0, *place = &audience->from_center[axis];
        if (deed->place == PLACE_ON_PANEL)
            *place = (2 * deed->at[along] - 1) * (screen->rotation.flipped[along] ? -half : half);
        else if (deed->place == PLACE_RELATIVE)
            *place += deed->at[axis];
        if (!pressed)
            *place = CLAMP(*place, -half, half);
        at[axis] = half + *place;
    }
}

// Returns what a tap asks for, or NULL.
static const struct action *handle(struct director *director, const struct deed *deed,
                                   const double at[AXES])
{
    const struct screen *screen = show_screen(director->show);
    struct gesture *gesture = &director->gesture;
    if (deed->kind == DEED_PRESS)
        gesture_press(gesture, at, deed->time_ns);
    else if (deed->kind == DEED_MOVE)
        gesture_move(gesture, at, deed->time_ns,
                     SLOP * MIN(screen->panel.width, screen->panel.height),
                     config_input(director->show->config)->drag && !screen->on_wall);
    else if (gesture_release(gesture, deed->time_ns))
        return director_action_at(director, gesture->pressed_at);
    return NULL;
}

static void point(struct audience *audience, struct player *player, const struct deed *deed)
{
    struct director *director = player_direct(player);
    double at[AXES];
    locate(audience, show_screen(director->show), deed, director->gesture.pressed, at);
    if (!director_is_powered(director) || (!director->gesture.pressed && deed->kind != DEED_PRESS))
        return;
    const struct action *action = handle(director, deed, at);
    if (deed->kind == DEED_PRESS && deed->key)
        action = bound_action(config_input(director->show->config), deed->key);
    director_act(director, action);
    player_wake(player);
}

void audience_act(struct audience *audience, const GPtrArray *players, const struct deed *deed)
{
    struct player *pointed_at = deed->kind == DEED_KEY || deed->kind == DEED_CANCEL
                                    ? NULL
                                    : find_player(players, deed->output);
    if (pointed_at)
        point(audience, pointed_at, deed);
    for (guint i = 0; deed->kind != DEED_MOVE && i < players->len; i++) {
        struct player *player = players->pdata[i];
        struct director *director = player_direct(player);
        // Whatever became of its display meanwhile, no press outlasts the finger.
        if (deed->kind == DEED_KEY)
            director_act(director, bound_action(config_input(director->show->config), deed->key));
        else if (director->gesture.pressed && deed->kind != DEED_PRESS)
            gesture_cancel(&director->gesture);
        else
            continue;
        player_wake(player);
    }
}
