// Exact fractions, speeds, and the counting of vblanks.
#include "play/frame_clock.h"
#include "play/frame_stats.h"
#include "play/motion.h"
#include <glib.h>

#define DAY_NS INT64_C(86400000000000)

static void test_floor_times_does_not_overflow(void)
{
    // Worked out with arbitrary precision.
    g_assert_cmpint(ratio_floor_times(ratio_of(7, 10), 90), ==, 63);
    g_assert_cmpint(ratio_floor_times(ratio_of(-7, 10), 1), ==, -1);
    g_assert_cmpint(ratio_floor_times(ratio_of(999999999989, 1000000000039), 1099511627776), ==,
                    1099511627721);
    g_assert_cmpint(ratio_floor_times(ratio_of(-999999999989, 1000000000039), 1099511627776), ==,
                    -1099511627722);
}

static void test_round_takes_a_half_up(void)
{
    g_assert_cmpint(ratio_round(ratio_of(5, 2)), ==, 3);
    g_assert_cmpint(ratio_round(ratio_of(-5, 2)), ==, -2);
    g_assert_cmpint(ratio_round(ratio_of(7, 3)), ==, 2);
}

static void test_huge_terms_keep_their_value(void)
{
    struct ratio a = ratio_of(999999999989, 1000000000039),
                 b = ratio_of(2999999999977, 1000000000061);
    g_assert_cmpfloat_with_epsilon(ratio_to_double(ratio_multiply(a, b)), 2.999999999644, 1e-11);
    g_assert_cmpfloat_with_epsilon(ratio_to_double(ratio_add(a, b)), 3.999999999744, 1e-11);
}

static void test_a_new_speed_starts_where_the_old_one_was(void)
{
    struct motion old = {ratio_of(7, 10)}, same = old, faster = {ratio_of(3, 1)};
    motion_continue(&same, &old, 1001);
    motion_continue(&faster, &old, 1001);
    for (int64_t tick = 1001; tick < 1100; tick++) {
        g_assert_cmpint(motion_offset(&same, tick), ==, tick * 7 / 10);
        g_assert_cmpint(motion_offset(&faster, tick), ==, 700 + 3 * (tick - 1001));
    }
}

static void check_steps_under_jitter(int refresh_mhz, int64_t start_ns, bool has_vblank)
{
    struct frame_clock clock;
    frame_clock_start(&clock, refresh_mhz, 0, start_ns);
    int64_t vblank_ns = start_ns;
    for (int64_t frame = 1; frame < 100000; frame++) {
        int64_t woken_ns = vblank_ns + g_test_rand_int_range(0, 4'000'000);
        g_assert_cmpint(frame_clock_next_frame(&clock, woken_ns), ==, frame);
        // A real display's clock is a little off, and its stamps are rounded to microseconds.
        double period_ns = 1e12 / refresh_mhz * 1.0003;
        vblank_ns = has_vblank ? start_ns + (int64_t)((double)frame * period_ns / 1000) * 1000
                               : frame_clock_time_of(&clock, frame);
        g_assert_cmpint(frame_clock_advance(&clock, vblank_ns), ==, 1);
    }
}

static void test_every_frame_steps_one(void)
{
    static const int rates_mhz[] = {50000, 59940, 60000};
    for (size_t i = 0; i < G_N_ELEMENTS(rates_mhz); i++)
        for (int variant = 0; variant < 4; variant++)
            check_steps_under_jitter(rates_mhz[i], variant & 1 ? 400 * DAY_NS : 1, variant & 2);
}

static void test_a_missed_frame_does_not_slow_the_scene(void)
{
    struct frame_clock clock;
    frame_clock_start(&clock, 60000, 0, 1'000'000'000);
    g_assert_cmpint(frame_clock_advance(&clock, 1050000000), ==, 3);
    g_assert_cmpint(frame_clock_next_frame(&clock, 1051000000), ==, 4);
    g_assert_cmpint(frame_clock_next_frame(&clock, 1070000000), ==, 5);
}

static void test_misses_count_for_a_minute(void)
{
    const int64_t second_ns = 1'000'000'000;
    struct frame_stats stats = {};
    g_assert_cmpfloat(frame_stats_share_missed(&stats, 5 * second_ns), ==, 0);
    frame_stats_count(&stats, 100 * second_ns, 30, 30);
    frame_stats_count(&stats, 130 * second_ns, 60, 0);
    g_assert_cmpfloat(frame_stats_share_missed(&stats, 159 * second_ns), ==, 0.25);
    g_assert_cmpfloat(frame_stats_share_missed(&stats, 160 * second_ns), ==, 0);
    frame_stats_count(&stats, 160 * second_ns, 10, 10);
    g_assert_cmpfloat(frame_stats_share_missed(&stats, 160 * second_ns), ==, 0.125);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/ratio/floor-times", test_floor_times_does_not_overflow);
    g_test_add_func("/ratio/round", test_round_takes_a_half_up);
    g_test_add_func("/ratio/huge-terms", test_huge_terms_keep_their_value);
    g_test_add_func("/motion/continue", test_a_new_speed_starts_where_the_old_one_was);
    g_test_add_func("/frame-clock/steps", test_every_frame_steps_one);
    g_test_add_func("/frame-clock/missed", test_a_missed_frame_does_not_slow_the_scene);
    g_test_add_func("/frame-stats/minute", test_misses_count_for_a_minute);
    return g_test_run();
}
