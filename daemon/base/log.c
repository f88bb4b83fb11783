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

// Each message is paid for with one interval of time, and a burst's worth may be owed.
struct account {
    int64_t paid_until_ns;
    int64_t left_out;
};

static GHashTable *accounts; // by a message's text, or by a call site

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

static gboolean is_settled(G_GNUC_UNUSED gpointer name, gpointer account, gpointer now_ns)
{
    return ((const struct account *)account)->paid_until_ns < *(const int64_t *)now_ns;
}

static struct account *open_account(const char *name, int64_t now_ns)
{
    struct account *account = g_hash_table_lookup(accounts, name);
    if (!account) {
        account = g_new(struct account, 1);
        *account = (struct account){.paid_until_ns = now_ns};
        g_hash_table_insert(accounts, g_strdup(name), account);
    }
    return account;
}

// Counts the message as left out if the account cannot pay for it.
static bool can_pay(struct account *account, const struct rate_limit *limit, int64_t now_ns)
{
    if (!account || account->paid_until_ns - now_ns <= (limit->burst - 1) * limit->interval_ns)
        return true;
    account->left_out++;
    return false;
}

// Returns how many were left out since the last payment.
static int64_t pay(struct account *account, const struct rate_limit *limit)
{
    int64_t left_out = account->left_out;
    account->paid_until_ns += limit->interval_ns;
    account->left_out = 0;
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
    if (!accounts)
        accounts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_hash_table_foreach_remove(accounts, is_settled, &now_ns);
    if (!can_pay(g_hash_table_lookup(accounts, text), &message_limit, now_ns) ||
        !can_pay(g_hash_table_lookup(accounts, call_site), &call_site_limit, now_ns))
        return;
    int64_t left_out = pay(open_account(text, now_ns), &message_limit) +
                       pay(open_account(call_site, now_ns), &call_site_limit);
    write_lines(priority, text);
    if (left_out > 0)
        log_message(LOG_NOTICE, "%" G_GINT64_FORMAT " messages like that were left out", left_out);
}
