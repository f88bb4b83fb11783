#include "config/window.h"

#include <string.h>

#include "config/scan.h"

#define DAYS_A_WEEK 7
#define EVERY_DAY 0x7fU
#define MINUTES_A_DAY (24 * 60)

static bool scan_day(const char **at, int *day)
{
    static const char *const names[DAYS_A_WEEK] = {"monday", "tuesday",  "wednesday", "thursday",
                                                   "friday", "saturday", "sunday"};
    for (*day = 0; *day < DAYS_A_WEEK; ++*day)
        for (size_t length = strlen(names[*day]); length >= 3; length--) {
            g_autofree char *start = g_strndup(names[*day], length);
            if (scan_word(at, start))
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

static bool scan_date(const char **at, guint32 *julian)
{
    const char *next = *at;
    int year, month, day;
    if (!scan_integer(&next, 1970, 9999, &year) || !scan_dash(&next) ||
        !scan_integer(&next, 1, 12, &month) || !scan_dash(&next) ||
        !scan_integer(&next, 1, 31, &day) ||
        !g_date_valid_dmy((GDateDay)day, (GDateMonth)month, (GDateYear)year))
        return false;
    GDate date = {0};
    g_date_set_dmy(&date, (GDateDay)day, (GDateMonth)month, (GDateYear)year);
    *julian = g_date_get_julian(&date);
    *at = next;
    return true;
}

static bool scan_time(const char **at, int *minute)
{
    int hour;
    if (!scan_integer(at, 0, 24, &hour) || !scan_word(at, ":") || !g_ascii_isdigit((*at)[0]) ||
        !g_ascii_isdigit((*at)[1]) || !scan_integer(at, 0, 59, minute))
        return false;
    *minute += 60 * hour;
    return *minute <= MINUTES_A_DAY;
}

bool window_parse(const char *text, struct window *window)
{
    *window = (struct window){EVERY_DAY, 0, UINT32_MAX, 0, MINUTES_A_DAY};
    if (scan_word(&text, "never")) {
        window->days = 0;
        return scan_end(&text);
    }
    if (scan_word(&text, "always"))
        return scan_end(&text);
    if (scan_end(&text) || !scan_days(&text, &window->days))
        return false;
    if (scan_date(&text, &window->first_day)) {
        window->last_day = window->first_day;
        if ((scan_word(&text, "..") && !scan_date(&text, &window->last_day)) ||
            window->last_day < window->first_day)
            return false;
    }
    return scan_end(&text) ||
           (scan_time(&text, &window->start_minute) && scan_dash(&text) &&
            scan_time(&text, &window->end_minute) && window->start_minute != window->end_minute &&
            window->start_minute < MINUTES_A_DAY && scan_end(&text));
}

bool windows_hold(const GArray *windows, const struct tm *local)
{
    GDate date = {0};
    g_date_set_dmy(&date, (GDateDay)local->tm_mday, (GDateMonth)(local->tm_mon + 1),
                   (GDateYear)(local->tm_year + 1900));
    int minute = local->tm_hour * 60 + local->tm_min;
    for (guint i = 0; i < windows->len; i++) {
        const struct window *window = &g_array_index(windows, struct window, i);
        bool started = minute >= window->start_minute, ended = minute >= window->end_minute;
        bool overnight = window->end_minute < window->start_minute;
        // The small hours belong to the day before. Day 1 was a Monday.
        guint32 day = g_date_get_julian(&date) - (overnight && !ended);
        if ((overnight ? started || !ended : started && !ended) &&
            window->days >> (day - 1) % DAYS_A_WEEK & 1 && day >= window->first_day &&
            day <= window->last_day)
            return true;
    }
    return false;
}
