// inih cuts long lines and section names, joins indented lines and hides empty sections. So it is
// handed each key's line without its indentation, and values and heads come from the whole line.
#include "config/reader.h"

#include <glib.h>
#include <ini.h>
#include <stdbool.h>
#include <string.h>

struct reader {
    char **lines;
    int line;      // counts from 1
    char *pending; // the line that inih has, until it calls back with its key
    const struct reader_events *events;
    void *data;
};

// Text pasted from a web page or a word processor brings spaces of other kinds.
static bool is_space(const char *at)
{
    gunichar character = g_utf8_get_char(at);
    return g_unichar_isspace(character) || g_unichar_type(character) == G_UNICODE_FORMAT;
}

static char *trim(char *text)
{
    while (is_space(text))
        text = g_utf8_next_char(text);
    char *end = text + strlen(text);
    while (end > text && is_space(g_utf8_prev_char(end)))
        end = g_utf8_prev_char(end);
    *end = '\0';
    return text;
}

static char *without_comment(char *text)
{
    bool quoted = false;
    for (char *at = text; *at; at = g_utf8_next_char(at)) {
        const char *next = g_utf8_next_char(at);
        if (*at == '"' && (quoted || strchr(next, '"')))
            quoted = !quoted;
        if (!quoted && is_space(at) &&
            (*next == ';' || (*next == '#' && (!next[1] || is_space(next + 1))))) {
            *at = '\0';
            break;
        }
    }
    return trim(text);
}

static char *without_quotes(char *text)
{
    size_t length = strlen(text);
    if (length < 2 || text[0] != '"' || text[length - 1] != '"')
        return text;
    text[length - 1] = '\0';
    return text + 1;
}

static void read_head(struct reader *reader, char *line)
{
    char *end = strchr(line, ']');
    const char *rest = end ? trim(end + 1) : "";
    if (!end || (*rest && *rest != ';' && *rest != '#')) {
        reader->events->error(reader->data, reader->line,
                              end ? "a section's head stands alone on its line"
                                  : "this section's head lacks its closing ]");
        reader->events->section(reader->data, reader->line, NULL, NULL);
        return;
    }
    *end = '\0';
    char *type = trim(line + 1), *space = type;
    while (*space && !is_space(space))
        space = g_utf8_next_char(space);
    const char *name = without_quotes(trim(space));
    *space = '\0';
    reader->events->section(reader->data, reader->line, type, *name ? name : NULL);
}

static char *next_line(char *buffer, int size, void *stream)
{
    struct reader *reader = stream;
    if (reader->pending)
        reader->events->error(reader->data, reader->line,
                              "this line is not \"key = value\", a [section] or a comment");
    reader->pending = NULL;
    if (!reader->lines[reader->line])
        return NULL;
    char *line = trim(reader->lines[reader->line++]);
    if (*line == '[')
        read_head(reader, line);
    else if (*line && *line != ';' && *line != '#')
        reader->pending = line;
    // Leave room for a line's end, or inih takes the next line for the rest of this one.
    g_strlcpy(buffer, reader->pending ? line : "", (size_t)size - 2);
    return buffer;
}

static int on_key(void *user, G_GNUC_UNUSED const char *section, const char *name,
                  G_GNUC_UNUSED const char *cut_value)
{
    struct reader *reader = user;
    char *separator = strpbrk(reader->pending, "=:");
    if (!separator || !*name)
        return 1;
    g_autofree char *key = g_strdup(name);
    char *value = trim(separator + 1);
    // A sign's own words may hold anything.
    value =
        without_quotes(g_ascii_strcasecmp(trim(key), "text") == 0 ? value : without_comment(value));
    reader->pending = NULL;
    reader->events->key(reader->data, reader->line, trim(key), value);
    return 1;
}

void reader_run(char **lines, const struct reader_events *events, void *data)
{
    struct reader reader = {.lines = lines, .events = events, .data = data};
    ini_parse_stream(next_line, &reader, on_key, &reader);
}
