// What is ready already: from the show that is playing, and from this load so far. So a reload
// decodes only what has changed, and layers and scenes that show the same share it.
#pragma once

#include "scene/artwork.h"

struct stock *stock_create(void);
void stock_destroy(struct stock *stock);

void stock_add(struct stock *stock, struct artwork *artwork);
// Any artwork of this recipe, to learn its natural size from; borrowed.
const struct artwork *stock_sample(const struct stock *stock, const char *recipe);
// A new reference to one that is as artwork_create left it, but for the order of its indices.
struct artwork *stock_take(const struct stock *stock, const char *recipe,
                           const struct layout layout[AXES]);
// Replaces an artwork as artwork_translate would.
bool stock_translate(struct stock *stock, struct artwork **artwork, const uint8_t *slots,
                     GError **error);

// The last text that was read from a file, or NULL.
void stock_add_text(struct stock *stock, const char *path, const char *text);
const char *stock_text(const struct stock *stock, const char *path);
