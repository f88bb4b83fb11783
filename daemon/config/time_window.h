// A time window, such as "Mon-Fri 11:00-15:00" or "2027-12-01..2027-12-26", in local time.
#pragma once

#include <glib.h>
#include <time.h>

struct time_window {
    unsigned days;                // a bit for each, from Monday; none for "never"
    guint32 first_day, last_day;  // as GDate counts them
    int start_minute, end_minute; // it runs into the next day if the end is not after the start
    bool end_has_two_digits;      // in its hour, as on a 24-hour clock
};

bool time_window_parse(const char *text, struct time_window *window);
// Why the text does not parse, if there is more to say than that; otherwise null.
const char *time_window_fault(const char *text);
bool time_windows_hold(const GArray *windows, const struct tm *local);
// Whether they all have dates, and none will open again.
bool time_windows_are_past(const GArray *windows, const struct tm *local);

static inline bool time_window_is_overnight(const struct time_window *window)
{
    return window->end_minute < window->start_minute;
}
