// The values of text, schedules and input.
#include <string.h>

#include "base/pixel.h"
#include "config/clock_format.h"
#include "config/scan.h"
#include "config/spaces.h"
#include "config/time_window.h"
#include "config/values.h"

#define MIN_INTERVAL_US 100000
// The turns of all scenes together must fit into 63 bits of nanoseconds.
#define MAX_DURATION_US (1000 * G_TIME_SPAN_HOUR)
#define DURATION_ADVICE "500ms, 20s, 5min or 1h, up to 1000h"

static bool parse_duration(const char *text, void *value)
{
    static const struct {
        const char *name;
        int64_t microseconds;
    } units[] = {{.name = "ms", .microseconds = 1000},
                 {.name = "min", .microseconds = 60'000'000},
                 {.name = "h", .microseconds = 3600000000},
                 {.name = "s", .microseconds = 1'000'000},
                 {.name = "", .microseconds = 1'000'000}};
    struct ratio amount;
    if (!scan_number(&text, &amount) || amount.numerator < 0)
        return false;
    size_t unit = 0;
    while (!scan_word(&text, units[unit].name))
        unit++;
    *(int64_t *)value = ratio_round(ratio_times(amount, units[unit].microseconds));
    return scan_end(&text) && *(int64_t *)value <= MAX_DURATION_US;
}

const struct value_type value_duration = {
    .noun = "a duration",
    .advice = DURATION_ADVICE,
    .parse = parse_duration,
};

static bool parse_interval(const char *text, void *value)
{
    return parse_duration(text, value) && *(int64_t *)value >= MIN_INTERVAL_US;
}

const struct value_type value_interval = {
    .noun = "a duration of 100ms or more",
    .advice = DURATION_ADVICE,
    .parse = parse_interval,
};

static bool parse_boolean(const char *text, void *value)
{
    for (int i = 0; value_boolean.keywords[i]; i++)
        if (g_ascii_strcasecmp(text, value_boolean.keywords[i]) == 0) {
            *(bool *)value = i % 2;
            return true;
        }
    return false;
}

const struct value_type value_boolean = {
    .noun = "an answer",
    .advice = "yes or no",
    .parse = parse_boolean,
    KEYWORDS("no", "yes", "false", "true", "off", "on", "0", "1"),
};

static bool parse_window(const char *text, void *value)
{
    struct time_window window;
    if (!time_window_parse(text, &window))
        return false;
    value_append(value, &window, sizeof window);
    return true;
}

const struct value_type value_time_window = {
    .noun = "a time window",
    .advice = "days, dates, times or all three, like Mon-Fri 2027-12-01..2027-12-26 11:00-15:00",
    .parse = parse_window,
    KEYWORDS("never", "always", "Mon", "Monday", "Tue", "Tues", "Tuesday", "Wed", "Wednesday",
             "Thu", "Thur", "Thurs", "Thursday", "Fri", "Friday", "Sat", "Saturday", "Sun",
             "Sunday"),
    .finish = value_finish_array,
    .fault = time_window_fault,
};

static bool parse_names(const char *text, void *value)
{
    char **names = *(char ***)value = g_strsplit_set(text, ",", -1);
    for (char **name = names; *name; name++)
        trim(*name, is_invisible);
    return *names && !g_strv_contains((const char *const *)names, "");
}

static void finish_names(void *value)
{
    g_strfreev(*(char ***)value);
}

const struct value_type value_names = {
    .noun = "a list of names",
    .advice = "names with commas between them",
    .parse = parse_names,
    .finish = finish_names,
};

static bool parse_text(const char *text, void *value)
{
    GString **lines = value;
    if (*lines)
        g_string_append_c(*lines, '\n');
    *lines = *lines ? g_string_append(*lines, text) : g_string_new(text);
    return true;
}

static void finish_text(void *value)
{
    if (*(GString **)value)
        g_string_free(*(GString **)value, TRUE);
}

const struct value_type value_text = {
    .noun = "text",
    .advice = "anything",
    .parse = parse_text,
    .finish = finish_text,
};

static bool parse_clock(const char *text, void *value)
{
    g_autofree char *shown = clock_format_expand(text, 0);
    return shown && strchr(text, '%') && value_name.parse(text, value);
}

const struct value_type value_clock = {
    .noun = "a clock's format",
    .advice = "one like %H:%M, and %% for a percent sign",
    .parse = parse_clock,
    .finish = value_finish_string,
};

static bool parse_outline(const char *text, void *value)
{
    struct outline *outline = value;
    outline->color = COLOR_BLACK;
    if (!scan_length(&text, &outline->width) || outline->width.amount.numerator < 0)
        return false;
    scan_word(&text, ",");
    return scan_end(&text) || (scan_color(&text, &outline->color) && scan_end(&text));
}

const struct value_type value_outline = {
    .noun = "an outline",
    .advice = "a width and a colour, like 2 black",
    .parse = parse_outline,
    .has_colors = true,
};

static bool parse_number(const char *text, void *value)
{
    struct length length;
    if (!scan_length(&text, &length))
        return false;
    *(struct ratio *)value = length.amount;
    return scan_end(&text) && ABS(ratio_to_double(length.amount)) <= 100;
}

const struct value_type value_depth = {
    .noun = "a depth",
    .advice = "0.5 or 50%, up to 100 either way",
    .parse = parse_number,
};

static bool parse_whole(const char *text, void *value)
{
    return scan_integer(&text, 0, SCREEN_MAX_SIDE, value) && scan_end(&text);
}

const struct value_type value_wall_place = {
    .noun = "a place on the wall",
    .advice = "panel pixels, from 0 to 32768",
    .parse = parse_whole,
};

static bool parse_action(const char *text, void *value)
{
    struct action *action = value;
    for (unsigned verb = ACTION_NEXT; verb <= ACTION_SHOW; verb++)
        if (scan_word(&text, value_action.keywords[verb - ACTION_NEXT])) {
            action->verb = verb;
            if (verb != ACTION_SHOW || !is_space(text) || scan_end(&text))
                return verb != ACTION_SHOW && scan_end(&text);
            action->scene = trim(g_strdup(text), is_invisible);
            return true;
        }
    return false;
}

static void finish_action(void *value)
{
    g_free(((struct action *)value)->scene);
}

const struct value_type value_action = {
    .noun = "an action",
    .advice = "next, previous, resume or show SCENE",
    .parse = parse_action,
    KEYWORDS("next", "previous", "resume", "show"),
    .finish = finish_action,
};

const struct value_type value_align = {
    .noun = "an alignment",
    .advice = "left, center or right",
    KEYWORDS("left", "center", "right"),
};
