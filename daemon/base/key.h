// A cache key: the bytes of all that something is made from.
//
// What makes the thing takes its settings in a struct, and the whole struct goes into the key. So a
// new setting cannot be forgotten.
#pragma once

#include <glib.h>
#include <string.h>

// Put these around such a struct. It must hold no pointer, and they see to it that it has no
// padding, whose bytes could be anything.
#define BEGIN_KEY_STRUCT _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic error \"-Wpadded\"")
#define END_KEY_STRUCT _Pragma("GCC diagnostic pop")

// The size goes in too, so that two parts never read as two others.
static inline void key_add(GByteArray *key, const void *part, size_t size)
{
    g_byte_array_append(key, (const guint8 *)&size, sizeof size);
    g_byte_array_append(key, part, (guint)size);
}

// The text may be null.
static inline void key_add_string(GByteArray *key, const char *text)
{
    key_add(key, text, text ? strlen(text) + 1 : 0);
}

// Starts a key for things of one type, which no key for another type can equal.
static inline GByteArray *key_begin(const char *type)
{
    GByteArray *key = g_byte_array_new();
    key_add_string(key, type);
    return key;
}

static inline GBytes *key_end(GByteArray *key)
{
    return g_byte_array_free_to_bytes(key);
}
