// Text pasted from a web page or a word processor brings many kinds of space, and unseen marks.
// All of these take valid UTF-8.
#pragma once

#include <glib.h>
#include <string.h>

static inline bool is_space(const char *at)
{
    return *at == '\v' || g_unichar_isspace(g_utf8_get_char(at));
}

// A space, or a mark such as that of a writing direction.
static inline bool is_invisible(const char *at)
{
    return is_space(at) || g_unichar_type(g_utf8_get_char(at)) == G_UNICODE_FORMAT;
}

// Cuts what is unwanted off both ends, in place.
static inline char *trim(char *text, bool (*unwanted)(const char *at))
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
