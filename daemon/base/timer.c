#include "base/timer.h"

static int on_time([[maybe_unused]] sd_event_source *source, [[maybe_unused]] uint64_t now_us,
                   void *data)
{
    const struct timer *timer = data;
    timer->expired(timer->data);
    return 0;
}

void timer_init(struct timer *timer, sd_event *loop, void (*expired)(void *data), void *data)
{
    *timer = (struct timer){.expired = expired, .data = data};
    int result =
        sd_event_add_time(loop, &timer->source, CLOCK_MONOTONIC, UINT64_MAX, 1, on_time, timer);
    if (result < 0)
        g_error("cannot make a timer: %s", g_strerror(-result));
}

void timer_finish(struct timer *timer)
{
    timer->source = sd_event_source_disable_unref(timer->source);
}

void timer_set_at(struct timer *timer, int64_t time_ns)
{
    sd_event_source_set_time(timer->source, (uint64_t)(time_ns + 999) / 1000);
    sd_event_source_set_enabled(timer->source, SD_EVENT_ONESHOT);
}

void timer_set_after(struct timer *timer, int64_t delay_ns)
{
    if (delay_ns == TIME_NEVER)
        timer_stop(timer);
    else
        timer_set_at(timer, monotonic_ns() + delay_ns);
}

void timer_set_within(struct timer *timer, int64_t delay_ns)
{
    uint64_t due_us = UINT64_MAX;
    if (delay_ns != TIME_NEVER && sd_event_source_get_enabled(timer->source, nullptr) > 0)
        sd_event_source_get_time(timer->source, &due_us);
    if (due_us == UINT64_MAX || (int64_t)due_us * NS_PER_US - monotonic_ns() > delay_ns)
        timer_set_after(timer, delay_ns);
}

void timer_stop(struct timer *timer)
{
    sd_event_source_set_enabled(timer->source, SD_EVENT_OFF);
}
