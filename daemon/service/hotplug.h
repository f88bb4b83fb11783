// Tells when the displays are worth probing. A probe can hold up flips, so each needs a cause: a
// hotplug event, or a display that waits for something which sends none.
#pragma once

#include <systemd/sd-device.h>

#include "base/timer.h"
#include "service/output_config.h"

struct hotplug {
    void (*on_cause)(void *data, bool by_event);
    void *data;
    sd_device_monitor *monitor;
    struct timer poll;
    int polls_while_settling;
};

void hotplug_init(struct hotplug *hotplug, sd_event *loop,
                  void (*on_cause)(void *data, bool by_event), void *data);
void hotplug_finish(struct hotplug *hotplug);
// Starts listening to udev.
void hotplug_watch_cards(struct hotplug *hotplug, sd_event *loop);
// Call it with what each search has found, and when an output has been refused.
void hotplug_plan_poll(struct hotplug *hotplug, const struct output_config *found);
