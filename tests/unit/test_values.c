// For each type of value, spellings that mean the same, and ones that are refused.
#include <string.h>

#include "config/time_window.h"
#include "config/values.h"

#define TEXTS(...)                                                                                 \
    (const char *const[])                                                                          \
    {                                                                                              \
        __VA_ARGS__, nullptr                                                                       \
    }
#define MEANS(type, ...) &(type){__VA_ARGS__}, sizeof(type)

static const struct row {
    const char *name;
    const struct value_type *type;
    const void *expected;
    size_t size;
    const char *const *good, *const *bad;
} rows[] = {
    {"speed", &value_speed, MEANS(struct speed, {120, 1}, false),
     TEXTS("120", "120 px/s", "+120.0PX/S", "120\u00a0px / s", "240/2"),
     TEXTS("", "fast", "120 px", "1,5", "1e3", "120 px/s x", "1000001", "1/0", "--1", "1.", "nan")},
    {"frame-speed", &value_speed, MEANS(struct speed, {-7, 10}, true),
     TEXTS("-0.7 px/frame", "-.7px/Frame", "\u22127/10 px/frame"),
     TEXTS("2 px/frames", "px/frame")},
    {"color", &value_color, MEANS(uint32_t, 0xffff0000),
     TEXTS("#f00", "#FF0000", "#ff0000ff", "#f00f", "Red"),
     TEXTS("", "#", "#ff", "#ff000", "ff0000", "#gg0000", "redd", "red blue")},
    {"translucent", &value_color, MEANS(uint32_t, 0x80102030), TEXTS("#10203080"),
     TEXTS("#102030801")},
    {"share", &value_position, MEANS(struct length, LENGTH_SHARE, {-1, 8}),
     TEXTS("-12.5%", "-12.5 %"), TEXTS("%", "10%%", "middle")},
    {"extent", &value_extent, MEANS(struct length, LENGTH_PIXELS, {40, 1}), TEXTS("40", "40px"),
     TEXTS("0", "-1", "center", "4 0")},
    {"mode", &value_mode, MEANS(struct mode, 1920, 1080, 59940),
     TEXTS("1920x1080@59.94", "1920 \u00d7 1080 @ 59.94 Hz"),
     TEXTS("1080p", "1920x", "1920x1080@", "0x0", "32769x1", "1920x1080@0")},
    {"rotation", &value_rotation, MEANS(int, 270), TEXTS("270", "270\u00b0"),
     TEXTS("45", "-90", "360", "left")},
    {"opacity", &value_opacity, MEANS(struct ratio, 1, 2), TEXTS("50%", "0.5"),
     TEXTS("50", "101%", "-1%")},
    {"repeat", &value_repeat, MEANS(enum repeat, REPEAT_BOTH), TEXTS("both", "BOTH"),
     TEXTS("", "xy", "yes")},
    {"fill", &value_fill, MEANS(struct colors, 2, {0xff000080, 0}),
     TEXTS("navy transparent", "#000080, #0000"), TEXTS("red red red", ",")},
    {"index", &value_transparent, MEANS(struct transparent, TRANSPARENT_INDEX, 255), TEXTS("255"),
     TEXTS("256", "-1", "1.5")},
    {"size", &value_size, MEANS(struct mode, 32768, 1080), TEXTS("32768x1080", "32768 X 1080"),
     TEXTS("5760", "5760x0", "32769x1080", "5760x1080x1", "5760,1080", "auto")},
    {"wall-place", &value_wall_place, MEANS(int, 1960), TEXTS("1960"),
     TEXTS("-1", "50%", "1.960", "32769", "center")},
    {"duration", &value_duration, MEANS(int64_t, 90'000'000),
     TEXTS("90", "90s", "90 S", "1.5min", "90000ms", "1/40 h"),
     TEXTS("", "s", "-1s", "5m", "1:30", "1min 30s", "90 sec", "1001h")},
    {"no-duration", &value_duration, MEANS(int64_t, 0), TEXTS("0", "0ms"), TEXTS("none")},
    {"turn", &value_interval, MEANS(int64_t, 100000), TEXTS("100ms", "0.1"), TEXTS("0", "99ms")},
    {"yes", &value_boolean, MEANS(bool, true), TEXTS("yes", "TRUE", "On", "1"),
     TEXTS("", "y", "2", "yes please")},
    {"no", &value_boolean, MEANS(bool, false), TEXTS("No", "false", "off", "0"), TEXTS("none")},
    {"outline", &value_outline, MEANS(struct outline, {LENGTH_PIXELS, {3, 2}}, 0xff000000),
     TEXTS("1.5 black", "1.5px, #000", "1.5"),
     TEXTS("", "black", "black 2", "-1 red", "2 red red")},
    {"depth", &value_depth, MEANS(struct ratio, -1, 2), TEXTS("-0.5", "-50%", "-1/2"),
     TEXTS("far", "101", "-101")},
    {"align", &value_align, MEANS(enum alignment, ALIGN_RIGHT), TEXTS("right", "Right"),
     TEXTS("", "justify", "right left")},
};

// Values that own memory are compared as text.
static void describe_names(const void *value, GString *text)
{
    for (char **name = *(char **const *)value; *name; name++)
        g_string_append_printf(text, "<%s>", *name);
}

static void describe_action(const void *value, GString *text)
{
    static const char *const verbs[] = {[ACTION_NEXT] = "forwards",
                                        [ACTION_PREVIOUS] = "back",
                                        [ACTION_RESUME] = "schedule",
                                        [ACTION_SHOW] = "scene "};
    const struct action *action = value;
    g_string_printf(text, "%s%s", verbs[action->verb], action->scene ? action->scene : "");
}

static void describe_string(const void *value, GString *text)
{
    g_string_assign(text, *(char *const *)value ? *(char *const *)value : "nothing");
}

static void describe_window(const void *value, GString *text)
{
    const struct time_window *window =
        &g_array_index(*(GArray *const *)value, struct time_window, 0);
    for (int day = 0; day < 7; day++)
        g_string_append_c(text, window->days >> day & 1 ? "MTWTFSS"[day] : '.');
    g_string_append_printf(text, " %d-%d", window->start_minute, window->end_minute);
    if (window->last_day != UINT32_MAX)
        g_string_append_printf(text, " %u..%u", window->first_day, window->last_day);
}

static const struct owning_row {
    const char *name;
    const struct value_type *type;
    void (*describe)(const void *value, GString *text);
    const char *expected;
    const char *const *good, *const *bad;
} owning_rows[] = {
    {"names", &value_names, describe_names, "<sky><old town>",
     TEXTS("sky,old town", "sky , old town", "sky,\u00a0old town"),
     TEXTS("", ",", "sky,", "sky,,town")},
    {"next", &value_action, describe_action, "forwards", TEXTS("next", "NEXT"),
     TEXTS("", "nextt", "next lunch", "lunch")},
    {"previous", &value_action, describe_action, "back", TEXTS("previous"), TEXTS("prev")},
    {"resume", &value_action, describe_action, "schedule", TEXTS("Resume"), TEXTS("resume now")},
    {"show", &value_action, describe_action, "scene Late lunch",
     TEXTS("show Late lunch", "SHOW \t Late lunch", "show\u00a0Late lunch"),
     TEXTS("show", "show ", "showlunch")},
    {"auto", &value_name_or_auto, describe_string, "nothing", TEXTS("auto", "Auto"), TEXTS("")},
    {"clock", &value_clock, describe_string, "%a %H:%M 5%%", TEXTS("%a %H:%M 5%%"),
     TEXTS("", "hh:mm", "%H:%", "%Q", "%H 5% off", "%-", "%E", "%Ed", "%^Q", "%9Q", "%:H", "%é",
           "%99999d")},
    {"weekdays", &value_time_window, describe_window, "MTWTF.. 540-900",
     TEXTS("Mon-Fri 09:00-15:00", "monday \u2013 FRIDAY, 9:00 - 15:00",
           "Mon,Tues-Thurs,Fri 9:00-15:00"),
     TEXTS("", "Mon-", "Mo-Fr", "Mon Fri", "Mondays", "9-15", "9:0-15:00", "9:000-15:00",
           "9.00-15.00", "9:00", "9:00-15:60", "9:00am-3:00pm", "9:00-15:00 Mon")},
    {"night", &value_time_window, describe_window, "M...FSS 1080-120",
     TEXTS("Fri-Mon 18:00-02:00", "Mon, Fri, Sat, Sun 18:00-2:00"),
     TEXTS("18:00-26:00", "24:00-02:00", "18:00-18:00", "9:00-12:00, 14:00-18:00")},
    {"always", &value_time_window, describe_window, "MTWTFSS 0-1440",
     TEXTS("always", "Mon-Sun", "Wed-Tue", "00:00-24:00"), TEXTS("always Mon")},
    {"never", &value_time_window, describe_window, "....... 0-1440", TEXTS("never", "Never"),
     TEXTS("never Mon")},
    // The days are numbered as by Python's date.toordinal().
    {"dates", &value_time_window, describe_window, "MTWTFSS 0-1440 740316..740406",
     TEXTS("2027-12-01..2028-02-29", "2027-12-1 .. 2028-2-29"),
     TEXTS("2027-02-29", "2027-13-01", "2027-12-26..2027-12-01", "2027-12-01..", "01.12.2027",
           "12/01/2027", "27-12-01", "2027-12-01-2027-12-26", "Mon 2027-12-01..2027-12-05")},
};

// Static values have zeroed padding, and so has this.
union any_value {
    struct speed speed;
    struct length length;
    struct colors colors;
    char bytes[64];
};

static void check_refused(const struct value_type *type, const char *const *texts)
{
    for (; *texts; texts++) {
        union any_value value = {.bytes = {}};
        g_autofree char *problem = value_parse(type, *texts, &value);
        g_autofree char *start = g_strdup_printf("\"%s\" is not ", *texts);
        if (!problem || !g_str_has_prefix(problem, start))
            g_test_fail_printf("\"%s\" was not refused", *texts);
        if (type->finish)
            type->finish(&value);
    }
}

static void test_row(gconstpointer data)
{
    const struct row *row = data;
    union any_value value;
    for (const char *const *text = row->good; *text; text++) {
        memset(&value, 0, sizeof value);
        g_autofree char *problem = value_parse(row->type, *text, &value);
        g_assert_cmpstr(problem, ==, nullptr);
        g_assert_cmpmem(&value, (int)row->size, row->expected, (int)row->size);
    }
    check_refused(row->type, row->bad);
}

static void test_owning_row(gconstpointer data)
{
    const struct owning_row *row = data;
    for (const char *const *text = row->good; *text; text++) {
        union any_value value = {.bytes = {}};
        g_autofree char *problem = value_parse(row->type, *text, &value);
        g_assert_cmpstr(problem, ==, nullptr);
        g_autoptr(GString) description = g_string_new(nullptr);
        row->describe(&value, description);
        g_assert_cmpstr(description->str, ==, row->expected);
        row->type->finish(&value);
    }
    check_refused(row->type, row->bad);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *path = g_strconcat("/values/", rows[i].name, nullptr);
        g_test_add_data_func(path, &rows[i], test_row);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(owning_rows); i++) {
        g_autofree char *path = g_strconcat("/values/", owning_rows[i].name, nullptr);
        g_test_add_data_func(path, &owning_rows[i], test_owning_row);
    }
    return g_test_run();
}
