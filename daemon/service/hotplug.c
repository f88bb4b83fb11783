#include "service/hotplug.h"

#include "base/log.h"

#define POLL_INTERVAL_NS NS_PER_SECOND
#define POLLS_WHILE_SETTLING 20

static void on_poll(void *data)
{
    struct hotplug *hotplug = data;
    hotplug->on_cause(hotplug->data, false);
}

void hotplug_init(struct hotplug *hotplug, sd_event *loop,
                  void (*on_cause)(void *data, bool by_event), void *data)
{
    *hotplug = (struct hotplug){
        .on_cause = on_cause,
        .data = data,
        .polls_while_settling = POLLS_WHILE_SETTLING,
    };
    timer_init(&hotplug->poll, loop, on_poll, hotplug);
}

void hotplug_finish(struct hotplug *hotplug)
{
    sd_device_monitor_unref(hotplug->monitor);
    timer_finish(&hotplug->poll);
}

static int on_card_event([[maybe_unused]] sd_device_monitor *monitor,
                         [[maybe_unused]] sd_device *device, void *data)
{
    struct hotplug *hotplug = data;
    hotplug->polls_while_settling = POLLS_WHILE_SETTLING;
    hotplug->on_cause(hotplug->data, true);
    return 0;
}

void hotplug_watch_cards(struct hotplug *hotplug, sd_event *loop)
{
    int result = sd_device_monitor_new(&hotplug->monitor);
    if (result >= 0)
        result =
            sd_device_monitor_filter_add_match_subsystem_devtype(hotplug->monitor, "drm", nullptr);
    if (result >= 0)
        result = sd_device_monitor_attach_event(hotplug->monitor, loop);
    if (result >= 0)
        result = sd_device_monitor_start(hotplug->monitor, on_card_event, hotplug);
    if (result < 0)
        log_message(LOG_WARNING, "cannot watch for displays being plugged in: %s",
                    g_strerror(-result));
}

void hotplug_plan_poll(struct hotplug *hotplug, const struct output_config *found)
{
    bool showing = false, unannounced = false, settling = false;
    for (const struct head *head = found->heads; head < found->heads + found->count; head++) {
        showing |= head->output != nullptr;
        unannounced |= !head->output && !head->awaits_event;
        settling |= head->provisional;
    }
    // With nothing showing there are no flips to hold up, and some connectors send no events.
    bool wanted = unannounced || !showing;
    if (!wanted && settling && hotplug->polls_while_settling > 0) {
        hotplug->polls_while_settling--;
        wanted = true;
    }
    timer_set_within(&hotplug->poll, wanted ? POLL_INTERVAL_NS : TIME_NEVER);
}
