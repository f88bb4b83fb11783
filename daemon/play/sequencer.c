#include "play/sequencer.h"

#include "base/clock.h"
#include "compose/compositor.h"

static const struct scene_config *config_of(const struct sequencer *sequencer, int scene)
{
    return playlist_scene(sequencer->playlist, scene)->config;
}

static bool is_on_wall(const struct sequencer *sequencer)
{
    return playlist_screen(sequencer->playlist)->on_wall;
}

static int carry_over(const struct playlist *playlist, const struct playlist *old, int scene)
{
    if (!old || scene == NO_SCENE)
        return NO_SCENE;
    return playlist_find_scene(playlist, scene_name(playlist_scene(old, scene)));
}

void sequencer_set_playlist(struct sequencer *sequencer, struct playlist *playlist)
{
    struct playlist *old = sequencer->playlist;
    if (old && old->target.panel.refresh_mhz != playlist->target.panel.refresh_mhz) {
        sequencer->epoch_frame = sequencer->frame;
        sequencer->epoch_us = sequencer->now_us;
    }
    int *scenes[] = {&sequencer->scene, &sequencer->fading, &sequencer->turn.scene,
                     &sequencer->held, &sequencer->visited};
    for (size_t i = 0; i < G_N_ELEMENTS(scenes); i++)
        *scenes[i] = carry_over(playlist, old, *scenes[i]);
    sequencer->schedule_minute = INT64_MIN;
    sequencer->playlist = playlist_ref(playlist);
    playlist_unref(old);
}

bool sequencer_replace_layers(struct sequencer *sequencer, struct playlist *playlist)
{
    struct playlist *old = sequencer->playlist;
    bool reschedules = playlist->depleted != old->depleted || playlist->blank != old->blank;
    if (reschedules)
        sequencer->schedule_minute = INT64_MIN;
    sequencer->playlist = playlist;
    playlist_unref(old);
    return reschedules;
}

void sequencer_finish(struct sequencer *sequencer)
{
    playlist_unref(sequencer->playlist);
}

// On a wall, turns are counted from the start of Unix time, so that all players agree.
static int64_t turn_clock_us(const struct sequencer *sequencer)
{
    return is_on_wall(sequencer) ? sequencer->unix_ns / NS_PER_US : sequencer->now_us;
}

static void take_turns(struct sequencer *sequencer)
{
    uint64_t due = sequencer->schedule.due;
    int64_t now_us = turn_clock_us(sequencer);
    struct turn turn = sequencer->turn;
    if (is_on_wall(sequencer))
        turn = (struct turn){.scene = scenes_first(due), .start_us = 0};
    else if (!scenes_have(due, turn.scene) || turn.start_us > now_us)
        turn = (struct turn){.scene = scenes_first(due), .start_us = now_us};
    sequencer->turn = schedule_turn_at(sequencer->playlist, due, turn, now_us);
}

// With nothing shown so far, it goes into the fade that the schedule has under way.
static void join_fade(struct sequencer *sequencer, int scene)
{
    sequencer->scene = scene;
    sequencer->fading = NO_SCENE;
    if (sequencer->held != NO_SCENE || sequencer->visited != NO_SCENE)
        return;
    struct fade fade = schedule_fade_at(sequencer->playlist, scene, sequencer->unix_ns);
    // Whoever names the minute at which a scene is due wants to see that scene, and not the one
    // that is about to give way to it.
    if (fade.elapsed_us == 0 && config_of(sequencer, scene)->fade_us < US_PER_MINUTE)
        return;
    sequencer->fading = fade.from;
    sequencer->fade_start_us = sequencer->now_us - fade.elapsed_us;
}

// Only two scenes can be mixed, so a fade that is cut short goes on from the stronger of its two.
static void begin_fade(struct sequencer *sequencer, int scene)
{
    bool goes_back = scene == sequencer->fading;
    sequencer->fade_start_us = sequencer->now_us;
    if (goes_back) {
        // It starts from the mix that is showing.
        int64_t length_us = config_of(sequencer, scene)->fade_us;
        sequencer->fade_start_us -= length_us * (FULL_WEIGHT - sequencer->weight) / FULL_WEIGHT;
    }
    if (goes_back || sequencer->fading == NO_SCENE || 2 * sequencer->weight > FULL_WEIGHT)
        sequencer->fading = sequencer->scene;
    sequencer->scene = scene;
}

static void go_on_fading(struct sequencer *sequencer)
{
    int64_t length_us = config_of(sequencer, sequencer->scene)->fade_us;
    int64_t elapsed_us = sequencer->now_us - sequencer->fade_start_us;
    if (elapsed_us >= length_us || !sequencer_is_powered(sequencer))
        sequencer->fading = NO_SCENE;
    if (sequencer->fading == NO_SCENE)
        sequencer->weight = FULL_WEIGHT;
    else
        sequencer->weight = (int)ratio_round(ratio_of(FULL_WEIGHT * elapsed_us, length_us));
}

static int wanted_scene(const struct sequencer *sequencer)
{
    if (sequencer->visited != NO_SCENE)
        return sequencer->visited;
    return sequencer->held != NO_SCENE ? sequencer->held : sequencer->turn.scene;
}

void sequencer_advance(struct sequencer *sequencer, int64_t frame, int64_t unix_ns)
{
    const struct playlist *playlist = sequencer->playlist;
    sequencer->frame = MAX(frame, sequencer->frame);
    sequencer->unix_ns = unix_ns;
    // Rounded up, so that a step which falls exactly on a frame is not put off to the next.
    struct ratio frame_us = ratio_of(NS_PER_SECOND, playlist->target.panel.refresh_mhz);
    sequencer->now_us =
        sequencer->epoch_us + ratio_ceil_times(frame_us, sequencer->frame - sequencer->epoch_frame);
    if (sequencer->schedule_minute != unix_ns / NS_PER_MINUTE) {
        sequencer->schedule_minute = unix_ns / NS_PER_MINUTE;
        sequencer->schedule = schedule_at(playlist, unix_ns);
    }
    take_turns(sequencer);
    if (sequencer->now_us >= sequencer->visit_end_us && !sequencer->touched)
        sequencer->visited = NO_SCENE;

    int scene = wanted_scene(sequencer);
    if (sequencer->scene == NO_SCENE)
        join_fade(sequencer, scene);
    else if (sequencer->scene != scene)
        begin_fade(sequencer, scene);
    go_on_fading(sequencer);
}

void sequencer_rejoin(struct sequencer *sequencer)
{
    sequencer->scene = NO_SCENE;
}

bool sequencer_is_powered(const struct sequencer *sequencer)
{
    if (sequencer->power == POWER_BY_HOURS)
        return sequencer->schedule.powered;
    return sequencer->power == POWER_ON;
}

int64_t sequencer_turn_left_us(const struct sequencer *sequencer)
{
    const struct turn *turn = &sequencer->turn;
    if (!scenes_are_several(sequencer->schedule.due) || sequencer->held != NO_SCENE)
        return TIME_NEVER;
    return turn->start_us + config_of(sequencer, turn->scene)->duration_us -
           turn_clock_us(sequencer);
}

int64_t sequencer_time_to_change_ns(const struct sequencer *sequencer)
{
    if (sequencer->fading != NO_SCENE)
        return 0;
    int64_t wait_us = TIME_NEVER;
    if (sequencer_is_powered(sequencer)) {
        wait_us = sequencer_turn_left_us(sequencer);
        if (sequencer->visited != NO_SCENE && !sequencer->touched)
            wait_us = MIN(wait_us, sequencer->visit_end_us - sequencer->now_us);
    }
    int64_t wait_ns = wait_us == TIME_NEVER ? TIME_NEVER : MAX(wait_us, 0) * NS_PER_US;
    int64_t change_ns =
        schedule_next_change(sequencer->playlist, &sequencer->schedule, sequencer->unix_ns);
    return change_ns == TIME_NEVER ? wait_ns : MIN(wait_ns, change_ns - sequencer->unix_ns);
}

bool sequencer_minds_clock(const struct sequencer *sequencer)
{
    return schedule_has_windows(sequencer->playlist) || is_on_wall(sequencer);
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
    uint64_t due = sequencer->schedule.due;
    int next = scenes_step(schedule_regular_scenes(sequencer->playlist), sequencer->scene, 1);
    if (sequencer->held != NO_SCENE) {
        sequencer_hold(sequencer, next);
    } else if (scenes_are_several(due) && !is_on_wall(sequencer)) {
        sequencer->turn.scene = scenes_step(due, sequencer->scene, 1);
        sequencer->turn.start_us = sequencer->now_us;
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

static int scene_to_visit(const struct sequencer *sequencer, const struct action *action)
{
    switch (action ? action->verb : ACTION_NONE) {
    case ACTION_NEXT:
        return scenes_step(sequencer->schedule.reachable, sequencer->scene, 1);
    case ACTION_PREVIOUS:
        return scenes_step(sequencer->schedule.reachable, sequencer->scene, -1);
    case ACTION_RESUME:
        return NO_SCENE;
    case ACTION_SHOW: {
        // It may be another display's.
        int scene = playlist_find_scene(sequencer->playlist, action->scene);
        return scene != NO_SCENE ? scene : sequencer->visited;
    }
    default:
        return sequencer->visited;
    }
}

void sequencer_act(struct sequencer *sequencer, const struct action *action)
{
    visit(sequencer, scene_to_visit(sequencer, action),
          config_input(sequencer->playlist->config)->idle_us);
}
