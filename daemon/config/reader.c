// inih cuts long lines and section names, joins indented lines and hides empty sections. So it is
// handed each key's line without its indentation, and values and heads come from the whole line.
#include "config/reader.h"

#include <glib.h>
#include <ini.h>
#include <string.h>

#include "config/spaces.h"

struct reader {
    char **lines;
    int line;      // counts from 1
    char *pending; // the line that inih has, until it calls back with its key
    const struct reader_events *events;
    void *data;
};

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
    return trim(text, is_invisible);
}

// Those of "Fish" and "Chips" are not around the whole, but the outer ones of ""Fish"" are.
static char *without_quotes(char *text)
{
    size_t length = strlen(text);
    if (length < 2 || text[0] != '"' || text[length - 1] != '"' ||
        (text[1] != '"' && memchr(text + 1, '"', length - 2)))
        return text;
    text[length - 1] = '\0';
    return text + 1;
}

static void read_head(struct reader *reader, char *line)
{
    char *end = strchr(line, ']');
    const char *rest = end ? trim(end + 1, is_invisible) : "";
    if (!end || (*rest && *rest != ';' && *rest != '#')) {
        reader->events->error(reader->data, reader->line,
                              end ? "a section's head stands alone on its line"
                                  : "this section's head lacks its closing ]");
        reader->events->section(reader->data, reader->line, nullptr, nullptr);
        return;
    }
    *end = '\0';
    char *type = trim(line + 1, is_invisible), *space = type;
    while (*space && !is_invisible(space))
        space = g_utf8_next_char(space);
    const char *name = *space ? without_quotes(trim(g_utf8_next_char(space), is_invisible)) : "";
    *space = '\0';
    reader->events->section(reader->data, reader->line, type, *name ? name : nullptr);
}

static char *next_line(char *buffer, int size, void *stream)
{
    struct reader *reader = stream;
    if (reader->pending)
        reader->events->error(reader->data, reader->line,
                              "this line is not \"key = value\", a [section] or a comment");
    reader->pending = nullptr;
    if (!reader->lines[reader->line])
        return nullptr;
    char *line = reader->lines[reader->line++];
    while (is_invisible(line))
        line = g_utf8_next_char(line);
    if (*line == '[')
        read_head(reader, line);
    else if (*line && *line != ';' && *line != '#')
        reader->pending = line;
    // Leave room for a line's end, or inih takes the next line for the rest of this one.
    g_strlcpy(buffer, reader->pending ? line : "", (size_t)size - 2);
    return buffer;
}

static int on_key(void *user, [[maybe_unused]] const char *section, const char *name,
                  [[maybe_unused]] const char *cut_value)
{
    struct reader *reader = user;
    char *separator = strpbrk(reader->pending, "=:");
    if (!separator || !*name)
        return 1;
    g_autofree char *key = trim(g_strdup(name), is_invisible);
    // A sign's own words may hold anything, and a flag or a right-to-left line may end in a mark.
    char *value = g_ascii_strcasecmp(key, "text") == 0
                      ? trim(separator + 1, is_space)
                      : without_comment(trim(separator + 1, is_invisible));
    reader->pending = nullptr;
    reader->events->key(reader->data, reader->line, key, without_quotes(value));
    return 1;
}

void reader_run(char **lines, const struct reader_events *events, void *data)
{
    struct reader reader = {.lines = lines, .events = events, .data = data};
    ini_parse_stream(next_line, &reader, on_key, &reader);
}
