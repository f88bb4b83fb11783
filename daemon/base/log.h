// The daemon's log: standard error, with priorities when that is the journal.
#pragma once

#include <glib.h>
#include <syslog.h>

// For what somebody asked for. The text may have several lines.
void log_line(int priority, const char *format, ...) G_GNUC_PRINTF(2, 3);
// For what happens by itself, and may go on happening for months: after a first burst, these lines
// are let through only a few times an hour.
void log_event(int priority, const char *format, ...) G_GNUC_PRINTF(2, 3);
