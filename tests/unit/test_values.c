// For each type of value, spellings that mean the same, and ones that are refused.
#include <string.h>

#include "config/values.h"

#define TEXTS(...)                                                                                 \
    (const char *const[])                                                                          \
    {                                                                                              \
        __VA_ARGS__, NULL                                                                          \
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
};

// Static values have zeroed padding, and so has this.
union any_value {
    struct speed speed;
    struct length length;
    struct colors colors;
    char bytes[64];
};

static void test_row(gconstpointer data)
{
    const struct row *row = data;
    union any_value value;
    for (const char *const *text = row->good; *text; text++) {
        memset(&value, 0, sizeof value);
        g_autofree char *problem = value_parse(row->type, *text, &value);
        g_assert_cmpstr(problem, ==, NULL);
        g_assert_cmpmem(&value, (int)row->size, row->expected, (int)row->size);
    }
    for (const char *const *text = row->bad; *text; text++) {
        memset(&value, 0, sizeof value);
        g_autofree char *problem = value_parse(row->type, *text, &value);
        g_autofree char *start = g_strdup_printf("\"%s\" is not ", *text);
        if (!problem || !g_str_has_prefix(problem, start))
            g_test_fail_printf("\"%s\" was not refused", *text);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *path = g_strconcat("/values/", rows[i].name, NULL);
        g_test_add_data_func(path, &rows[i], test_row);
    }
    return g_test_run();
}
