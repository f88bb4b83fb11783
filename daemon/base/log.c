#include "base/log.h"

#include <stdio.h>

#include "base/clock.h"
#include "base/thread.h"

struct rate_limit {
    int burst;
    int64_t interval_ns;
};

static const struct rate_limit message_limit = {.burst = 20, .interval_ns = 10 * NS_PER_MINUTE};
// Catches a message whose text is new each time.
static const struct rate_limit call_site_limit = {.burst = 100, .interval_ns = NS_PER_MINUTE};

// A token bucket. It holds a burst's worth, and gains one token each interval.
struct bucket {
    int64_t full_at_ns;
    int64_t left_out;
};

static GHashTable *buckets; // by a message's text, or by a call site

static void write_lines(int priority, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    bool journal = g_log_writer_is_journald(fileno(stderr));
    for (char **line = lines; *line; line++) {
        if (journal)
            fprintf(stderr, "<%d>%s\n", priority, *line);
        else
            fprintf(stderr, "%s\n", *line);
    }
}

void log_message(int priority, const char *format, ...)
{
    if (priority == LOG_DEBUG && g_strcmp0(g_getenv("PARALLAXD_DEBUG"), "1") != 0)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    write_lines(priority, text);
}

static gboolean is_full([[maybe_unused]] gpointer name, gpointer bucket, gpointer now_ns)
{
    return ((const struct bucket *)bucket)->full_at_ns < *(const int64_t *)now_ns;
}

static struct bucket *open_bucket(const char *name, int64_t now_ns)
{
    struct bucket *bucket = g_hash_table_lookup(buckets, name);
    if (!bucket) {
        bucket = g_new(struct bucket, 1);
        *bucket = (struct bucket){.full_at_ns = now_ns};
        g_hash_table_insert(buckets, g_strdup(name), bucket);
    }
    return bucket;
}

// Counts the message as left out if there is no token for it.
static bool has_token(struct bucket *bucket, const struct rate_limit *limit, int64_t now_ns)
{
    if (!bucket || bucket->full_at_ns - now_ns <= (limit->burst - 1) * limit->interval_ns)
        return true;
    bucket->left_out++;
    return false;
}

// Returns how many were left out since the last token was taken.
static int64_t take_token(struct bucket *bucket, const struct rate_limit *limit)
{
    int64_t left_out = bucket->left_out;
    bucket->full_at_ns += limit->interval_ns;
    bucket->left_out = 0;
    return left_out;
}

void log_event_at(const char *call_site, int priority, const char *format, ...)
{
    assert_on_loop();
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    int64_t now_ns = monotonic_ns();
    if (!buckets)
        buckets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_hash_table_foreach_remove(buckets, is_full, &now_ns);
    if (!has_token(g_hash_table_lookup(buckets, text), &message_limit, now_ns) ||
        !has_token(g_hash_table_lookup(buckets, call_site), &call_site_limit, now_ns))
        return;
    int64_t left_out = take_token(open_bucket(text, now_ns), &message_limit) +
                       take_token(open_bucket(call_site, now_ns), &call_site_limit);
    write_lines(priority, text);
    if (left_out > 0)
        log_message(LOG_NOTICE, "%" G_GINT64_FORMAT " messages like that were left out", left_out);
}
