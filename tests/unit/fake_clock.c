#include "fake_clock.h"

#include "base/worker.h"

#define START_NS (1000 * NS_PER_SECOND)
#define MAX_TIMERS 64

static _Atomic int64_t now_ns = START_NS;
static int wakeups;
static struct alarm {
    struct timer *timer; // null in a free one
    int64_t due_ns;
} alarms[MAX_TIMERS];

int64_t monotonic_ns(void)
{
    return now_ns;
}

int64_t realtime_ns(void)
{
    return now_ns - START_NS + FAKE_EPOCH_NS;
}

static struct alarm *alarm_of(const struct timer *timer)
{
    for (struct alarm *alarm = alarms; alarm < alarms + MAX_TIMERS; alarm++)
        if (alarm->timer == timer)
            return alarm;
    g_assert_not_reached();
}

void timer_init(struct timer *timer, [[maybe_unused]] sd_event *loop, void (*expired)(void *data),
                void *data)
{
    *timer = (struct timer){.expired = expired, .data = data};
    *alarm_of(nullptr) = (struct alarm){.timer = timer, .due_ns = TIME_NEVER};
}

void timer_finish(struct timer *timer)
{
    alarm_of(timer)->timer = nullptr;
}

void timer_set_at(struct timer *timer, int64_t time_ns)
{
    alarm_of(timer)->due_ns = time_ns;
}

void timer_stop(struct timer *timer)
{
    timer_set_at(timer, TIME_NEVER);
}

void timer_set_after(struct timer *timer, int64_t delay_ns)
{
    timer_set_at(timer, delay_ns == TIME_NEVER ? TIME_NEVER : now_ns + delay_ns);
}

void timer_set_within(struct timer *timer, int64_t delay_ns)
{
    if (delay_ns == TIME_NEVER || alarm_of(timer)->due_ns - now_ns > delay_ns)
        timer_set_after(timer, delay_ns);
}

static struct alarm *first_due(int64_t until_ns)
{
    struct alarm *first = nullptr;
    for (struct alarm *alarm = alarms; alarm < alarms + MAX_TIMERS; alarm++)
        if (alarm->timer && alarm->due_ns <= until_ns && (!first || alarm->due_ns < first->due_ns))
            first = alarm;
    return first;
}

static void settle(sd_event *loop)
{
    while (workers_are_busy())
        g_assert_cmpint(sd_event_run(loop, UINT64_MAX), >=, 0);
}

void fake_clock_run(sd_event *loop, int64_t duration_ns)
{
    int64_t until_ns = now_ns + duration_ns;
    settle(loop);
    for (struct alarm *alarm = first_due(until_ns); alarm; alarm = first_due(until_ns)) {
        now_ns = MAX(now_ns, alarm->due_ns);
        alarm->due_ns = TIME_NEVER;
        wakeups++;
        alarm->timer->expired(alarm->timer->data);
        settle(loop);
    }
    now_ns = until_ns;
}

void fake_clock_jump(int64_t duration_ns)
{
    now_ns += duration_ns;
}

int fake_clock_wakeups(void)
{
    return wakeups;
}

int fake_clock_timers(void)
{
    int count = 0;
    for (const struct alarm *alarm = alarms; alarm < alarms + MAX_TIMERS; alarm++)
        count += alarm->timer && alarm->due_ns != TIME_NEVER;
    return count;
}
