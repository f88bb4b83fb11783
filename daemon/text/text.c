#include <math.h>
#include <string.h>

#include "text/typeset.h"

#define MAX_EM 2048
#define MAX_TICKER_PIECE 400
#define RIGHT_TO_LEFT_MARK "\xe2\x80\x8f"

struct typesetter {
    struct text *text;
    PangoContext *context;
    char *content;
    PangoAttrList *attributes; // null without markup
    bool leftwards;            // the line that is being set runs that way
};

struct excerpt {
    guint start, end;
    guint lead; // bytes before it, which take after its first character
    PangoAttrList *attributes;
};

// A filter that takes nothing out of its list.
static gboolean copy_into_excerpt(PangoAttribute *attribute, gpointer data)
{
    const struct excerpt *excerpt = data;
    if (attribute->start_index > excerpt->end || attribute->end_index <= excerpt->start)
        return FALSE;
    PangoAttribute *copy = pango_attribute_copy(attribute);
    copy->start_index -= MIN(copy->start_index, excerpt->start);
    copy->start_index += copy->start_index > 0 ? excerpt->lead : 0;
    copy->end_index = copy->end_index - excerpt->start + excerpt->lead;
    pango_attr_list_insert(excerpt->attributes, copy);
    return FALSE;
}

// Pango breaks a line by a width that includes the spacing which it then trims from the ends.
static void widen_for_letter_spacing(struct piece *piece, int max_width)
{
    int lines = pango_layout_get_line_count(piece->layout);
    for (int step = 1;; piece->size[X] = MIN(piece->size[X] + step, max_width), step *= 2) {
        pango_layout_set_width(piece->layout, MAX(piece->size[X], 1) * PANGO_SCALE);
        if (piece->size[X] >= max_width || pango_layout_get_line_count(piece->layout) <= lines)
            return;
    }
}

// That of the first letter. Pango has nothing newer that tells a line with no letters apart.
static PangoDirection direction_of(const char *start, const char *end)
{
    G_GNUC_BEGIN_IGNORE_DEPRECATIONS
    return pango_find_base_dir(start, (int)(end - start));
    G_GNUC_END_IGNORE_DEPRECATIONS
}

static struct piece *add_piece(struct typesetter *setter, const char *start, const char *end,
                               int max_width)
{
    struct piece piece = {.layout = pango_layout_new(setter->context)};
    // A piece runs the way of its line, even if it starts with a number or a Latin word.
    bool marked = setter->leftwards && direction_of(start, end) != PANGO_DIRECTION_RTL;
    const char *lead = marked ? RIGHT_TO_LEFT_MARK : "";
    g_autofree char *words = g_strdup_printf("%s%.*s", lead, (int)(end - start), start);
    pango_layout_set_text(piece.layout, g_strdelimit(words, "\t", ' '), -1);
    if (setter->attributes) {
        struct excerpt excerpt = {
            .start = (guint)(start - setter->content),
            .end = (guint)(end - setter->content),
            .lead = (guint)strlen(lead),
            .attributes = pango_attr_list_new(),
        };
        pango_attr_list_filter(setter->attributes, copy_into_excerpt, &excerpt);
        pango_layout_set_attributes(piece.layout, excerpt.attributes);
        pango_attr_list_unref(excerpt.attributes);
    }
    pango_layout_set_auto_dir(piece.layout, TRUE);
    pango_layout_set_wrap(piece.layout, PANGO_WRAP_WORD_CHAR);
    pango_layout_set_width(piece.layout, max_width > 0 ? max_width * PANGO_SCALE : -1);
    pango_layout_get_pixel_size(piece.layout, &piece.size[X], &piece.size[Y]);
    if (setter->attributes && max_width > 0)
        widen_for_letter_spacing(&piece, max_width);
    GArray *pieces = g_array_append_val(setter->text->pieces, piece);
    return &g_array_index(pieces, struct piece, pieces->len - 1);
}

static bool runs_leftwards(const struct piece *piece)
{
    return pango_layout_get_line_readonly(piece->layout, 0)->resolved_dir == PANGO_DIRECTION_RTL;
}

static int baseline_of(const struct piece *piece)
{
    return PANGO_PIXELS(pango_layout_get_baseline(piece->layout));
}

// After a space if there is one, so that no word's letters are shaped apart.
static const char *end_of_ticker_piece(const char *start, const char *end)
{
    if (end - start <= MAX_TICKER_PIECE)
        return end;
    const char *space = memrchr(start, ' ', MAX_TICKER_PIECE);
    return space ? space + 1 : g_utf8_find_prev_char(start, start + MAX_TICKER_PIECE);
}

// Puts the pieces from `first` on in a row, after one that ends at `left`. Returns where they end.
static int64_t line_up(GArray *pieces, guint first, int64_t left, bool leftwards)
{
    for (guint i = first; i < pieces->len; i++) {
        guint number = leftwards ? pieces->len - 1 - (i - first) : i;
        struct piece *piece = &g_array_index(pieces, struct piece, number);
        piece->at[X] = (int)MIN(left, INT_MAX / 2);
        left += piece->size[X];
    }
    return left;
}

static void add_ticker_line(struct typesetter *setter, const char *start, const char *end,
                            int64_t *width)
{
    struct text *text = setter->text;
    guint first = text->pieces->len;
    setter->leftwards = direction_of(start, end) == PANGO_DIRECTION_RTL;
    for (const char *next; start < end; start = next) {
        next = end_of_ticker_piece(start, end);
        add_piece(setter, start, next, 0);
    }
    if (text->pieces->len > first)
        *width = line_up(text->pieces, first, *width, setter->leftwards) + text->style.gap;
}

static int count_letters(const char *words, PangoDirection direction)
{
    int count = 0;
    for (; *words; words = g_utf8_next_char(words))
        count += direction_of(words, g_utf8_next_char(words)) == direction;
    return count;
}

// One in two languages is bound to run against some of its letters.
static void check_ticker_direction(struct text *text, const char *words)
{
    int rtl = count_letters(words, PANGO_DIRECTION_RTL);
    int ltr = count_letters(words, PANGO_DIRECTION_LTR);
    bool right = text->style.moves_right;
    if (right ? ltr > 2 * rtl : rtl > 2 * ltr)
        g_ptr_array_add(text->remarks,
                        g_strdup_printf("the ticker runs against its script, so the end of a line "
                                        "comes in first; make its speed %s",
                                        right ? "positive" : "negative"));
}

// The line that comes in first is at the side to which the ticker moves.
static void add_ticker_lines(struct typesetter *setter, int64_t *width)
{
    const char *words = setter->content;
    bool reversed =
        setter->text->style.moves_right && count_letters(words, PANGO_DIRECTION_RTL) > 0;
    g_autoptr(GPtrArray) starts = g_ptr_array_new();
    for (const char *start = words, *end; *start; start = end + (*end != '\0')) {
        end = strchrnul(start, '\n');
        g_ptr_array_add(starts, (gpointer)start);
    }
    for (guint i = 0; i < starts->len; i++) {
        const char *start = starts->pdata[reversed ? starts->len - 1 - i : i];
        add_ticker_line(setter, start, strchrnul(start, '\n'), width);
    }
}

static void set_ticker(struct typesetter *setter, int inset, int64_t size[AXES])
{
    struct text *text = setter->text;
    int64_t width = 0;
    add_ticker_lines(setter, &width);
    check_ticker_direction(text, setter->content);
    int ascent = 0, descent = 0;
    for (guint i = 0; i < text->pieces->len; i++) {
        const struct piece *piece = &g_array_index(text->pieces, struct piece, i);
        ascent = MAX(ascent, baseline_of(piece));
        descent = MAX(descent, piece->size[Y] - baseline_of(piece));
    }
    // Only an outline needs room before the first letter. The gap is all the padding there is.
    int lead = inset - text->style.padding;
    for (guint i = 0; i < text->pieces->len; i++) {
        struct piece *piece = &g_array_index(text->pieces, struct piece, i);
        piece->at[X] += lead;
        piece->at[Y] = ascent - baseline_of(piece);
    }
    size[X] = width - text->style.gap + MAX(text->style.last_gap, 2 * lead);
    size[Y] = ascent + descent;
}

// Returns the width that the line needs.
static int add_block_line(struct typesetter *setter, const char *start, const char *end, int room)
{
    const char *tab = memchr(start, '\t', (size_t)(end - start));
    int taken = 0;
    // A row of a list that has only numbers runs as the line above it.
    PangoDirection direction = direction_of(start, end);
    if (!tab || direction != PANGO_DIRECTION_NEUTRAL)
        setter->leftwards = direction == PANGO_DIRECTION_RTL;
    if (tab) {
        struct piece *price = add_piece(setter, tab + strspn(tab, "\t"), end, room);
        price->after_tab = true;
        taken = price->size[X] + (int)ceil(setter->text->style.em / 2);
    }
    return taken + add_piece(setter, start, tab ? tab : end, MAX(room - taken, 1))->size[X];
}

// Pango swaps left and right in a paragraph that runs leftwards.
static void align_piece(struct piece *piece, double align, int width)
{
    if (align >= 0 && runs_leftwards(piece))
        align = 1 - align;
    pango_layout_set_width(piece->layout, MAX(width, 1) * PANGO_SCALE);
    pango_layout_set_alignment(piece->layout, align > 0.75   ? PANGO_ALIGN_RIGHT
                                              : align > 0.25 ? PANGO_ALIGN_CENTER
                                                             : PANGO_ALIGN_LEFT);
    pango_layout_get_pixel_size(piece->layout, nullptr, &piece->size[Y]);
    piece->size[X] = width;
}

static void set_block(struct typesetter *setter, int inset, int64_t size[AXES])
{
    struct text *text = setter->text;
    const struct text_style *style = &text->style;
    int room = CLAMP((style->size[X] ? style->size[X] : style->max_width) - 2 * inset, 1,
                     IMAGE_MAX_SIDE),
        width = 0;
    for (const char *start = setter->content, *end; start; start = *end ? end + 1 : nullptr) {
        end = strchrnul(start, '\n');
        int needed = add_block_line(setter, start, end, room);
        width = style->size[X] ? room : MAX(width, needed);
    }
    int64_t y = 0;
    for (guint i = 0; i < text->pieces->len; i++) {
        struct piece *piece = &g_array_index(text->pieces, struct piece, i);
        struct piece *price = piece->after_tab ? piece++ : nullptr;
        i += price != nullptr;
        int taken = price ? price->size[X] + (int)ceil(style->em / 2) : 0;
        bool mirrored = price && runs_leftwards(piece);
        align_piece(piece, price ? -1 : style->align, width - taken);
        int baseline = MAX(baseline_of(piece), price ? baseline_of(price) : 0);
        int64_t top = MIN(y, INT_MAX / 2);
        for (struct piece *part = price ? price : piece; part <= piece; part++) {
            if (part == price)
                align_piece(price, mirrored ? 0 : 1, width);
            part->at[X] = inset + (mirrored && part == piece ? MIN(taken, width - 1) : 0);
            part->at[Y] = (int)top + baseline - baseline_of(part);
            y = MAX(y, part->at[Y] + part->size[Y]);
        }
    }
    size[X] = style->size[X] ? style->size[X] : width + 2 * inset;
    size[Y] = y;
}

static void finish_box(struct text *text, int inset, const int64_t size[AXES])
{
    int64_t height = size[Y] + 2 * (int64_t)inset;
    text->size[X] = (int)CLAMP(size[X], 1, INT_MAX);
    text->size[Y] = text->style.size[Y] ? text->style.size[Y] : (int)CLAMP(height, 1, INT_MAX);
    text->cut_off = size[Y] > text->size[Y];
    if (text->cut_off)
        g_ptr_array_add(text->remarks,
                        g_strdup("the text is taller than its height, and is cut off"));
    int top = text->cut_off ? 0 : (int)(text->size[Y] - size[Y]) / 2;
    for (guint i = 0; i < text->pieces->len; i++)
        g_array_index(text->pieces, struct piece, i).at[Y] += top;
}

static bool text_check(const char *content, bool markup, GError **error)
{
    g_autoptr(GError) cause = nullptr;
    if (strlen(content) > TEXT_MAX_BYTES)
        return fail(error, "is longer than the limit of 64 KiB");
    return !markup || pango_parse_markup(content, -1, 0, nullptr, nullptr, nullptr, &cause) ||
           fail(error, "is not Pango markup (%s)", cause->message);
}

static void parse_content(struct typesetter *setter, const char *content, bool markup)
{
    g_auto(GStrv) parts = g_strsplit(content, "\\t", -1);
    g_autofree char *tabbed = g_strjoinv("\t", parts);
    if (!markup ||
        !pango_parse_markup(tabbed, -1, 0, &setter->attributes, &setter->content, nullptr, nullptr))
        setter->content = g_steal_pointer(&tabbed);
    // Markup can spell them, as in &#11;.
    controls_resolve(setter->content, setter->attributes);
    if (setter->attributes)
        fonts_check_markup(setter->text, setter->attributes);
}

static void piece_finish(gpointer piece)
{
    g_object_unref(((struct piece *)piece)->layout);
}

GBytes *text_request_key(const struct text_request *request)
{
    GByteArray *key = key_begin("text");
    unsigned generation = fonts_generation();
    key_add(key, &generation, sizeof generation);
    key_add(key, &request->style, sizeof request->style);
    key_add_string(key, request->font);
    key_add_string(key, request->words);
    key_add_string(key, request->remark);
    return key_end(key);
}

struct text *text_create(const struct text_request *request, GError **error)
{
    const struct text_style *style = &request->style;
    if (!text_check(request->words, style->markup, error))
        return nullptr;
    if (MAX(style->em, style->outline_width) > MAX_EM) {
        error_set(error, "has a size or an outline past the limit of %d screen pixels", MAX_EM);
        return nullptr;
    }
    struct text *text = g_new(struct text, 1);
    *text = (struct text){
        .key = text_request_key(request),
        .style = *style,
        .pieces = g_array_new(FALSE, FALSE, sizeof(struct piece)),
        .lines = g_array_new(FALSE, FALSE, sizeof(struct text_line)),
        .remarks = g_ptr_array_new_with_free_func(g_free),
    };
    text->style.em = MAX(style->em, 1);
    if (request->remark)
        g_ptr_array_add(text->remarks, g_strdup(request->remark));
    g_array_set_clear_func(text->pieces, piece_finish);
    fonts_lock();
    struct typesetter setter = {
        .text = text,
        .context = fonts_create_context(request->font, text),
    };
    parse_content(&setter, request->words, style->markup);
    int inset = style->padding + (int)ceil(style->outline_width);
    int64_t size[AXES];
    if (style->ticker)
        set_ticker(&setter, inset, size);
    else
        set_block(&setter, inset, size);
    finish_box(text, inset, size);
    text_find_lines(text);
    fonts_check_glyphs(text);
    g_object_unref(setter.context);
    fonts_unlock();
    g_free(setter.content);
    pango_attr_list_unref(setter.attributes);
    return text;
}

void text_destroy(struct text *text)
{
    if (!text)
        return;
    fonts_lock();
    g_array_unref(text->pieces);
    fonts_unlock();
    g_ptr_array_unref(text->remarks);
    g_array_unref(text->lines);
    g_bytes_unref(text->key);
    g_free(text);
}

GBytes *text_key(const struct text *text)
{
    return text->key;
}

struct area text_extent(const struct text *text)
{
    return text->extent;
}

int text_size(const struct text *text, enum axis axis)
{
    return text->size[axis];
}

const GPtrArray *text_remarks(const struct text *text)
{
    return text->remarks;
}
