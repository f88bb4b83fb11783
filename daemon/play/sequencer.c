#include "play/sequencer.h"

#include <math.h>

#include "base/clock.h"
#include "compose/compositor.h"
#include "play/layer_state.h"

#define RETURNING_SECONDS 0.3
#define MINUTES_SOUGHT (INT64_C(8) * 24 * 60)
#define FRAMES_SOUGHT 100000

static const struct scene_config *config_of(const struct sequencer *sequencer, int scene)
{
    return playlist_scene(sequencer->playlist, scene)->config;
}

static bool has(uint64_t scenes, int scene)
{
    return scene != NO_SCENE && scenes >> scene & 1;
}

static bool has_several(uint64_t scenes)
{
    return (scenes & (scenes - 1)) != 0;
}

// The next scene of the set in that direction, going round.
static int step(uint64_t scenes, int from, int direction)
{
    for (int i = 1; i <= MAX_SCENES; i++) {
        int scene = (int)floor_modulo(from + i * direction, MAX_SCENES);
        if (has(scenes, scene))
            return scene;
    }
    return from;
}

static int carry_over(const struct playlist *playlist, const struct playlist *old, int scene)
{
    return old && scene != NO_SCENE
               ? playlist_find_scene(playlist, scene_name(playlist_scene(old, scene)))
               : NO_SCENE;
}

void sequencer_set_playlist(struct sequencer *sequencer, struct playlist *playlist)
{
    struct playlist *old = sequencer->playlist;
    if (old)
        playlist_continue(playlist, old, &sequencer->state.instant);
    if (old && old->target.panel.refresh_mhz != playlist->target.panel.refresh_mhz) {
        sequencer->epoch_frame = sequencer->frame;
        sequencer->epoch_us = sequencer->now_us;
    }
    int *scenes[] = {&sequencer->state.scene, &sequencer->state.fading, &sequencer->turn,
                     &sequencer->held, &sequencer->visited};
    for (size_t i = 0; i < G_N_ELEMENTS(scenes); i++)
        *scenes[i] = carry_over(playlist, old, *scenes[i]);
    sequencer->schedule_minute = INT64_MIN;
    sequencer->playlist = playlist_ref(playlist);
    playlist_unref(old);
}

void sequencer_finish(struct sequencer *sequencer)
{
    playlist_unref(sequencer->playlist);
}

// On a wall, turns are counted from the start of Unix time, so that all players agree.
static int64_t turn_clock_us(const struct sequencer *sequencer)
{
    return playlist_screen(sequencer->playlist)->on_wall ? sequencer->unix_ns / NS_PER_US
                                                         : sequencer->now_us;
}

static void take_turns(struct sequencer *sequencer)
{
    uint64_t due = sequencer->schedule.due;
    int64_t now_us = turn_clock_us(sequencer), round_us = 0;
    bool on_wall = playlist_screen(sequencer->playlist)->on_wall;
    if (on_wall || !has(due, sequencer->turn) || sequencer->turn_start_us > now_us) {
        sequencer->turn = step(due, NO_SCENE, 1);
        sequencer->turn_start_us = on_wall ? 0 : now_us;
    }
    for (int scene = 0; scene < (int)sequencer->playlist->scenes->len; scene++)
        round_us += has(due, scene) ? config_of(sequencer, scene)->duration_us : 0;
    sequencer->turn_start_us += (now_us - sequencer->turn_start_us) / MAX(round_us, 1) * round_us;
    while (now_us - sequencer->turn_start_us >=
           config_of(sequencer, sequencer->turn)->duration_us) {
        sequencer->turn_start_us += config_of(sequencer, sequencer->turn)->duration_us;
        sequencer->turn = step(due, sequencer->turn, 1);
    }
}

static void fade_to(struct sequencer *sequencer, int scene)
{
    struct frame_state *state = &sequencer->state;
    int64_t length_us = config_of(sequencer, scene)->fade_us;
    if (scene != state->scene) {
        // Going back in the middle of a fade undoes it, and starts from the mix that is showing.
        bool back = scene == state->fading;
        sequencer->fade_start_us =
            sequencer->now_us -
            (back ? length_us * (FULL_WEIGHT - state->weight) / FULL_WEIGHT : 0);
        if (back || state->fading == NO_SCENE || 2 * state->weight > FULL_WEIGHT)
            state->fading = state->scene;
        state->scene = scene;
    }
    int64_t elapsed_us = sequencer->now_us - sequencer->fade_start_us;
    if (elapsed_us >= length_us || !sequencer_is_powered(sequencer))
        state->fading = NO_SCENE;
    state->weight = state->fading == NO_SCENE
                        ? FULL_WEIGHT
                        : (int)ratio_round(ratio_of(FULL_WEIGHT * elapsed_us, length_us));
}

static int64_t idle_at_us(const struct sequencer *sequencer)
{
    return sequencer->last_input_us + config_input(sequencer->playlist->config)->idle_us;
}

static void follow_drag(struct sequencer *sequencer, double seconds)
{
    struct instant *instant = &sequencer->state.instant;
    gesture_coast(&sequencer->gesture, seconds);
    bool idle = !sequencer->gesture.pressed && sequencer->now_us >= idle_at_us(sequencer);
    double returning =
        MIN(seconds, (double)(sequencer->now_us - idle_at_us(sequencer)) / G_USEC_PER_SEC);
    for (int axis = X; axis < AXES; axis++) {
        double pan = instant->pan[axis] = sequencer->gesture.pan[axis],
               unrest = pan - sequencer->rest[axis];
        if (idle)
            unrest = fabs(unrest) < 0.5 ? 0 : unrest * exp(-returning / RETURNING_SECONDS);
        sequencer->rest[axis] = pan - unrest;
        instant->unrest[axis] = unrest;
    }
}

static int64_t time_of_frames(const struct playlist *playlist, int64_t frames,
                              int64_t units_a_second)
{
    // Rounded up, so that a step which falls exactly on a frame is not put off to the next.
    return -ratio_floor_times(ratio_of(-1000 * units_a_second, playlist->target.panel.refresh_mhz),
                              frames);
}

void sequencer_advance(struct sequencer *sequencer, int64_t frame, int64_t unix_ns)
{
    const struct playlist *playlist = sequencer->playlist;
    int64_t before_us = sequencer->now_us;
    sequencer->frame = MAX(frame, sequencer->frame);
    sequencer->unix_ns = unix_ns;
    sequencer->now_us =
        sequencer->epoch_us +
        time_of_frames(playlist, sequencer->frame - sequencer->epoch_frame, G_USEC_PER_SEC);
    sequencer->state.instant.tick = playlist_screen(playlist)->on_wall ? unix_ns : sequencer->frame;
    if (sequencer->schedule_minute != unix_ns / NS_PER_MINUTE) {
        sequencer->schedule_minute = unix_ns / NS_PER_MINUTE;
        sequencer->schedule = schedule_at(playlist, unix_ns);
    }
    take_turns(sequencer);
    if (sequencer->now_us >= sequencer->visit_end_us && !sequencer->gesture.pressed)
        sequencer->visited = NO_SCENE;
    fade_to(sequencer, sequencer->visited != NO_SCENE ? sequencer->visited
                       : sequencer->held != NO_SCENE  ? sequencer->held
                                                      : sequencer->turn);
    follow_drag(sequencer, (double)(sequencer->now_us - before_us) / G_USEC_PER_SEC);
}

static void advance_from(struct sequencer *sequencer, int64_t frame, int64_t start_unix_ns)
{
    // Nanoseconds run out in the year 2262, which a frame number can lie beyond.
    int64_t last =
        (TIME_NEVER / 2 - start_unix_ns) / time_of_frames(sequencer->playlist, 1, NS_PER_SECOND);
    sequencer_advance(sequencer, frame,
                      start_unix_ns + time_of_frames(sequencer->playlist, MIN(frame, MAX(last, 0)),
                                                     NS_PER_SECOND));
}

void sequencer_seek(struct sequencer *sequencer, int64_t frame, int64_t start_unix_ns)
{
    const struct playlist *playlist = sequencer->playlist;
    int64_t a_minute = (int64_t)playlist->target.panel.refresh_mhz * 60 / 1000, longest_fade_us = 0;
    if (sequencer->state.scene == NO_SCENE)
        advance_from(sequencer, 0, start_unix_ns);
    for (int scene = 0; scene < (int)playlist->scenes->len; scene++)
        longest_fade_us = MAX(longest_fade_us, config_of(sequencer, scene)->fade_us);
    // Minute by minute for the schedule, but frame by frame where a minute ends, and through a
    // fade.
    int64_t fade_frames = longest_fade_us / time_of_frames(playlist, 1, G_USEC_PER_SEC) + 3;
    int64_t closely = frame - MIN(fade_frames, FRAMES_SOUGHT);
    while (playlist->scenes->len > 1 && sequencer->frame < frame - 1) {
        int64_t to_next_minute = (NS_PER_MINUTE - sequencer->unix_ns % NS_PER_MINUTE) /
                                 time_of_frames(playlist, 1, NS_PER_SECOND);
        int64_t next = MAX(sequencer->frame + to_next_minute, frame - MINUTES_SOUGHT * a_minute);
        next = MAX(MIN(next, closely), sequencer->frame + 1);
        advance_from(sequencer, next, start_unix_ns);
        // A fade that this step began did not begin here, and is over by the frame that is sought.
        if (next <= closely)
            sequencer->state.fading = NO_SCENE;
    }
    advance_from(sequencer, frame, start_unix_ns);
}

bool sequencer_is_powered(const struct sequencer *sequencer)
{
    return sequencer->power == POWER_BY_HOURS ? sequencer->schedule.powered
                                              : sequencer->power == POWER_ON;
}

int64_t sequencer_stillness_ns(const struct sequencer *sequencer)
{
    const struct frame_state *state = &sequencer->state;
    int64_t wait_us = TIME_NEVER;
    if (sequencer_is_powered(sequencer)) {
        if (state->fading != NO_SCENE || gesture_is_coasting(&sequencer->gesture) ||
            !scene_is_still(sequencer_scene(sequencer)))
            return 0;
        if (has_several(sequencer->schedule.due) && sequencer->held == NO_SCENE)
            wait_us = sequencer->turn_start_us +
                      config_of(sequencer, sequencer->turn)->duration_us - turn_clock_us(sequencer);
        if (sequencer->visited != NO_SCENE && !sequencer->gesture.pressed)
            wait_us = MIN(wait_us, sequencer->visit_end_us - sequencer->now_us);
        if (hypot(state->instant.unrest[X], state->instant.unrest[Y]) > 0 &&
            !sequencer->gesture.pressed)
            wait_us = MIN(wait_us, idle_at_us(sequencer) - sequencer->now_us);
    }
    int64_t change_ns =
        schedule_next_change(sequencer->playlist, &sequencer->schedule, sequencer->unix_ns);
    change_ns -= change_ns == TIME_NEVER ? 0 : sequencer->unix_ns;
    return wait_us < change_ns / NS_PER_US ? MAX(wait_us, 0) * NS_PER_US : change_ns;
}

bool sequencer_minds_clock(const struct sequencer *sequencer)
{
    return schedule_has_windows(sequencer->playlist) ||
           playlist_screen(sequencer->playlist)->on_wall;
}

void sequencer_hold(struct sequencer *sequencer, int scene)
{
    sequencer->held = scene;
    sequencer->visited = NO_SCENE;
}

static void visit(struct sequencer *sequencer, int scene, int64_t length_us)
{
    sequencer->visited = scene;
    sequencer->visit_end_us = sequencer->now_us + length_us;
}

void sequencer_skip(struct sequencer *sequencer)
{
    int next = step(schedule_regular_scenes(sequencer->playlist), sequencer->state.scene, 1);
    if (sequencer->held != NO_SCENE) {
        sequencer_hold(sequencer, next);
    } else if (has_several(sequencer->schedule.due) &&
               !playlist_screen(sequencer->playlist)->on_wall) {
        sequencer->turn = step(sequencer->schedule.due, sequencer->state.scene, 1);
        sequencer->turn_start_us = sequencer->now_us;
        sequencer->visited = NO_SCENE;
    } else {
        visit(sequencer, next, config_of(sequencer, next)->duration_us);
    }
}

void sequencer_resume(struct sequencer *sequencer)
{
    sequencer_hold(sequencer, NO_SCENE);
    sequencer->power = POWER_BY_HOURS;
}

void sequencer_act(struct sequencer *sequencer, const struct action *action)
{
    int scene = sequencer->visited, shown = sequencer->state.scene;
    sequencer->last_input_us = sequencer->now_us;
    if (action && (action->verb == ACTION_NEXT || action->verb == ACTION_PREVIOUS))
        scene = step(sequencer->schedule.reachable, shown, action->verb == ACTION_NEXT ? 1 : -1);
    else if (action && action->verb == ACTION_RESUME)
        scene = NO_SCENE;
    else if (action && action->verb == ACTION_SHOW &&
             playlist_find_scene(sequencer->playlist, action->scene) != NO_SCENE)
        scene = playlist_find_scene(sequencer->playlist, action->scene);
    visit(sequencer, scene, config_input(sequencer->playlist->config)->idle_us);
}

const struct action *sequencer_action_at(const struct sequencer *sequencer, const double at[AXES])
{
    const struct scene *scene = sequencer_scene(sequencer);
    const struct screen *screen = &scene->screen;
    int on_panel[AXES];
    for (int axis = X; axis < AXES; axis++) {
        enum axis source = screen->rotation.source[axis];
        int last = screen->upright_size[source] - 1, place = (int)CLAMP(at[source], 0, last);
        on_panel[axis] = screen->rotation.flipped[axis] ? last - place : place;
    }
    for (guint i = scene->layers->len; i-- > 0;) {
        const struct layer *layer = scene->layers->pdata[i];
        if (layer->config && layer->config->tap.verb != ACTION_NONE &&
            layer_is_at(layer, screen, &sequencer->state.instant, on_panel))
            return &layer->config->tap;
    }
    return &config_input(sequencer->playlist->config)->tap;
}
