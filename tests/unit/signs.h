// Playlists from INI text.
#pragma once

#include "play/playback.h"

// It must have no problems. The caller lets go of the result.
struct config *config_from_text(const char *ini);
// For the first display, with clocks at FAKE_EPOCH_NS. `kernels` may be null.
struct playlist *playlist_from_text(const char *ini, struct panel panel, const char *kernels);
// Gives a playback such a playlist.
void play_text(struct playback *playback, const char *ini, struct panel panel, const char *kernels);
// For the clocks of a playlist, that much later.
GHashTable *successors_at(struct playlist *playlist, int64_t later_ns);
// Of a layer of the scene that shows, along X.
int64_t offset_of(const struct playback *playback, const char *layer);
