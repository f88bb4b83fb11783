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
    return playlist->target.display ? playlist->target.display->hours : NULL;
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
    uint64_t due = timely ? timely : untimed ? untimed : regular ? regular & -regular : 1;
    return (struct schedule){
        .due = due,
        .reachable = due | untimed | (all & ~regular),
        .powered = !hours_of(playlist) || !trusted || time_windows_hold(hours_of(playlist), &local),
        .gap = !timely && !untimed && trusted,
    };
}

bool schedule_has_windows(const struct playlist *playlist)
{
    for (guint i = 0; i < playlist->scenes->len; i++)
        if (when_of(playlist, i) && schedule_regular_scenes(playlist) >> i & 1)
            return true;
    return hours_of(playlist) != NULL;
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

void schedule_warn_of_gap(const struct playlist *playlist, struct report *report)
{
    for (guint i = 0; i < playlist->scenes->len; i++)
        if (!when_of(playlist, i))
            return;
    for (int minute = 0; minute < MINUTES_SEARCHED_FOR_GAP; minute++) {
        int64_t time_ns = playlist->unix_ns + minute * NS_PER_MINUTE;
        struct schedule schedule = schedule_at(playlist, time_ns);
        if (!schedule.gap || !schedule.powered)
            continue;
        struct tm local = local_time_at(time_ns);
        report_warning(
            report,
            section_place(&playlist_scene(playlist, __builtin_ctzll(schedule.due))->config->section,
                          "when"),
            "there is a gap with no scene due, as on %d-%02d-%02d at %02d:%02d, so this one shows then",
            local.tm_year + 1900, local.tm_mon + 1, local.tm_mday, local.tm_hour, local.tm_min);
        return;
    }
}
