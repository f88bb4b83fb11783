#include "scene/schedule.h"

#include "base/clock.h"
#include "config/time_window.h"

// Every minute is simply tried, which is right whatever daylight saving does.
#define MINUTES_SEARCHED_FOR_CHANGE 360
#define MINUTES_SEARCHED_FOR_GAP (7 * 24 * 60)

static const GArray *when_of(const struct show *show, guint scene)
{
    return show_scene(show, (int)scene)->config->when;
}

static const GArray *hours_of(const struct show *show)
{
    return show->venue.display ? show->venue.display->hours : NULL;
}

uint64_t schedule_regular_scenes(const struct show *show)
{
    uint64_t regular = 0;
    for (guint i = 0; i < show->scenes->len; i++) {
        const GArray *when = when_of(show, i);
        for (guint j = 0; j < (when ? when->len : 1); j++)
            regular |= (uint64_t)(!when || g_array_index(when, struct time_window, j).days) << i;
    }
    return regular;
}

struct agenda schedule_at(const struct show *show, int64_t unix_ns)
{
    struct tm local = local_time_at(unix_ns);
    bool trusted = clock_was_set(&local);
    uint64_t timely = 0, untimed = 0, all = 0, regular = schedule_regular_scenes(show);
    for (guint i = 0; i < show->scenes->len; i++) {
        const GArray *when = when_of(show, i);
        all |= UINT64_C(1) << i;
        untimed |= (uint64_t)!when << i;
        timely |= (uint64_t)(when && trusted && time_windows_hold(when, &local)) << i;
    }
    uint64_t due = timely ? timely : untimed ? untimed : regular ? regular & -regular : 1;
    return (struct agenda){
        .due = due,
        .reachable = due | untimed | (all & ~regular),
        .powered = !hours_of(show) || !trusted || time_windows_hold(hours_of(show), &local),
        .gap = !timely && !untimed && trusted,
    };
}

bool schedule_has_windows(const struct show *show)
{
    for (guint i = 0; i < show->scenes->len; i++)
        if (when_of(show, i) && schedule_regular_scenes(show) >> i & 1)
            return true;
    return hours_of(show) != NULL;
}

int64_t schedule_next_change(const struct show *show, const struct agenda *now, int64_t unix_ns)
{
    if (!schedule_has_windows(show))
        return TIME_NEVER;
    int64_t time_ns = unix_ns - floor_modulo(unix_ns, NS_PER_MINUTE);
    for (int i = 0; i < MINUTES_SEARCHED_FOR_CHANGE; i++) {
        struct agenda then = schedule_at(show, time_ns += NS_PER_MINUTE);
        if (then.due != now->due || then.powered != now->powered)
            break;
    }
    return time_ns;
}

void schedule_warn_of_gap(const struct show *show, struct report *report)
{
    for (guint i = 0; i < show->scenes->len; i++)
        if (!when_of(show, i))
            return;
    for (int minute = 0; minute < MINUTES_SEARCHED_FOR_GAP; minute++) {
        int64_t time_ns = show->unix_ns + minute * NS_PER_MINUTE;
        struct agenda agenda = schedule_at(show, time_ns);
        if (!agenda.gap || !agenda.powered)
            continue;
        struct tm local = local_time_at(time_ns);
        report_warning(
            report,
            section_place(&show_scene(show, __builtin_ctzll(agenda.due))->config->section, "when"),
            "there is a gap with no scene due, as on %d-%02d-%02d at %02d:%02d, so this one shows then",
            local.tm_year + 1900, local.tm_mon + 1, local.tm_mday, local.tm_hour, local.tm_min);
        return;
    }
}
