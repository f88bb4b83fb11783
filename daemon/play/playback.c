#include "play/playback.h"

#include "base/clock.h"

void playback_init(struct playback *playback, enum power power)
{
    *playback = (struct playback){
        .sequencer.power = power,
        .scenes = g_ptr_array_new_with_free_func(scene_state_destroy),
        .drags = drags_create(),
    };
}

void playback_finish(struct playback *playback)
{
    g_ptr_array_unref(playback->scenes);
    drags_destroy(playback->drags);
    sequencer_finish(&playback->sequencer);
}

static struct scene_state *state_of(const struct playback *playback, int scene)
{
    return scene == NO_SCENE ? nullptr : playback->scenes->pdata[scene];
}

// On a wall a layer's place follows from the time alone.
static bool keeps_places(const struct playlist *playlist)
{
    return !playlist_screen(playlist)->on_wall;
}

// From the scene of the same name if that has one, and else from any.
static const struct layer_state *find_namesake(const struct playback *playback,
                                               const struct scene_state *same_scene,
                                               const char *name)
{
    const struct layer_state *found =
        same_scene ? scene_state_find_layer(same_scene, name) : nullptr;
    for (guint i = 0; !found && i < playback->scenes->len; i++)
        found = scene_state_find_layer(playback->scenes->pdata[i], name);
    return found;
}

static void continue_scene(const struct playback *playback, struct scene_state *state)
{
    const struct sequencer *sequencer = &playback->sequencer;
    const struct scene_state *same_scene =
        state_of(playback, playlist_find_scene(sequencer->playlist, scene_name(state->scene)));
    for (guint i = 0; i < state->scene->layers->len; i++) {
        const struct layer_state *namesake =
            find_namesake(playback, same_scene, layer_name(state->layers[i].layer));
        if (namesake)
            layer_state_continue(&state->layers[i], namesake, sequencer_tick(sequencer));
    }
}

// From one frame to the next, only those on the screen are kept up to date.
static void follow_drags_everywhere(struct playback *playback)
{
    for (guint i = 0; i < playback->scenes->len; i++)
        scene_state_follow_drags(playback->scenes->pdata[i], playback->drags);
}

void playback_set_playlist(struct playback *playback, struct playlist *playlist)
{
    const struct playlist *old = playback->sequencer.playlist;
    follow_drags_everywhere(playback);
    GPtrArray *scenes = g_ptr_array_new_with_free_func(scene_state_destroy);
    for (int i = 0; i < (int)playlist->scenes->len; i++) {
        struct scene_state *state =
            scene_state_create(playlist_scene(playlist, i), playback->drags);
        if (old && keeps_places(old) && keeps_places(playlist))
            continue_scene(playback, state);
        g_ptr_array_add(scenes, state);
    }
    g_ptr_array_unref(playback->scenes);
    playback->scenes = scenes;
    drags_prune(playback->drags, playlist->config);
    sequencer_set_playlist(&playback->sequencer, playlist);
}

bool playback_replace_layers(struct playback *playback, GHashTable *successors)
{
    struct sequencer *sequencer = &playback->sequencer;
    struct playlist *playlist = playlist_replace_layers(sequencer->playlist, successors);
    bool shows = false;
    for (int i = 0; i < (int)playlist->scenes->len; i++) {
        struct scene_state *state = state_of(playback, i);
        struct scene *scene = playlist_scene(playlist, i);
        if (scene == state->scene)
            continue;
        scene_state_follow_drags(state, playback->drags);
        if (scene_state_replace(state, scene, sequencer_tick(sequencer), keeps_places(playlist)))
            shows |= i == sequencer->scene || i == sequencer->fading;
    }
    return sequencer_replace_layers(sequencer, playlist) || shows;
}

static int64_t idle_at_us(const struct playback *playback)
{
    return playback->last_input_us + config_input(playback->sequencer.playlist->config)->idle_us;
}

// Hands what the gesture has moved since the last time to the scene that is showing.
static void pull_layers(struct playback *playback)
{
    const struct scene_state *showing = state_of(playback, playback->sequencer.scene);
    double distance[AXES];
    for (int axis = X; axis < AXES; axis++) {
        distance[axis] = playback->gesture.pan[axis] - playback->followed_pan[axis];
        playback->followed_pan[axis] = playback->gesture.pan[axis];
    }
    if (showing && (distance[X] != 0 || distance[Y] != 0))
        drags_pull(playback->drags, showing->scene, distance);
}

void playback_advance(struct playback *playback, int64_t frame, int64_t unix_ns)
{
    struct sequencer *sequencer = &playback->sequencer;
    struct gesture *gesture = &playback->gesture;
    int scene_before = sequencer->scene;
    int64_t before_us = sequencer->now_us;
    pull_layers(playback);
    sequencer->touched = gesture->pressed;
    sequencer_advance(sequencer, frame, unix_ns);

    // A fling was meant for the scene that it was made on.
    if (sequencer->scene != scene_before && !gesture->pressed)
        gesture_cancel(gesture);
    gesture_coast(gesture, (double)(sequencer->now_us - before_us) / G_USEC_PER_SEC);
    pull_layers(playback);
    int64_t idle_us = sequencer->now_us - MAX(before_us, idle_at_us(playback));
    if (!gesture->pressed && idle_us >= 0)
        drags_slide_back(playback->drags, (double)idle_us / G_USEC_PER_SEC);

    struct frame_state state = playback_frame(playback);
    scene_state_follow_drags(state.scene, playback->drags);
    if (state.fading)
        scene_state_follow_drags(state.fading, playback->drags);
}

struct frame_state playback_frame(const struct playback *playback)
{
    const struct sequencer *sequencer = &playback->sequencer;
    g_assert(sequencer->scene != NO_SCENE); // it has been advanced since it got its playlist
    return (struct frame_state){
        .scene = state_of(playback, sequencer->scene),
        .fading = state_of(playback, sequencer->fading),
        .weight = sequencer->weight,
        .tick = sequencer_tick(sequencer),
    };
}

int64_t playback_still_for_ns(const struct playback *playback)
{
    const struct sequencer *sequencer = &playback->sequencer;
    if (!sequencer_is_powered(sequencer))
        return sequencer_time_to_change_ns(sequencer);
    if (gesture_is_coasting(&playback->gesture) ||
        !scene_is_still(playback_frame(playback).scene->scene))
        return 0;
    int64_t wait_ns = sequencer_time_to_change_ns(sequencer);
    if (playback->gesture.pressed || drags_have_returned(playback->drags))
        return wait_ns;
    return MIN(wait_ns, MAX(idle_at_us(playback) - sequencer->now_us, 0) * NS_PER_US);
}

void playback_act(struct playback *playback, const struct action *action)
{
    playback->last_input_us = playback->sequencer.now_us;
    sequencer_act(&playback->sequencer, action);
}

const struct action *playback_action_at(const struct playback *playback, const double at[AXES])
{
    struct frame_state state = playback_frame(playback);
    const struct scene *scene = state.scene->scene;
    const struct screen *screen = &scene->screen;
    int on_panel[AXES];
    for (int axis = X; axis < AXES; axis++) {
        enum axis source = screen->rotation.source[axis];
        int last = screen->upright_size[source] - 1;
        int place = (int)CLAMP(at[source], 0, last);
        on_panel[axis] = screen->rotation.flipped[axis] ? last - place : place;
    }
    for (guint i = scene->layers->len; i-- > 0;) {
        const struct layer_config *config = scene_layer(scene, i)->config;
        if (config && config->tap.verb != ACTION_NONE &&
            layer_state_is_at(&state.scene->layers[i], screen, state.tick, on_panel))
            return &config->tap;
    }
    return &config_input(playback->sequencer.playlist->config)->tap;
}
