// Frames to files: what `render` and `screenshot` write.
#pragma once

#include "base/error.h"
#include "base/pixel.h"

enum export_format { EXPORT_UNKNOWN, EXPORT_PNG, EXPORT_WEBP, EXPORT_Y4M };

// By the name's ending; "-" is a video stream on standard output.
enum export_format export_format_of(const char *path);

struct export;

struct export *export_open(const char *path, int refresh_mhz, GError **error);
bool export_add_frame(struct export *export, const struct surface *frame, GError **error);
// Until this succeeds, a file that was there before is untouched.
bool export_commit(struct export *export, GError **error);
void export_destroy(struct export *export);
