#include "scene/schedule.h"

#include "base/clock.h"
#include "config/time_window.h"

// Every minute is simply tried, which is right whatever daylight saving does.
#define MINUTES_SEARCHED_FOR_CHANGE 360
#define MINUTES_SEARCHED_FOR_GAP (7 * 24 * 60)

static const GArray *when_of(const struct playlist *playlist, guint scene)
{
    return playlist_scene(playlist, (int)scene)->config->when;
}

static const GArray *hours_of(const struct playlist *playlist)
{
    return playlist->target.display ? playlist->target.display->hours : nullptr;
}

int scenes_step(uint64_t scenes, int from, int direction)
{
    for (int i = 1; i <= MAX_SCENES; i++) {
        int scene = (int)floor_modulo(from + i * direction, MAX_SCENES);
        if (scenes_have(scenes, scene))
            return scene;
    }
    return from;
}

int scenes_first(uint64_t scenes)
{
    g_assert(scenes != 0);
    return __builtin_ctzll(scenes);
}

uint64_t schedule_regular_scenes(const struct playlist *playlist)
{
    uint64_t regular = 0;
    for (guint i = 0; i < playlist->scenes->len; i++) {
        const GArray *when = when_of(playlist, i);
        for (guint j = 0; j < (when ? when->len : 1); j++)
            regular |= (uint64_t)(!when || g_array_index(when, struct time_window, j).days) << i;
    }
    return regular;
}

uint64_t schedule_expired_scenes(const struct playlist *playlist, int64_t unix_ns)
{
    struct tm local = local_time_at(unix_ns);
    uint64_t expired = 0;
    for (guint i = 0; clock_was_set(&local) && i < playlist->scenes->len; i++) {
        const GArray *when = when_of(playlist, i);
        expired |= (uint64_t)(when && time_windows_are_past(when, &local)) << i;
    }
    // Then the first of them has to show after all, or the screen would be empty.
    return expired == schedule_regular_scenes(playlist) ? 0 : expired;
}

// The scenes that take turns: the first of these sets that has any.
static uint64_t choose_due(const struct playlist *playlist, uint64_t timely, uint64_t untimed,
                           int64_t unix_ns)
{
    const uint64_t choices[] = {
        timely & ~playlist->depleted,
        untimed & ~playlist->depleted,
        timely & ~playlist->blank,
        untimed & ~playlist->blank,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(choices); i++)
        if (choices[i])
            return choices[i];

    uint64_t current =
        schedule_regular_scenes(playlist) & ~schedule_expired_scenes(playlist, unix_ns);
    const uint64_t stand_ins[] = {current & ~playlist->depleted, current & ~playlist->blank, timely,
                                  untimed, current};
    for (size_t i = 0; i < G_N_ELEMENTS(stand_ins); i++)
        if (stand_ins[i])
            return UINT64_C(1) << scenes_first(stand_ins[i]);
    return 1;
}

bool schedule_has_content(const struct playlist *playlist, int64_t unix_ns)
{
    return (schedule_at(playlist, unix_ns).due & ~playlist->blank) != 0;
}

struct schedule schedule_at(const struct playlist *playlist, int64_t unix_ns)
{
    struct tm local = local_time_at(unix_ns);
    bool trusted = clock_was_set(&local);
    uint64_t timely = 0, untimed = 0, all = 0, regular = schedule_regular_scenes(playlist);
    for (guint i = 0; i < playlist->scenes->len; i++) {
        const GArray *when = when_of(playlist, i);
        all |= UINT64_C(1) << i;
        untimed |= (uint64_t)!when << i;
        timely |= (uint64_t)(when && trusted && time_windows_hold(when, &local)) << i;
    }
    uint64_t due = choose_due(playlist, timely, untimed, unix_ns);
    return (struct schedule){
        .due = due,
        .reachable = due | ((untimed | (all & ~regular)) & ~playlist->depleted),
        .powered = !hours_of(playlist) || !trusted || time_windows_hold(hours_of(playlist), &local),
        .gap = !timely && !untimed && trusted,
    };
}

static int64_t duration_us(const struct playlist *playlist, int scene)
{
    return playlist_scene(playlist, scene)->config->duration_us;
}

struct turn schedule_turn_at(const struct playlist *playlist, uint64_t due, struct turn turn,
                             int64_t now_us)
{
    int64_t round_us = 0;
    for (int scene = 0; scene < (int)playlist->scenes->len; scene++)
        if (scenes_have(due, scene))
            round_us += duration_us(playlist, scene);
    g_assert(round_us > 0);
    turn.start_us += (now_us - turn.start_us) / round_us * round_us;
    while (now_us - turn.start_us >= duration_us(playlist, turn.scene)) {
        turn.start_us += duration_us(playlist, turn.scene);
        turn.scene = scenes_step(due, turn.scene, 1);
    }
    return turn;
}

struct fade schedule_fade_at(const struct playlist *playlist, int scene, int64_t unix_ns)
{
    const int64_t now_us = unix_ns / NS_PER_US;
    const bool on_wall = playlist_screen(playlist)->on_wall;
    int64_t reach_us = playlist_scene(playlist, scene)->config->fade_us;
    // It goes back through the times at which the scene may have changed.
    int64_t since_us = now_us + 1;
    while (now_us - since_us < reach_us && since_us > 0) {
        int64_t then_us = since_us - 1;
        struct schedule schedule = schedule_at(playlist, then_us * NS_PER_US);
        bool take_turns = scenes_are_several(schedule.due);
        struct turn turn = {.scene = scenes_first(schedule.due)};
        if (on_wall && take_turns)
            turn = schedule_turn_at(playlist, schedule.due, turn, then_us);
        if (!schedule.powered || (turn.scene != scene && since_us > now_us))
            break;
        if (turn.scene != scene)
            return (struct fade){.from = turn.scene, .elapsed_us = now_us - since_us};
        if (take_turns)
            reach_us = MIN(reach_us, duration_us(playlist, scene));
        since_us = MAX(then_us - floor_modulo(then_us, US_PER_MINUTE), turn.start_us);
    }
    return (struct fade){.from = NO_SCENE};
}

bool schedule_has_windows(const struct playlist *playlist)
{
    for (guint i = 0; i < playlist->scenes->len; i++)
        if (when_of(playlist, i) && schedule_regular_scenes(playlist) >> i & 1)
            return true;
    return hours_of(playlist) != nullptr;
}

int64_t schedule_next_change(const struct playlist *playlist, const struct schedule *now,
                             int64_t unix_ns)
{
    if (!schedule_has_windows(playlist))
        return TIME_NEVER;
    int64_t time_ns = unix_ns - floor_modulo(unix_ns, NS_PER_MINUTE);
    for (int i = 0; i < MINUTES_SEARCHED_FOR_CHANGE; i++) {
        struct schedule then = schedule_at(playlist, time_ns += NS_PER_MINUTE);
        if (then.due != now->due || then.powered != now->powered)
            break;
    }
    return time_ns;
}

static void warn_of_gap(const struct playlist *playlist, int64_t unix_ns, struct report *report)
{
    for (guint i = 0; i < playlist->scenes->len; i++)
        if (!when_of(playlist, i))
            return;
    for (int minute = 0; minute < MINUTES_SEARCHED_FOR_GAP; minute++) {
        int64_t time_ns = unix_ns + minute * NS_PER_MINUTE;
        struct schedule schedule = schedule_at(playlist, time_ns);
        if (!schedule.gap || !schedule.powered)
            continue;
        struct tm local = local_time_at(time_ns);
        report_warning(
            report,
            section_place(&playlist_scene(playlist, scenes_first(schedule.due))->config->section,
                          "when"),
            "there is a gap with no scene due, as on %d-%02d-%02d at %02d:%02d, so this one shows then",
            local.tm_year + 1900, local.tm_mon + 1, local.tm_mday, local.tm_hour, local.tm_min);
        return;
    }
}

void schedule_warn_of_hours(const struct playlist *playlist, int64_t unix_ns, struct report *report)
{
    const GArray *hours = hours_of(playlist);
    if (!hours)
        return;
    struct tm local = local_time_at(unix_ns);
    if (clock_was_set(&local) && time_windows_are_past(hours, &local))
        report_warning(report, section_place(&playlist->target.display->section, "hours"),
                       "these dates are all past, so the screen never comes on again");
}

void schedule_warn(const struct playlist *playlist, int64_t unix_ns, struct report *report)
{
    warn_of_gap(playlist, unix_ns, report);
    schedule_warn_of_hours(playlist, unix_ns, report);
}
