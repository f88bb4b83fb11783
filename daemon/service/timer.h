// One-shot timers on CLOCK_MONOTONIC, without sd-event's default slack of 250 ms.
#pragma once

#include <stdint.h>
#include <systemd/sd-event.h>

#define NS_PER_MS INT64_C(1000000)
#define NS_PER_SECOND INT64_C(1000000000)

struct timer {
    sd_event_source *source;
    void (*expired)(void *data);
    void *data;
};

int64_t monotonic_ns(void);

// The timer must not move in memory afterwards.
void timer_init(struct timer *timer, sd_event *loop, void (*expired)(void *data), void *data);
void timer_finish(struct timer *timer);
void timer_set_at(struct timer *timer, int64_t time_ns);
void timer_set_after(struct timer *timer, int64_t delay_ns);
void timer_stop(struct timer *timer);
