// Flips that tell the kernel what has changed, so that USB, SPI and virtual displays copy only
// that. It takes the atomic interface, which not every driver has.
#pragma once

#include "base/pixel.h"
#include "output/card.h"

// All zero where the driver has no use for damage.
struct damage_plane {
    uint32_t id, framebuffer_property, damage_property;
};

// The plane that shows this framebuffer now.
struct damage_plane damage_plane_find(const struct card *card, uint32_t framebuffer_id);
// If it fails, nothing has happened. The flip's event carries `token`.
bool damage_plane_flip(const struct damage_plane *plane, const struct card *card,
                       uint32_t framebuffer_id, const struct area *damage, void *token);
