// What the daemon tells of itself.
#pragma once

#include "ipc/protocol.h"
#include "play/player.h"

// All of it is borrowed.
struct status {
    const char *file, *kernels, *showing;
    const char *sha256, *error;  // may be null
    const GPtrArray *rejections; // the problems behind that error
    int64_t reloads, uptime_ns;
    const GPtrArray *players;
};

json_object *status_describe(const struct status *status);
// One line, for systemctl status.
char *status_summary(const struct status *status);
// Logs what has become of a display. It has an output, a remark, or both.
void status_log_display(const struct display_config *display, const struct output *output,
                        const char *remark);
