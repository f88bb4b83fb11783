// The log's rate limits, by a fake clock.
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/log.h"
#include "fake_clock.h"

// The lines that `write` logs.
static char **capture(void (*write)(void))
{
    int file = memfd_create("log", 0), real = dup(STDERR_FILENO);
    g_assert(file >= 0 && real >= 0);
    dup2(file, STDERR_FILENO);
    write();
    dup2(real, STDERR_FILENO);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file), *text = nullptr;
    g_assert_true(g_file_get_contents(path, &text, nullptr, nullptr));
    close(file);
    close(real);
    return g_strsplit(text, "\n", -1);
}

static int count(char **lines, const char *pattern)
{
    int found = 0;
    for (char **line = lines; *line; line++)
        found += g_pattern_match_simple(pattern, *line);
    return found;
}

static void tell(const char *text)
{
    log_event(LOG_INFO, "%s", text);
}

static void flap_for_a_day(void)
{
    for (int second = 0; second < 24 * 3600; second++) {
        tell(second % 2 ? "left: plugged" : "left: unplugged");
        if (second % 3600 == 1234)
            tell("right: unplugged");
        fake_clock_jump(NS_PER_SECOND);
    }
}

static void test_a_flapping_cable_silences_nothing_else(void)
{
    g_auto(GStrv) lines = capture(flap_for_a_day);
    g_assert_cmpint(count(lines, "right: unplugged"), ==, 24);
    // A burst, and then one for each ten minutes that are over.
    g_assert_cmpint(count(lines, "left: plugged"), ==, 20 + 143);
    g_assert_cmpint(count(lines, "299 messages like that were left out"), >, 280);
}

static void count_up(void)
{
    for (int i = 0; i < 5000; i++)
        log_event(LOG_INFO, "number %d", i);
    log_event(LOG_INFO, "another");
}

static void test_a_message_that_is_always_new_is_limited_too(void)
{
    g_auto(GStrv) lines = capture(count_up);
    g_assert_cmpint(count(lines, "number *"), ==, 100);
    g_assert_cmpint(count(lines, "another"), ==, 1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/log/flapping", test_a_flapping_cable_silences_nothing_else);
    g_test_add_func("/log/always-new", test_a_message_that_is_always_new_is_limited_too);
    return g_test_run();
}
