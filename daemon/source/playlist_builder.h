// Builds the scenes of a display, and successors for their layers. None of it runs on the loop.
#pragma once

#include "source/build_context.h"

// Null if the report is fatal, also by what it came with. Broken layers are in it, showing nothing
// or their last pictures. After the last playlist, call shortfall_report.
struct playlist *playlist_build(struct config *config, const struct target *target,
                                const struct build_context *context);

// A successor for each layer of these playlists that the change has outdated, in a table for
// playlist_replace_layers.
GHashTable *playlists_build_successors(const GPtrArray *playlists,
                                       const struct change_event *change, struct report *report);
