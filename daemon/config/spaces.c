#include "config/spaces.h"

#include <glib.h>
#include <string.h>

bool is_space(const char *at)
{
    return *at == '\v' || g_unichar_isspace(g_utf8_get_char(at));
}

bool is_invisible(const char *at)
{
    return is_space(at) || g_unichar_type(g_utf8_get_char(at)) == G_UNICODE_FORMAT;
}

char *trim(char *text, bool (*unwanted)(const char *at))
{
    const char *start = text, *end = text + strlen(text);
    while (unwanted(start))
        start = g_utf8_next_char(start);
    while (end > start && unwanted(g_utf8_prev_char(end)))
        end = g_utf8_prev_char(end);
    memmove(text, start, (size_t)(end - start));
    text[end - start] = '\0';
    return text;
}
