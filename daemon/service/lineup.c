#include "service/lineup.h"

#include <string.h>

#include "output/search.h"
#include "scene/stock.h"

struct lineup_entry *lineup_find(const struct lineup *lineup, const char *name)
{
    for (guint i = 0; i < lineup->count; i++)
        if (g_strcmp0(lineup->entries[i].display->section.name, name) == 0)
            return &lineup->entries[i];
    return NULL;
}

static bool asks_the_same(const struct display_config *a, const struct display_config *b)
{
    return g_strcmp0(a->device, b->device) == 0 && g_strcmp0(a->connector, b->connector) == 0 &&
           memcmp(&a->mode, &b->mode, sizeof a->mode) == 0;
}

static const struct lineup_entry *predecessor(const struct lineup *before,
                                              const struct lineup_entry *entry)
{
    return lineup_find(before, entry->display->section.name);
}

// Asking a display what it offers can hold up its flips, so a plain reload does not.
static bool outputs_still_hold(const struct lineup *lineup, const struct lineup *before)
{
    for (guint i = 0; i < lineup->count; i++) {
        const struct lineup_entry *old = predecessor(before, &lineup->entries[i]);
        if (!old || !old->output || !asks_the_same(old->display, lineup->entries[i].display))
            return false;
    }
    return lineup->count == before->count;
}

static void copy_output(struct lineup_entry *entry, const struct lineup_entry *old)
{
    const struct display_config *display = entry->display;
    *entry = *old;
    entry->display = display;
    entry->output = output_ref(old->output);
    entry->remark = g_strdup(old->remark);
    entry->show = NULL;
}

static void use_stand_in(struct lineup_entry *entry, const struct lineup_entry *old,
                         const struct stand_in *stand_in, struct report *report)
{
    g_autoptr(GError) error = NULL;
    const char *name = entry->display->section.name;
    entry->output = old && old->output
                        ? output_ref(old->output)
                        : stand_in->create(name ? name : stand_in->name, &stand_in->panel, &error);
    if (!entry->output)
        report_error(report, section_place(&entry->display->section, NULL), "%s", error->message);
}

static void search_for_outputs(struct lineup *lineup, const struct lineup *before,
                               struct report *report)
{
    g_autofree struct display_request *requests = g_new0(struct display_request, lineup->count);
    for (guint i = 0; i < lineup->count; i++) {
        const struct display_config *display = lineup->entries[i].display;
        const struct lineup_entry *old = predecessor(before, &lineup->entries[i]);
        requests[i] = (struct display_request){
            .device = display->device,
            .connector = display->connector,
            .mode = {display->mode.width, display->mode.height, display->mode.refresh_mhz},
            .refusals = old && asks_the_same(old->display, display) ? old->refusals : 0,
            .current = old ? old->output : NULL,
        };
    }
    lineup->cards = search_displays(before->cards, requests, lineup->count);
    for (guint i = 0; i < lineup->count; i++) {
        const struct display_request *request = &requests[i];
        struct lineup_entry *entry = &lineup->entries[i];
        *entry = (struct lineup_entry){
            entry->display,          request->found,      NULL, request->remark, request->refusals,
            request->only_unplugged, request->provisional};
        // An edit must not put out a screen that is showing.
        if (request->current && !request->found &&
            !asks_the_same(predecessor(before, entry)->display, entry->display))
            report_error(report, section_place(&entry->display->section, request->blamed), "%s",
                         request->remark);
    }
}

static void find_outputs(struct lineup *lineup, const struct lineup *before,
                         const struct lineup_options *options, struct report *report)
{
    if (options->stand_in) {
        for (guint i = 0; i < lineup->count; i++)
            use_stand_in(&lineup->entries[i], predecessor(before, &lineup->entries[i]),
                         options->stand_in, report);
    } else if (options->away) {
        for (guint i = 0; i < lineup->count; i++)
            lineup->entries[i].remark = g_strdup("the console is in front");
    } else if (report_error_count(report) == 0 &&
               (options->search || !outputs_still_hold(lineup, before))) {
        search_for_outputs(lineup, before, report);
    } else {
        lineup->cards = before->cards ? g_ptr_array_ref(before->cards) : NULL;
        for (guint i = 0; i < lineup->count; i++)
            if (predecessor(before, &lineup->entries[i]))
                copy_output(&lineup->entries[i], predecessor(before, &lineup->entries[i]));
    }
}

// With no display to go by, the file is checked against the last one, or a common one.
static const struct panel *panel_for(const struct lineup_entry *entry,
                                     const struct lineup_entry *old)
{
    static const struct panel common = {1920, 1080, 60000, 0};
    return entry->output ? &entry->output->panel : old ? &old->show->venue.panel : &common;
}

static void prepare_shows(struct lineup *lineup, const struct lineup *before,
                          const struct lineup_options *options, struct report *report)
{
    struct stock *stock = stock_create();
    for (guint i = 0; i < before->count; i++)
        show_fill_stock(before->entries[i].show, stock);
    for (guint i = 0; i < lineup->count; i++) {
        struct lineup_entry *entry = &lineup->entries[i];
        const struct lineup_entry *old = predecessor(before, entry);
        struct venue venue = {entry->display, *panel_for(entry, old), options->kernels};
        if (!old || lineup->config != before->config ||
            memcmp(&venue.panel, &old->show->venue.panel, sizeof venue.panel) != 0)
            entry->show = show_create(lineup->config, &venue, stock, options->unix_ns,
                                      options->lenient, report);
        else if (options->clocks || options->texts)
            entry->show = show_refresh(old->show, options->unix_ns, options->texts, report);
        else
            entry->show = show_ref(old->show);
    }
    stock_destroy(stock);
}

bool lineup_prepare(struct lineup *lineup, struct config *config, const struct lineup *before,
                    const struct lineup_options *options, struct report *report)
{
    g_autoptr(GPtrArray) displays = options->stand_in && options->stand_in->every_host
                                        ? g_ptr_array_ref(config->displays)
                                        : config_local_displays(config, report);
    *lineup = (struct lineup){.config = config_ref(config), .count = displays->len};
    lineup->entries = g_new0(struct lineup_entry, lineup->count);
    for (guint i = 0; i < lineup->count; i++)
        lineup->entries[i].display = displays->pdata[i];
    find_outputs(lineup, before, options, report);
    prepare_shows(lineup, before, options, report);
    if (report_error_count(report) == 0)
        return true;
    lineup_finish(lineup);
    return false;
}

void lineup_copy(struct lineup *copy, const struct lineup *lineup)
{
    *copy = (struct lineup){config_ref(lineup->config), lineup->origin,
                            lineup->cards ? g_ptr_array_ref(lineup->cards) : NULL,
                            g_new0(struct lineup_entry, lineup->count), lineup->count};
    for (guint i = 0; i < lineup->count; i++) {
        copy->entries[i].display = lineup->entries[i].display;
        copy_output(&copy->entries[i], &lineup->entries[i]);
        copy->entries[i].show = show_ref(lineup->entries[i].show);
    }
}

void lineup_release_outputs(struct lineup *lineup)
{
    for (guint i = 0; i < lineup->count; i++)
        g_clear_pointer(&lineup->entries[i].output, output_unref);
    g_clear_pointer(&lineup->cards, g_ptr_array_unref);
}

void lineup_finish(struct lineup *lineup)
{
    lineup_release_outputs(lineup);
    for (guint i = 0; i < lineup->count; i++) {
        show_unref(lineup->entries[i].show);
        g_free(lineup->entries[i].remark);
    }
    g_free(lineup->entries);
    config_unref(lineup->config);
    *lineup = (struct lineup){0};
}
