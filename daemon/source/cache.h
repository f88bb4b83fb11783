// What is ready already: from the playlists that are playing, and from this build so far. So a
// reload decodes only what has changed, and layers and scenes that show the same share it. It is
// used by one thread. Keys are made with base/key.h, and NULL is the key of nothing.
#pragma once

#include "scene/playlist.h"
#include "source/texture_builder.h"
#include "text/text.h"

struct cache *cache_create(void);
void cache_destroy(struct cache *cache);
// Offers all that the playlist holds.
void cache_add_playlist(struct cache *cache, const struct playlist *playlist);

// As texture_create, and keeps the texture under that key.
struct texture *cache_create_texture(struct cache *cache, GBytes *key, struct image *image,
                                     const struct texture_options *options, GArray *cycles,
                                     const struct layout layout[AXES], GError **error);
// The size that the file of this key states, or NULL.
const int *cache_natural_size(const struct cache *cache, GBytes *key);
// A new reference to one that is as texture_create left it, but for the order of its indices.
struct texture *cache_find_texture(const struct cache *cache, GBytes *key,
                                   const struct layout layout[AXES]);
// Replaces a texture as texture_translate would.
bool cache_translate(struct cache *cache, struct texture **texture, const uint8_t *slots,
                     GError **error);

void cache_add_tilemap(struct cache *cache, GBytes *key, struct tilemap *tilemap);
// A new reference, or NULL.
struct tilemap *cache_find_tilemap(const struct cache *cache, GBytes *key);

// The text laid out, now or earlier. It belongs to the cache.
const struct text *cache_lay_out_text(struct cache *cache, const struct text_request *request,
                                      GError **error);
// What a layer that follows this file last said, or NULL.
const char *cache_last_text(const struct cache *cache, const char *path);
