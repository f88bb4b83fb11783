// What is ready already: from the playlist that is playing, and from this load so far. So a reload
// decodes only what has changed, and layers and scenes that show the same share it.
#pragma once

#include "scene/texture.h"

struct cache *cache_create(void);
void cache_destroy(struct cache *cache);

void cache_add(struct cache *cache, struct texture *texture);
// Any texture of this key, to learn its natural size from; borrowed.
const struct texture *cache_sample(const struct cache *cache, const char *key);
// A new reference to one that is as texture_create left it, but for the order of its indices.
struct texture *cache_take(const struct cache *cache, const char *key,
                           const struct layout layout[AXES]);
// Replaces a texture as texture_translate would.
bool cache_translate(struct cache *cache, struct texture **texture, const uint8_t *slots,
                     GError **error);

// The last text that was read from a file, or NULL.
void cache_add_text(struct cache *cache, const char *path, const char *text);
const char *cache_text(const struct cache *cache, const char *path);
