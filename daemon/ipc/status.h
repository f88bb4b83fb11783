// What the daemon tells of itself.
#pragma once

#include "service/daemon.h"

json_object *status_describe(const struct daemon *daemon);
// One line, for systemctl status.
char *status_summary(const struct daemon *daemon);
// Logs what has become of a display, if anything. `before` may be NULL.
void status_log_change(const struct output_config_entry *before,
                       const struct output_config_entry *after);
