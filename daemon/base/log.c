#include "base/log.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define BURST_EVENTS 60
#define EVENT_INTERVAL_US (G_USEC_PER_SEC * INT64_C(600))

G_GNUC_PRINTF(2, 0) static void write_lines(int priority, const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    bool journal = g_log_writer_is_journald(fileno(stderr));
    for (char **line = lines; *line; line++)
        if (journal)
            fprintf(stderr, "<%d>%s\n", priority, *line);
        else
            fprintf(stderr, "%s\n", *line);
}

void log_line(int priority, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_lines(priority, format, arguments);
    va_end(arguments);
}

void log_event(int priority, const char *format, ...)
{
    // Each event is paid for with one interval of time, and a burst's worth may be owed.
    static int64_t paid_until_us;
    static uint64_t dropped;
    int64_t now_us = g_get_monotonic_time();
    paid_until_us = MAX(paid_until_us, now_us);
    if (paid_until_us - now_us >= BURST_EVENTS * EVENT_INTERVAL_US) {
        dropped++;
        return;
    }
    paid_until_us += EVENT_INTERVAL_US;
    if (dropped)
        log_line(LOG_NOTICE, "%" G_GUINT64_FORMAT " messages were left out", dropped);
    dropped = 0;
    va_list arguments;
    va_start(arguments, format);
    write_lines(priority, format, arguments);
    va_end(arguments);
}
