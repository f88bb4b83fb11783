#include "service/output_config.h"

#include "base/thread.h"

static struct panel mode_of(const struct display_config *display)
{
    return (struct panel){
        .width = display->mode.width,
        .height = display->mode.height,
        .refresh_mhz = display->mode.refresh_mhz,
    };
}

bool head_suits(const struct head *head, const struct display_config *display)
{
    const struct panel mode = mode_of(display);
    return g_strcmp0(head->name, display->section.name) == 0 &&
           g_strcmp0(head->device, display->device) == 0 &&
           g_strcmp0(head->connector, display->connector) == 0 && panel_equal(&head->mode, &mode);
}

bool output_config_suits(const struct output_config *config, const GPtrArray *displays)
{
    if (!config || config->count != displays->len)
        return false;
    for (guint i = 0; i < config->count; i++)
        if (!head_suits(&config->heads[i], displays->pdata[i]))
            return false;
    return true;
}

struct head *output_config_find(const struct output_config *config, const char *name)
{
    for (guint i = 0; config && i < config->count; i++)
        if (g_strcmp0(config->heads[i].name, name) == 0)
            return &config->heads[i];
    return nullptr;
}

struct output_config *output_config_create(const GPtrArray *displays,
                                           const struct output_config *before)
{
    assert_on_loop();
    struct output_config *config = g_new(struct output_config, 1);
    *config = (struct output_config){
        .heads = g_new(struct head, displays->len),
        .count = displays->len,
        .cards_before = before ? g_ptr_array_ref(before->cards) : nullptr,
    };
    for (guint i = 0; i < displays->len; i++) {
        const struct display_config *display = displays->pdata[i];
        const struct head *old = output_config_find(before, display->section.name);
        config->heads[i] = (struct head){
            .name = g_strdup(display->section.name),
            .device = g_strdup(display->device),
            .connector = g_strdup(display->connector),
            .mode = mode_of(display),
            .refusals = old && head_suits(old, display) ? old->refusals : 0,
            .previous = old ? output_ref(old->output) : nullptr,
        };
    }
    return config;
}

void output_config_destroy(struct output_config *config)
{
    assert_on_loop();
    if (!config)
        return;
    output_config_end_search(config);
    for (struct head *head = config->heads; head < config->heads + config->count; head++) {
        output_unref(head->output);
        g_free(head->name);
        g_free(head->device);
        g_free(head->connector);
        g_free(head->remark);
    }
    g_clear_pointer(&config->cards, g_ptr_array_unref);
    g_free(config->heads);
    g_free(config);
}

void output_config_search(struct output_config *config, const struct backend *backend)
{
    assert_off_loop();
    config->cards = backend->search(backend, config->cards_before, config->heads, config->count);
}

void output_config_leave_empty(struct output_config *config, const char *remark)
{
    config->cards = g_ptr_array_new();
    for (guint i = 0; i < config->count; i++) {
        config->heads[i].remark = g_strdup(remark);
        config->heads[i].awaits_event = true;
    }
}

void output_config_end_search(struct output_config *config)
{
    assert_on_loop();
    for (guint i = 0; i < config->count; i++)
        g_clear_pointer(&config->heads[i].previous, output_unref);
    g_clear_pointer(&config->cards_before, g_ptr_array_unref);
}
