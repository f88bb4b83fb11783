// One-shot timers on CLOCK_MONOTONIC, without sd-event's default slack of 250 ms.
#pragma once

#include <stdint.h>
#include <systemd/sd-event.h>

#include "base/clock.h"

struct timer {
    sd_event_source *source;
    void (*expired)(void *data);
    void *data;
};

// The timer must not move in memory afterwards.
void timer_init(struct timer *timer, sd_event *loop, void (*expired)(void *data), void *data);
void timer_finish(struct timer *timer);
void timer_set_at(struct timer *timer, int64_t time_ns);
// TIME_NEVER stops it.
void timer_set_after(struct timer *timer, int64_t delay_ns);
// The same, but a timer that is due sooner stays so.
void timer_set_within(struct timer *timer, int64_t delay_ns);
void timer_stop(struct timer *timer);
