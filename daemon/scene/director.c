#include "scene/director.h"

#include <math.h>

#include "base/clock.h"
#include "compose/compositor.h"
#include "scene/movement.h"

#define RETURNING_SECONDS 0.3
#define MINUTES_SOUGHT (INT64_C(8) * 24 * 60)
#define FRAMES_SOUGHT 100000

static const struct scene_config *config_of(const struct director *director, int scene)
{
    return show_scene(director->show, scene)->config;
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
    for (int i = 1; i <= MOST_SCENES; i++) {
        int scene = (int)floor_modulo(from + i * direction, MOST_SCENES);
        if (has(scenes, scene))
            return scene;
    }
    return from;
}

static int carry_over(const struct show *show, const struct show *old, int scene)
{
    return old && scene != NO_SCENE ? show_find_scene(show, scene_name(show_scene(old, scene)))
                                    : NO_SCENE;
}

void director_set_show(struct director *director, struct show *show)
{
    struct show *old = director->show;
    if (old)
        show_continue(show, old, &director->cue.instant);
    if (old && old->venue.panel.refresh_mhz != show->venue.panel.refresh_mhz) {
        director->epoch_frame = director->frame;
        director->epoch_us = director->now_us;
    }
    int *scenes[] = {&director->cue.scene, &director->cue.fading, &director->turn, &director->held,
                     &director->visited};
    for (size_t i = 0; i < G_N_ELEMENTS(scenes); i++)
        *scenes[i] = carry_over(show, old, *scenes[i]);
    director->agenda_minute = INT64_MIN;
    director->show = show_ref(show);
    show_unref(old);
}

void director_finish(struct director *director)
{
    show_unref(director->show);
}

// On a wall, turns are counted from the start of Unix time, so that all players agree.
static int64_t turn_clock_us(const struct director *director)
{
    return show_screen(director->show)->on_wall ? director->unix_ns / NS_PER_US : director->now_us;
}

static void take_turns(struct director *director)
{
    uint64_t due = director->agenda.due;
    int64_t now_us = turn_clock_us(director), round_us = 0;
    bool on_wall = show_screen(director->show)->on_wall;
    if (on_wall || !has(due, director->turn) || director->turn_start_us > now_us) {
        director->turn = step(due, NO_SCENE, 1);
        director->turn_start_us = on_wall ? 0 : now_us;
    }
    for (int scene = 0; scene < (int)director->show->scenes->len; scene++)
        round_us += has(due, scene) ? config_of(director, scene)->duration_us : 0;
    director->turn_start_us += (now_us - director->turn_start_us) / MAX(round_us, 1) * round_us;
    while (now_us - director->turn_start_us >= config_of(director, director->turn)->duration_us) {
        director->turn_start_us += config_of(director, director->turn)->duration_us;
        director->turn = step(due, director->turn, 1);
    }
}

static void fade_to(struct director *director, int scene)
{
    struct cue *cue = &director->cue;
    int64_t length_us = config_of(director, scene)->fade_us;
    if (scene != cue->scene) {
        // Going back in the middle of a fade undoes it, and starts from the mix that is showing.
        bool back = scene == cue->fading;
        director->fade_start_us =
            director->now_us - (back ? length_us * (FULL_WEIGHT - cue->weight) / FULL_WEIGHT : 0);
        if (back || cue->fading == NO_SCENE || 2 * cue->weight > FULL_WEIGHT)
            cue->fading = cue->scene;
        cue->scene = scene;
    }
    int64_t elapsed_us = director->now_us - director->fade_start_us;
    if (elapsed_us >= length_us || !director_is_powered(director))
        cue->fading = NO_SCENE;
    cue->weight = cue->fading == NO_SCENE
                      ? FULL_WEIGHT
                      : (int)ratio_round(ratio_of(FULL_WEIGHT * elapsed_us, length_us));
}

static int64_t idle_at_us(const struct director *director)
{
    return director->last_input_us + config_input(director->show->config)->idle_us;
}

static void follow_drag(struct director *director, double seconds)
{
    struct instant *instant = &director->cue.instant;
    gesture_coast(&director->gesture, seconds);
    bool idle = !director->gesture.pressed && director->now_us >= idle_at_us(director);
    double returning =
        MIN(seconds, (double)(director->now_us - idle_at_us(director)) / G_USEC_PER_SEC);
    for (int axis = X; axis < AXES; axis++) {
        double pan = instant->pan[axis] = director->gesture.pan[axis],
               unrest = pan - director->rest[axis];
        if (idle)
            unrest = fabs(unrest) < 0.5 ? 0 : unrest * exp(-returning / RETURNING_SECONDS);
        director->rest[axis] = pan - unrest;
        instant->unrest[axis] = unrest;
    }
}

static int64_t time_of_frames(const struct show *show, int64_t frames, int64_t units_a_second)
{
    // Rounded up, so that a step which falls exactly on a frame is not put off to the next.
    return -ratio_floor_times(ratio_of(-1000 * units_a_second, show->venue.panel.refresh_mhz),
                              frames);
}

void director_advance(struct director *director, int64_t frame, int64_t unix_ns)
{
    const struct show *show = director->show;
    int64_t before_us = director->now_us;
    director->frame = MAX(frame, director->frame);
    director->unix_ns = unix_ns;
    director->now_us =
        director->epoch_us +
        time_of_frames(show, director->frame - director->epoch_frame, G_USEC_PER_SEC);
    director->cue.instant.tick = show_screen(show)->on_wall ? unix_ns : director->frame;
    if (director->agenda_minute != unix_ns / NS_PER_MINUTE) {
        director->agenda_minute = unix_ns / NS_PER_MINUTE;
        director->agenda = schedule_at(show, unix_ns);
    }
    take_turns(director);
    if (director->now_us >= director->visit_end_us && !director->gesture.pressed)
        director->visited = NO_SCENE;
    fade_to(director, director->visited != NO_SCENE ? director->visited
                      : director->held != NO_SCENE  ? director->held
                                                    : director->turn);
    follow_drag(director, (double)(director->now_us - before_us) / G_USEC_PER_SEC);
}

static void advance_from(struct director *director, int64_t frame, int64_t start_unix_ns)
{
    // Nanoseconds run out in the year 2262, which a frame number can lie beyond.
    int64_t last =
        (TIME_NEVER / 2 - start_unix_ns) / time_of_frames(director->show, 1, NS_PER_SECOND);
    director_advance(director, frame,
                     start_unix_ns +
                         time_of_frames(director->show, MIN(frame, MAX(last, 0)), NS_PER_SECOND));
}

void director_seek(struct director *director, int64_t frame, int64_t start_unix_ns)
{
    const struct show *show = director->show;
    int64_t a_minute = (int64_t)show->venue.panel.refresh_mhz * 60 / 1000, longest_fade_us = 0;
    if (director->cue.scene == NO_SCENE)
        advance_from(director, 0, start_unix_ns);
    for (int scene = 0; scene < (int)show->scenes->len; scene++)
        longest_fade_us = MAX(longest_fade_us, config_of(director, scene)->fade_us);
    // Minute by minute for the schedule, but frame by frame where a minute ends, and through a
    // fade.
    int64_t fade_frames = longest_fade_us / time_of_frames(show, 1, G_USEC_PER_SEC) + 3;
    int64_t closely = frame - MIN(fade_frames, FRAMES_SOUGHT);
    while (show->scenes->len > 1 && director->frame < frame - 1) {
        int64_t to_next_minute = (NS_PER_MINUTE - director->unix_ns % NS_PER_MINUTE) /
                                 time_of_frames(show, 1, NS_PER_SECOND);
        int64_t next = MAX(director->frame + to_next_minute, frame - MINUTES_SOUGHT * a_minute);
        next = MAX(MIN(next, closely), director->frame + 1);
        advance_from(director, next, start_unix_ns);
        // A fade that this step began did not begin here, and is over by the frame that is sought.
        if (next <= closely)
            director->cue.fading = NO_SCENE;
    }
    advance_from(director, frame, start_unix_ns);
}

bool director_is_powered(const struct director *director)
{
    return director->power == POWER_BY_HOURS ? director->agenda.powered
                                             : director->power == POWER_ON;
}

int64_t director_stillness_ns(const struct director *director)
{
    const struct cue *cue = &director->cue;
    int64_t wait_us = TIME_NEVER;
    if (director_is_powered(director)) {
        if (cue->fading != NO_SCENE || gesture_is_coasting(&director->gesture) ||
            !scene_is_still(director_scene(director)))
            return 0;
        if (has_several(director->agenda.due) && director->held == NO_SCENE)
            wait_us = director->turn_start_us + config_of(director, director->turn)->duration_us -
                      turn_clock_us(director);
        if (director->visited != NO_SCENE && !director->gesture.pressed)
            wait_us = MIN(wait_us, director->visit_end_us - director->now_us);
        if (hypot(cue->instant.unrest[X], cue->instant.unrest[Y]) > 0 && !director->gesture.pressed)
            wait_us = MIN(wait_us, idle_at_us(director) - director->now_us);
    }
    int64_t change_ns = schedule_next_change(director->show, &director->agenda, director->unix_ns);
    change_ns -= change_ns == TIME_NEVER ? 0 : director->unix_ns;
    return wait_us < change_ns / NS_PER_US ? MAX(wait_us, 0) * NS_PER_US : change_ns;
}

bool director_minds_clock(const struct director *director)
{
    return schedule_has_windows(director->show) || show_screen(director->show)->on_wall;
}

void director_hold(struct director *director, int scene)
{
    director->held = scene;
    director->visited = NO_SCENE;
}

static void visit(struct director *director, int scene, int64_t length_us)
{
    director->visited = scene;
    director->visit_end_us = director->now_us + length_us;
}

void director_skip(struct director *director)
{
    int next = step(schedule_regular_scenes(director->show), director->cue.scene, 1);
    if (director->held != NO_SCENE) {
        director_hold(director, next);
    } else if (has_several(director->agenda.due) && !show_screen(director->show)->on_wall) {
        director->turn = step(director->agenda.due, director->cue.scene, 1);
        director->turn_start_us = director->now_us;
        director->visited = NO_SCENE;
    } else {
        visit(director, next, config_of(director, next)->duration_us);
    }
}

void director_resume(struct director *director)
{
    director_hold(director, NO_SCENE);
    director->power = POWER_BY_HOURS;
}

void director_act(struct director *director, const struct action *action)
{
    int scene = director->visited, shown = director->cue.scene;
    director->last_input_us = director->now_us;
    if (action && (action->verb == ACTION_NEXT || action->verb == ACTION_PREVIOUS))
        scene = step(director->agenda.reachable, shown, action->verb == ACTION_NEXT ? 1 : -1);
    else if (action && action->verb == ACTION_RESUME)
        scene = NO_SCENE;
    else if (action && action->verb == ACTION_SHOW &&
             show_find_scene(director->show, action->scene) != NO_SCENE)
        scene = show_find_scene(director->show, action->scene);
    visit(director, scene, config_input(director->show->config)->idle_us);
}

const struct action *director_action_at(const struct director *director, const double at[AXES])
{
    const struct scene *scene = director_scene(director);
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
            layer_is_at(layer, screen, &director->cue.instant, on_panel))
            return &layer->config->tap;
    }
    return &config_input(director->show->config)->tap;
}
