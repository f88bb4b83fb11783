// The control characters that word processors, spreadsheets and old programs leave in a text.
#include <string.h>

#include "text/typeset.h"

#define NEXT_LINE 0x85
#define BYTE_ORDER_MARK 0xfeff

static bool breaks_line(gunichar character)
{
    GUnicodeType type = g_unichar_type(character);
    return (character >= '\n' && character <= '\r') || character == NEXT_LINE ||
           type == G_UNICODE_LINE_SEPARATOR || type == G_UNICODE_PARAGRAPH_SEPARATOR;
}

// U+FFFE and U+FFFF are no characters; the first is a byte order mark that was read backwards.
static bool is_stray(gunichar character)
{
    return (g_unichar_iscntrl(character) && character != '\t') || character == BYTE_ORDER_MARK ||
           character == 0xfffe || character == 0xffff;
}

char *controls_resolve(char *words, PangoAttrList *attributes)
{
    char *to = words;
    for (const char *from = words, *next; *from; from = next) {
        next = g_utf8_next_char(from);
        gunichar character = g_utf8_get_char(from);
        bool breaks = breaks_line(character) && !(character == '\r' && *next == '\n');
        int length = (int)(next - from), kept = breaks ? 1 : is_stray(character) ? 0 : length;
        memmove(to, breaks ? "\n" : from, (size_t)kept);
        to += kept;
        if (attributes && kept < length)
            pango_attr_list_update(attributes, (int)(to - words), length - kept, 0);
    }
    *to = '\0';
    return words;
}

char *text_without_controls(const char *words)
{
    return controls_resolve(g_strdup(words), nullptr);
}
