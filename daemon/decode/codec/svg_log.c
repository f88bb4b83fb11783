#include "decode/codec/svg_log.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define MARKER "parallaxd-lost:"
#define AS_PNG "; export the picture as PNG"
#define IF_WRONG AS_PNG " if it looks wrong"
#define VISIBLE "x|y|width|height|r|rx|ry|cx|cy|fill|stroke|color|filter|clip-path|mask|transform"

// The first that a line matches counts. \1 stands for what the pattern has in brackets.
static const struct rule {
    const char *pattern;
    enum decoder_message_type type;
    const char *note;
} rules[] = {
    {"could not load image", DECODER_LOSS, "has a picture in it that cannot be drawn" AS_PNG},
    {"filter primitive (\\w+) .*(?:in error|returned an error)", DECODER_LOSS,
     "has a filter whose <\\1> cannot be drawn" AS_PNG},
    {"not rendering element (\\w+) .*in error", DECODER_LOSS,
     "has a <\\1> that cannot be drawn" AS_PNG},
    {"could not resolve paint server(?!.*using alternate)", DECODER_WARNING,
     "has a gradient or pattern that cannot be drawn" AS_PNG},
    {"references nonexistent|(?:will not be filtered|cannot render marker).*link not found",
     DECODER_WARNING, "refers to a shape, mask, filter or marker that is not there" IF_WRONG},
    {"could not parse path", DECODER_WARNING,
     "has a path that is drawn only up to a fault" IF_WRONG},
    {"Invalid rule.*\"\\s*@keyframes", DECODER_WARNING, SVG_ANIMATED},
    // A sign is neither paper nor in a dark mode.
    {"Invalid rule.*\"\\s*@media(?!\\s+print\\s*\"|.*scheme:\\s*dark)", DECODER_WARNING,
     "has styles under @media that are passed over" IF_WRONG},
    {"Invalid declaration.*, \"\\s*(transform-origin)\\s*:.*(?:" SVG_OFF_ORIGIN ")",
     DECODER_WARNING, SVG_PASSED_OVER("\\1")},
    {"invalid presentation attribute (" VISIBLE ")\\s", DECODER_WARNING, SVG_PASSED_OVER("\\1")},
    {"Invalid declaration.*, \"\\s*(" VISIBLE "|mix-blend-mode|backdrop-filter)\\s*:",
     DECODER_WARNING, SVG_PASSED_OVER("\\1")},
};

static struct {
    FILE *lines;
    GThread *reader;
    GPtrArray *losses; // that markers stand for

    // The reader's own, until it is joined.
    GHashTable *markers_seen;
    GHashTable *notes; // each with its rule
} log_state;

void svg_log_prepare(void)
{
    int ends[2];
    if (pipe(ends) != 0 || dup2(ends[1], DECODER_FD_OUTPUT) < 0)
        g_error("cannot make a pipe");
    close(ends[1]);
    log_state.lines = fdopen(ends[0], "r");
    g_setenv("RSVG_LOG", "1", TRUE);
}

static void take_line(const char *line, GRegex *const *patterns)
{
    const char *marker = strstr(line, MARKER);
    if (marker) {
        guint64 number = g_ascii_strtoull(marker + strlen(MARKER), nullptr, 10);
        g_hash_table_add(log_state.markers_seen, GUINT_TO_POINTER((guint)number));
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        g_autoptr(GMatchInfo) match = nullptr;
        if (!g_regex_match(patterns[i], line, 0, &match))
            continue;
        char *note = g_match_info_expand_references(match, rules[i].note, nullptr);
        g_hash_table_insert(log_state.notes, note, (gpointer)&rules[i]);
        return;
    }
}

static gpointer read_lines([[maybe_unused]] gpointer unused)
{
    GRegex *patterns[G_N_ELEMENTS(rules)];
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        patterns[i] = g_regex_new(rules[i].pattern, G_REGEX_RAW, 0, nullptr);
    g_autofree char *line = nullptr;
    for (size_t size = 0; getline(&line, &size, log_state.lines) > 0;)
        take_line(line, patterns);
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        g_regex_unref(patterns[i]);
    return nullptr;
}

void svg_log_start(void)
{
    log_state.losses = g_ptr_array_new();
    log_state.markers_seen = g_hash_table_new(nullptr, nullptr);
    log_state.notes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    log_state.reader = g_thread_new("log", read_lines, nullptr);
}

char *svg_log_create_marker(const char *loss)
{
    guint number;
    if (!g_ptr_array_find_with_equal_func(log_state.losses, loss, g_str_equal, &number)) {
        number = log_state.losses->len;
        g_ptr_array_add(log_state.losses, g_strdup(loss));
    }
    return g_strdup_printf(MARKER "%u", number);
}

bool svg_log_is_marker(const char *address)
{
    return address && g_str_has_prefix(address, MARKER);
}

void svg_log_finish(struct sink *sink)
{
    close(DECODER_FD_OUTPUT);
    g_thread_join(log_state.reader);
    for (guint i = 0; i < log_state.losses->len; i++)
        if (g_hash_table_contains(log_state.markers_seen, GUINT_TO_POINTER(i)))
            sink->note(sink, DECODER_LOSS, log_state.losses->pdata[i]);
    g_autoptr(GList) notes = g_hash_table_get_keys(log_state.notes);
    for (const GList *each = notes; each; each = each->next) {
        const struct rule *rule = g_hash_table_lookup(log_state.notes, each->data);
        sink->note(sink, rule->type, each->data);
    }
}
