// A time window: one that is taken holds from its first minute to its last, on its days alone.
#include "config/time_window.h"
#include "target.h"

#define MINUTES_A_DAY (24 * 60)

static bool holds(const struct time_window *window, guint32 day, int minute)
{
    GDate date = {};
    struct tm local;
    g_date_set_julian(&date, day + (guint32)(minute / MINUTES_A_DAY));
    g_date_to_struct_tm(&date, &local);
    local.tm_hour = minute % MINUTES_A_DAY / 60;
    local.tm_min = minute % 60;
    g_autoptr(GArray) windows = g_array_new(FALSE, FALSE, sizeof *window);
    return time_windows_hold(g_array_append_vals(windows, window, 1), &local);
}

static void check_day(const struct time_window *window, guint32 day)
{
    GDate date = {};
    g_date_set_julian(&date, day);
    bool due =
        window->days >> (g_date_get_weekday(&date) - G_DATE_MONDAY) & 1 && day <= window->last_day;
    int start = window->start_minute;
    int end = window->end_minute + (window->end_minute > start ? 0 : MINUTES_A_DAY);
    g_assert_true(holds(window, day, start) == due && holds(window, day, end - 1) == due);
    g_assert_true(end - start == MINUTES_A_DAY || !holds(window, day, end));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0 || !g_utf8_validate_len((const char *)data, size, nullptr))
        return 0;
    g_autofree char *text = g_strndup((const char *)data, size);
    struct time_window window;
    if (!time_window_parse(text, &window))
        return 0;
    g_assert_cmpuint(window.first_day, <=, window.last_day);
    g_assert_true(window.start_minute >= 0 && window.start_minute < MINUTES_A_DAY);
    g_assert_true(window.end_minute >= 0 && window.end_minute <= MINUTES_A_DAY);
    for (guint32 day = 0; day < 7; day++)
        check_day(&window, MAX(window.first_day, 2) + day);
    return 0;
}
