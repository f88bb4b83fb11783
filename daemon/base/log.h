// The daemon's log: standard error, with priorities when that is the journal.
#pragma once

#include <glib.h>
#include <syslog.h>

// For what somebody asked for. The text may have several lines.
void log_message(int priority, const char *format, ...) G_GNUC_PRINTF(2, 3);

// For what happens by itself, and may go on happening for months. Each message has a rate limit of
// its own, so that a flapping cable silences nothing else. For the loop only.
#define log_event(priority, ...) log_event_at(G_STRLOC, priority, __VA_ARGS__)
void log_event_at(const char *call_site, int priority, const char *format, ...) G_GNUC_PRINTF(3, 4);

// Written only if $PARALLAXD_DEBUG is 1.
#define log_debug(...) log_message(LOG_DEBUG, __VA_ARGS__)
