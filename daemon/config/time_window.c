#include "config/time_window.h"

#include <string.h>

#include "config/scan.h"

#define DAYS_A_WEEK 7
#define EVERY_DAY 0x7fU
#define MINUTES_A_DAY (24 * 60)
#define DIGITS "0123456789"
#define MALFORMED ""

static bool scan_day(const char **at, int *day)
{
    static const char *const names[DAYS_A_WEEK] = {"monday", "tuesday",  "wednesday", "thursday",
                                                   "friday", "saturday", "sunday"};
    for (*day = 0; *day < DAYS_A_WEEK; ++*day) {
        g_autofree char *start = g_strndup(names[*day], 3);
        if (!scan_word(at, start))
            continue;
        for (const char *rest = names[*day] + 3; *rest && g_ascii_tolower(**at) == *rest; rest++)
            ++*at;
        return true;
    }
    return false;
}

// Leaves `days` as it is if none is named.
static bool scan_days(const char **at, unsigned *days)
{
    int day, last;
    if (!scan_day(at, &day))
        return true;
    *days = 0;
    do {
        last = day;
        if (scan_dash(at) && !scan_day(at, &last))
            return false;
        for (*days |= 1U << last; day != last; day = (day + 1) % DAYS_A_WEEK)
            *days |= 1U << day;
    } while (scan_word(at, ",") && scan_day(at, &day));
    return true;
}

// A date that is in no calendar comes out as G_DATE_BAD_JULIAN.
static bool scan_date(const char **at, guint32 *julian)
{
    const char *next = *at;
    int year, month, day;
    if (!scan_integer(&next, 1970, 9999, &year) || !scan_dash(&next) ||
        !scan_integer(&next, 0, 99, &month) || !scan_dash(&next) ||
        !scan_integer(&next, 0, 99, &day))
        return false;
    *julian = G_DATE_BAD_JULIAN;
    if (g_date_valid_dmy((GDateDay)day, (GDateMonth)month, (GDateYear)year)) {
        GDate date = {};
        g_date_set_dmy(&date, (GDateDay)day, (GDateMonth)month, (GDateYear)year);
        *julian = g_date_get_julian(&date);
    }
    *at = next;
    return true;
}

static bool scan_time(const char **at, int *minute)
{
    int hour;
    if (!scan_integer(at, 0, 99, &hour) || !scan_word(at, ":") || strspn(*at, DIGITS) != 2 ||
        !scan_integer(at, 0, 59, minute))
        return false;
    *minute += 60 * hour;
    return true;
}

static bool scan_times(const char **at, struct time_window *window)
{
    if (!scan_time(at, &window->start_minute) || !scan_dash(at))
        return false;
    window->end_has_two_digits = strspn(*at + strcspn(*at, DIGITS), DIGITS) == 2;
    return scan_time(at, &window->end_minute);
}

// Day 1 was a Monday.
static bool starts_on(const struct time_window *window, guint32 day)
{
    return window->days >> (day - 1) % DAYS_A_WEEK & 1 && day >= window->first_day &&
           day <= window->last_day;
}

static const char *fault_of_dates(const struct time_window *window)
{
    if (window->first_day == G_DATE_BAD_JULIAN || window->last_day == G_DATE_BAD_JULIAN)
        return "the calendar has no such date; the order is year, month, day";
    if (window->last_day < window->first_day)
        return "its last date is before its first";
    for (guint32 day = 0; day < DAYS_A_WEEK; day++)
        if (starts_on(window, window->first_day + day))
            return nullptr;
    return "none of its dates falls on one of its days";
}

static const char *fault_of_times(const struct time_window *window)
{
    if (window->start_minute >= MINUTES_A_DAY || window->end_minute > MINUTES_A_DAY)
        return "a day runs from 00:00 to 24:00, and a night is written like 18:00-02:00";
    return window->start_minute == window->end_minute
               ? "it ends when it starts; a whole day is 00:00-24:00"
               : nullptr;
}

// Returns null, MALFORMED, or why a window that is well formed makes no sense.
static const char *read_window(const char *text, struct time_window *window)
{
    *window = (struct time_window){
        .days = EVERY_DAY,
        .first_day = 1,
        .last_day = UINT32_MAX,
        .start_minute = 0,
        .end_minute = MINUTES_A_DAY,
    };
    bool never = scan_word(&text, "never");
    if (never || scan_word(&text, "always")) {
        window->days = never ? 0 : EVERY_DAY;
        return scan_end(&text) ? nullptr : MALFORMED;
    }
    if (scan_end(&text) || !scan_days(&text, &window->days))
        return MALFORMED;
    if (scan_date(&text, &window->first_day)) {
        window->last_day = window->first_day;
        if (scan_word(&text, "..") && !scan_date(&text, &window->last_day))
            return MALFORMED;
    }
    if (!scan_end(&text) && !scan_times(&text, window))
        return MALFORMED;
    if (!scan_end(&text))
        return scan_word(&text, ",") ? "each window takes a line of its own, with the same key"
                                     : MALFORMED;
    const char *fault = fault_of_dates(window);
    return fault ? fault : fault_of_times(window);
}

bool time_window_parse(const char *text, struct time_window *window)
{
    return !read_window(text, window);
}

const char *time_window_fault(const char *text)
{
    const char *fault = read_window(text, &(struct time_window){});
    return fault && *fault ? fault : nullptr;
}

static guint32 julian_day(const struct tm *local)
{
    GDate date = {};
    g_date_set_dmy(&date, (GDateDay)local->tm_mday, (GDateMonth)(local->tm_mon + 1),
                   (GDateYear)(local->tm_year + 1900));
    return g_date_get_julian(&date);
}

bool time_windows_hold(const GArray *windows, const struct tm *local)
{
    guint32 today = julian_day(local);
    int minute = local->tm_hour * 60 + local->tm_min;
    for (guint i = 0; i < windows->len; i++) {
        const struct time_window *window = &g_array_index(windows, struct time_window, i);
        bool started = minute >= window->start_minute, ended = minute >= window->end_minute;
        bool overnight = time_window_is_overnight(window);
        // The small hours belong to the day before.
        guint32 day = today - (overnight && !ended);
        if ((overnight ? started || !ended : started && !ended) && starts_on(window, day))
            return true;
    }
    return false;
}

bool time_windows_are_past(const GArray *windows, const struct tm *local)
{
    guint32 today = julian_day(local);
    int minute = local->tm_hour * 60 + local->tm_min;
    for (guint i = 0; i < windows->len; i++) {
        const struct time_window *window = &g_array_index(windows, struct time_window, i);
        if (window->last_day == UINT32_MAX)
            return false;
        guint32 last_day = window->last_day;
        while (!starts_on(window, last_day))
            last_day--;
        last_day += time_window_is_overnight(window);
        if (last_day > today || (last_day == today && minute < window->end_minute))
            return false;
    }
    return true;
}
