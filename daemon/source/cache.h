// What is ready already: from the playlists that are playing, and from this build so far. So a
// reload decodes only what has changed, and layers and scenes that show the same share it. Several
// threads may use it, but only one its texts. Keys are made with base/key.h, and null is the key of
// nothing.
#pragma once

#include "scene/playlist.h"
#include "source/texture_builder.h"
#include "text/text.h"

// Why a picture file did not decode.
struct decode_failure {
    struct digest digest;
    // If its decoder asked at which size to draw; else 0.
    double natural_size[AXES];
    int size[AXES];
    GError *error;
};

struct cache *cache_create(void);
void cache_destroy(struct cache *cache);
// Lets go of its textures and tile maps.
void cache_drop_pixels(struct cache *cache);

// Offers all that a layer on the screen holds. It and the screen must outlive the cache.
void cache_add_layer(struct cache *cache, const struct layer *layer, const struct screen *screen);
// Whether one of those has the same keys, and is broken.
bool cache_has_broken_layer(struct cache *cache, const struct layer_config *config);
// The newest that has the same keys, on such a screen; or null.
const struct layer *cache_find_layer(struct cache *cache, const struct layer_config *config,
                                     const struct screen *screen);

// For one that has no key yet.
void cache_add_texture(struct cache *cache, GBytes *key, struct texture *texture);
// As texture_create, and keeps the texture under that key.
struct texture *cache_create_texture(struct cache *cache, GBytes *key, struct image *image,
                                     const struct texture_options *options, GArray *cycles,
                                     const struct layout layout[AXES], GError **error);
// The newest texture of a picture file with these contents, or null. It belongs to the cache.
const struct texture *cache_find_picture(struct cache *cache, struct digest digest);
// The size that the file of this key states, or null.
const double *cache_natural_size(struct cache *cache, GBytes *key);
// A new reference to one that is as texture_create left it, but for the order of its indices.
struct texture *cache_find_texture(struct cache *cache, GBytes *key,
                                   const struct layout layout[AXES]);
// Replaces a texture as texture_translate would.
bool cache_translate(struct cache *cache, struct texture **texture, const uint8_t *slots,
                     GError **error);

void cache_add_tilemap(struct cache *cache, GBytes *key, struct tilemap *tilemap);
// A new reference, or null.
struct tilemap *cache_find_tilemap(struct cache *cache, GBytes *key);

// The text laid out, now or earlier. It belongs to the cache.
const struct text *cache_lay_out_text(struct cache *cache, const struct text_request *request,
                                      GError **error);
// What a layer that follows this file last said, or null.
const char *cache_last_text(struct cache *cache, const char *path);

// The failure is copied.
void cache_add_failure(struct cache *cache, const char *path, const struct decode_failure *failure);
// The failures of that file, counted from 0, which belong to the cache; null after the last.
const struct decode_failure *cache_find_failure(struct cache *cache, const char *path,
                                                guint number);

// Of the palette file with these contents. Returns how many colours there are, or 0.
int cache_find_palette(struct cache *cache, struct digest digest,
                       uint32_t colors[PALETTE_CAPACITY]);
void cache_add_palette(struct cache *cache, struct digest digest, const uint32_t *colors,
                       int count);
