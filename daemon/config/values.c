#include "config/values.h"

#include <string.h>

#include "base/pixel.h"
#include "config/color_names.h"
#include "config/scan.h"

#define COLOR_ADVICE "#rgb, #rrggbb, #rrggbbaa or a CSS name"
#define MAX_WORDS_CHECKED 16

void value_finish_string(void *value)
{
    g_clear_pointer((char **)value, g_free);
}

void value_finish_array(void *value)
{
    g_clear_pointer((GArray **)value, g_array_unref);
}

void value_append(GArray **array, const void *element, guint size)
{
    if (!*array)
        *array = g_array_new(FALSE, FALSE, size);
    g_array_append_vals(*array, element, 1);
}

static bool parse_string(const char *text, void *value)
{
    *(char **)value = *text ? g_strdup(text) : nullptr;
    return *text;
}

const struct value_type value_path = {
    .noun = "a file name",
    .advice = "a path from the INI file's folder",
    .parse = parse_string,
    .finish = value_finish_string,
};

const struct value_type value_name = {
    .noun = "a name",
    .advice = "one after the =",
    .parse = parse_string,
    .finish = value_finish_string,
};

static bool parse_name_or_auto(const char *text, void *value)
{
    return g_ascii_strcasecmp(text, "auto") == 0 || parse_string(text, value);
}

const struct value_type value_name_or_auto = {
    .noun = "a name",
    .advice = "auto, or one that parallaxctl outputs lists",
    .parse = parse_name_or_auto,
    .finish = value_finish_string,
};

static bool scan_size(const char **at, int *width, int *height)
{
    return scan_integer(at, 1, SCREEN_MAX_SIDE, width) &&
           (scan_word(at, "x") || scan_word(at, "\u00d7")) &&
           scan_integer(at, 1, SCREEN_MAX_SIDE, height);
}

static bool parse_size(const char *text, void *value)
{
    int *size = value;
    return scan_size(&text, &size[X], &size[Y]) && scan_end(&text);
}

const struct value_type value_size = {
    .noun = "a size",
    .advice = "WIDTHxHEIGHT, each from 1 to the limit of 32768",
    .parse = parse_size,
};

static bool parse_rate(const char *text, void *value)
{
    struct ratio hertz;
    if (!scan_number(&text, &hertz) || ratio_to_double(hertz) < 1 || ratio_to_double(hertz) > 1000)
        return false;
    *(int *)value = (int)ratio_round(ratio_times(hertz, 1000));
    scan_word(&text, "Hz");
    return scan_end(&text);
}

const struct value_type value_rate = {
    .noun = "a refresh rate",
    .advice = "60 or 59.94, from 1 to 1000",
    .parse = parse_rate,
};

static bool parse_mode(const char *text, void *value)
{
    struct mode *mode = value;
    if (scan_word(&text, "auto"))
        return scan_end(&text);
    return scan_size(&text, &mode->width, &mode->height) &&
           (scan_word(&text, "@") ? parse_rate(text, &mode->refresh_mhz) : scan_end(&text));
}

const struct value_type value_mode = {
    .noun = "a mode",
    .advice = "1920x1080 or 1920x1080@59.94, with no side above 32768",
    .parse = parse_mode,
    KEYWORDS("auto"),
};

static bool parse_rotation(const char *text, void *value)
{
    int *degrees = value;
    if (!scan_integer(&text, 0, 270, degrees) || *degrees % 90 != 0)
        return false;
    scan_word(&text, "\u00b0");
    return scan_end(&text);
}

const struct value_type value_rotation = {
    .noun = "a rotation",
    .advice = "0, 90, 180 or 270",
    .parse = parse_rotation,
};

static bool parse_positive(const char *text, void *value)
{
    struct ratio *number = value;
    if (!scan_number(&text, number) || ratio_to_double(*number) < 1e-6)
        return false;
    scan_word(&text, "px");
    return scan_end(&text);
}

const struct value_type value_positive = {
    .noun = "a number above 0",
    .advice = "one like 180 or 1.5",
    .parse = parse_positive,
};

static bool parse_count(const char *text, void *value)
{
    return scan_integer(&text, 1, UINT16_MAX, value) && scan_end(&text);
}

const struct value_type value_count = {
    .noun = "a count",
    .advice = "a whole number from 1 to 65535",
    .parse = parse_count,
};

static bool parse_length(const char *text, struct length *length)
{
    return scan_length(&text, length) && scan_end(&text);
}

static bool parse_distance(const char *text, void *value)
{
    struct length *length = value;
    return parse_length(text, length) && length->amount.numerator >= 0;
}

const struct value_type value_distance = {
    .noun = "a length of 0 or more",
    .advice = "40 or 10%",
    .parse = parse_distance,
};

static bool parse_extent(const char *text, void *value)
{
    struct length *length = value;
    return parse_length(text, length) && length->amount.numerator > 0;
}

const struct value_type value_extent = {
    .noun = "a length above 0",
    .advice = "40 or 10%",
    .parse = parse_extent,
};

static bool parse_position(const char *text, void *value)
{
    struct length *length = value;
    if (!scan_word(&text, "center") && !scan_word(&text, "centre"))
        return parse_length(text, length);
    length->unit = LENGTH_CENTER;
    return scan_end(&text);
}

const struct value_type value_position = {
    .noun = "a position",
    .advice = "40, 10% or center",
    .parse = parse_position,
    KEYWORDS("center"),
};

static bool parse_speed(const char *text, void *value)
{
    struct speed *speed = value;
    if (!scan_number(&text, &speed->pixels))
        return false;
    speed->per_frame = scan_word(&text, "px/frame");
    if (!speed->per_frame)
        scan_word(&text, "px/s");
    return scan_end(&text);
}

const struct value_type value_speed = {
    .noun = "a speed",
    .advice = "120 px/s or 2 px/frame",
    .parse = parse_speed,
};

// A bare 50 could be half or fifty times, so only 0 and 1 and what lies between may go bare.
static bool parse_percent(const char *text, void *value)
{
    struct length length;
    if (!parse_length(text, &length))
        return false;
    *(struct ratio *)value = length.amount;
    double share = ratio_to_double(length.amount);
    return length.unit == LENGTH_SHARE || (share >= 0 && share <= 1);
}

const struct value_type value_percent = {
    .noun = "a percentage",
    .advice = "one like 50%",
    .parse = parse_percent,
};

static bool parse_opacity(const char *text, void *value)
{
    const struct ratio *share = value;
    return parse_percent(text, value) && share->numerator >= 0 &&
           share->numerator <= share->denominator;
}

const struct value_type value_opacity = {
    .noun = "an opacity",
    .advice = "0% to 100%",
    .parse = parse_opacity,
};

static bool parse_color(const char *text, void *value)
{
    return scan_color(&text, value) && scan_end(&text);
}

const struct value_type value_color = {
    .noun = "a colour",
    .advice = COLOR_ADVICE,
    .parse = parse_color,
    .has_colors = true,
};

static bool parse_colors(const char *text, struct colors *colors)
{
    while (colors->count < MAX_COLORS && scan_color(&text, &colors->values[colors->count])) {
        colors->count++;
        scan_word(&text, ",");
    }
    return colors->count > 0 && scan_end(&text);
}

static bool parse_fill(const char *text, void *value)
{
    struct colors *colors = value;
    return parse_colors(text, colors) && colors->count <= 2;
}

const struct value_type value_fill = {
    .noun = "a colour or two",
    .advice = COLOR_ADVICE,
    .parse = parse_fill,
    .has_colors = true,
};

static bool parse_tile_colors(const char *text, void *value)
{
    struct colors *colors = value;
    return parse_colors(text, colors) && colors->count % 2 == 0;
}

const struct value_type value_tile_colors = {
    .noun = "two or four colours",
    .advice = COLOR_ADVICE " for each",
    .parse = parse_tile_colors,
    .has_colors = true,
};

static bool parse_transparent(const char *text, void *value)
{
    struct transparent *transparent = value;
    int index;
    if (scan_integer(&text, 0, PALETTE_CAPACITY - 1, &index)) {
        *transparent = (struct transparent){.by = TRANSPARENT_INDEX, .value = (uint32_t)index};
        return scan_end(&text);
    }
    transparent->by = TRANSPARENT_COLOR;
    return parse_color(text, &transparent->value);
}

const struct value_type value_transparent = {
    .noun = "a colour or a palette index",
    .advice = "#ff00ff, magenta, or 0 to 255",
    .parse = parse_transparent,
    .has_colors = true,
};

static bool parse_cycle(const char *text, void *value)
{
    struct cycle cycle;
    if (!scan_integer(&text, 0, PALETTE_CAPACITY - 1, &cycle.first) || !scan_dash(&text) ||
        !scan_integer(&text, cycle.first + 1, PALETTE_CAPACITY - 1, &cycle.last) ||
        !scan_number(&text, &cycle.steps))
        return false;
    scan_word(&text, "/s");
    if (!scan_end(&text))
        return false;
    value_append(value, &cycle, sizeof cycle);
    return true;
}

const struct value_type value_cycle = {
    .noun = "a palette cycle",
    .advice = "rising indices and steps a second, like 32-47 8/s",
    .parse = parse_cycle,
    .finish = value_finish_array,
};

static bool parse_characters(const char *text, void *value)
{
    // A slash by itself is a character like any other.
    g_auto(GStrv) rows = g_strsplit(text, "/", strcmp(text, "/") == 0 ? 1 : -1);
    g_autofree char *joined = g_strjoinv("", rows);
    if (!*joined || strpbrk(joined, " \t"))
        return false;
    int columns = (int)g_utf8_strlen(*rows, -1);
    for (char **row = rows; *row; row++)
        if (g_utf8_strlen(*row, -1) != columns)
            return false;
    *(struct characters *)value = (struct characters){
        .columns = columns,
        .rows = (int)g_strv_length(rows),
        .cells = g_utf8_to_ucs4_fast(joined, -1, nullptr),
    };
    return true;
}

static void finish_characters(void *value)
{
    g_free(((struct characters *)value)->cells);
}

const struct value_type value_characters = {
    .noun = "a tile's characters",
    .advice = "one, like ~, or rows of one length, like AB/CD",
    .parse = parse_characters,
    .finish = finish_characters,
};

static bool parse_codes(const char *text, void *value)
{
    g_auto(GStrv) words = g_strsplit_set(text, ", \t/", -1);
    for (char **word = words; *word; word++) {
        const char *digits = *word;
        bool hexadecimal = scan_word(&digits, "$") || scan_word(&digits, "0x");
        guint64 code;
        if (!**word)
            continue;
        if (!g_ascii_string_to_unsigned(digits, hexadecimal ? 16 : 10, 0, UINT16_MAX, &code,
                                        nullptr))
            return false;
        value_append(value, &(int){(int)code}, sizeof(int));
    }
    return *(GArray **)value != nullptr;
}

const struct value_type value_codes = {
    .noun = "a list of character codes",
    .advice = "1, 2, 3, 4 or $41, $42",
    .parse = parse_codes,
    .finish = value_finish_array,
};

const struct value_type value_color_mode = {
    .noun = "a colour mode",
    .advice = "auto, indexed or truecolor",
    KEYWORDS("auto", "indexed", "truecolor"),
};
const struct value_type value_filter = {
    .noun = "a filter",
    .advice = "auto, nearest or smooth",
    KEYWORDS("auto", "nearest", "smooth"),
};
const struct value_type value_fit = {
    .noun = "a way to fit",
    .advice = "cover or contain",
    KEYWORDS("cover", "contain"),
};
const struct value_type value_repeat = {
    .noun = "a way to repeat",
    .advice = "x, y, both or none",
    KEYWORDS("none", "x", "y", "both"),
};

static bool parse_keyword(const char *const *keywords, const char *text, void *value)
{
    for (unsigned i = 0; keywords[i]; i++)
        if (g_ascii_strcasecmp(text, keywords[i]) == 0) {
            *(unsigned *)value = i;
            return true;
        }
    return false;
}

static char *hint_for(const struct value_type *type, const char *text)
{
    const char *rest = text;
    if (type != &value_codes && scan_number(&rest, &(struct ratio){}) && rest[0] == ',' &&
        g_ascii_isdigit(rest[1]))
        return g_strdup("; numbers take a decimal point, and no comma");
    // The first word that is nearly right, and not quite.
    g_auto(GStrv) words = g_strsplit_set(text, " \t,-", MAX_WORDS_CHECKED);
    for (char **word = words; *word; word++) {
        struct spelling spelling = {.word = *word};
        for (const char *const *keyword = type->keywords; keyword && *keyword; keyword++)
            spelling_offer(&spelling, *keyword);
        if (type->has_colors)
            color_names_offer(&spelling);
        if (spelling.distance > 0)
            return spelling_hint(&spelling);
    }
    return g_strdup("");
}

char *value_parse(const struct value_type *type, const char *text, void *value)
{
    if (type->parse ? type->parse(text, value) : parse_keyword(type->keywords, text, value))
        return nullptr;
    const char *fault = type->fault ? type->fault(text) : nullptr;
    if (fault)
        return g_strdup_printf("\"%s\" is not %s: %s", text, type->noun, fault);
    g_autofree char *hint = hint_for(type, text);
    return g_strdup_printf("\"%s\" is not %s; write %s%s", text, type->noun, type->advice, hint);
}
