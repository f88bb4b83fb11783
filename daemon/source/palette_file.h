// A palette from a GIMP .gpl or JASC .pal file, or from an indexed picture.
#pragma once

#include "source/build_context.h"

#define PALETTE_NOT_TEXT (-1)

// That of the context's scene. Returns how many colours it has: 0 if there is none, or it is
// reported as wrong.
int palette_file_load(const struct build_context *context, uint32_t colors[PALETTE_CAPACITY]);
// For a .gpl or .pal file's contents; for any other, PALETTE_NOT_TEXT and no error.
int palette_file_parse(GBytes *contents, uint32_t colors[PALETTE_CAPACITY], GError **error);
