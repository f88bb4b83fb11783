#include "service/output_config.h"

#include <string.h>

#include "output/search.h"
#include "source/cache.h"

struct output_config_entry *output_config_find(const struct output_config *output_config,
                                               const char *name)
{
    for (guint i = 0; i < output_config->count; i++)
        if (g_strcmp0(output_config->entries[i].display->section.name, name) == 0)
            return &output_config->entries[i];
    return NULL;
}

static bool asks_the_same(const struct display_config *a, const struct display_config *b)
{
    return g_strcmp0(a->device, b->device) == 0 && g_strcmp0(a->connector, b->connector) == 0 &&
           memcmp(&a->mode, &b->mode, sizeof a->mode) == 0;
}

static const struct output_config_entry *predecessor(const struct output_config *before,
                                                     const struct output_config_entry *entry)
{
    return output_config_find(before, entry->display->section.name);
}

// Asking a display what it offers can hold up its flips, so a plain reload does not.
static bool outputs_still_hold(const struct output_config *output_config,
                               const struct output_config *before)
{
    for (guint i = 0; i < output_config->count; i++) {
        const struct output_config_entry *old = predecessor(before, &output_config->entries[i]);
        if (!old || !old->output || !asks_the_same(old->display, output_config->entries[i].display))
            return false;
    }
    return output_config->count == before->count;
}

static void copy_output(struct output_config_entry *entry, const struct output_config_entry *old)
{
    const struct display_config *display = entry->display;
    *entry = *old;
    entry->display = display;
    entry->output = output_ref(old->output);
    entry->remark = g_strdup(old->remark);
    entry->playlist = NULL;
}

static void use_backend(struct output_config_entry *entry, const struct output_config_entry *old,
                        const struct backend *backend, struct report *report)
{
    g_autoptr(GError) error = NULL;
    const char *name = entry->display->section.name;
    entry->output = old && old->output
                        ? output_ref(old->output)
                        : backend->create(name ? name : backend->name, &backend->panel, &error);
    if (!entry->output)
        report_error(report, section_place(&entry->display->section, NULL), "%s", error->message);
}

static void search_for_outputs(struct output_config *output_config,
                               const struct output_config *before, struct report *report)
{
    g_autofree struct display_request *requests =
        g_new0(struct display_request, output_config->count);
    for (guint i = 0; i < output_config->count; i++) {
        const struct display_config *display = output_config->entries[i].display;
        const struct output_config_entry *old = predecessor(before, &output_config->entries[i]);
        requests[i] = (struct display_request){
            .device = display->device,
            .connector = display->connector,
            .mode = {display->mode.width, display->mode.height, display->mode.refresh_mhz},
            .refusals = old && asks_the_same(old->display, display) ? old->refusals : 0,
            .current = old ? old->output : NULL,
        };
    }
    output_config->cards = search_displays(before->cards, requests, output_config->count);
    for (guint i = 0; i < output_config->count; i++) {
        const struct display_request *request = &requests[i];
        struct output_config_entry *entry = &output_config->entries[i];
        *entry = (struct output_config_entry){
            entry->display,          request->found,      NULL, request->remark, request->refusals,
            request->only_unplugged, request->provisional};
        // An edit must not put out a screen that is showing.
        if (request->current && !request->found &&
            !asks_the_same(predecessor(before, entry)->display, entry->display))
            report_error(report, section_place(&entry->display->section, request->blamed), "%s",
                         request->remark);
    }
}

static void find_outputs(struct output_config *output_config, const struct output_config *before,
                         const struct output_config_options *options, struct report *report)
{
    if (options->backend) {
        for (guint i = 0; i < output_config->count; i++)
            use_backend(&output_config->entries[i], predecessor(before, &output_config->entries[i]),
                        options->backend, report);
    } else if (options->away) {
        for (guint i = 0; i < output_config->count; i++)
            output_config->entries[i].remark = g_strdup("the console is in front");
    } else if (report_error_count(report) == 0 &&
               (options->search || !outputs_still_hold(output_config, before))) {
        search_for_outputs(output_config, before, report);
    } else {
        output_config->cards = before->cards ? g_ptr_array_ref(before->cards) : NULL;
        for (guint i = 0; i < output_config->count; i++)
            if (predecessor(before, &output_config->entries[i]))
                copy_output(&output_config->entries[i],
                            predecessor(before, &output_config->entries[i]));
    }
}

// With no display to go by, the file is checked against the last one, or a common one.
static const struct panel *panel_for(const struct output_config_entry *entry,
                                     const struct output_config_entry *old)
{
    static const struct panel common = {1920, 1080, 60000, 0};
    return entry->output ? &entry->output->panel : old ? &old->playlist->target.panel : &common;
}

static void prepare_playlists(struct output_config *output_config,
                              const struct output_config *before,
                              const struct output_config_options *options, struct report *report)
{
    struct cache *cache = cache_create();
    for (guint i = 0; i < before->count; i++)
        playlist_fill_cache(before->entries[i].playlist, cache);
    for (guint i = 0; i < output_config->count; i++) {
        struct output_config_entry *entry = &output_config->entries[i];
        const struct output_config_entry *old = predecessor(before, entry);
        struct target target = {entry->display, *panel_for(entry, old), options->kernels};
        if (!old || output_config->config != before->config ||
            memcmp(&target.panel, &old->playlist->target.panel, sizeof target.panel) != 0)
            entry->playlist = playlist_create(output_config->config, &target, cache,
                                              options->unix_ns, options->lenient, report);
        else if (options->clocks || options->texts)
            entry->playlist =
                playlist_refresh(old->playlist, options->unix_ns, options->texts, report);
        else
            entry->playlist = playlist_ref(old->playlist);
    }
    cache_destroy(cache);
}

bool output_config_prepare(struct output_config *output_config, struct config *config,
                           const struct output_config *before,
                           const struct output_config_options *options, struct report *report)
{
    g_autoptr(GPtrArray) displays = options->backend && options->backend->every_host
                                        ? g_ptr_array_ref(config->displays)
                                        : config_local_displays(config, report);
    *output_config = (struct output_config){.config = config_ref(config), .count = displays->len};
    output_config->entries = g_new0(struct output_config_entry, output_config->count);
    for (guint i = 0; i < output_config->count; i++)
        output_config->entries[i].display = displays->pdata[i];
    find_outputs(output_config, before, options, report);
    prepare_playlists(output_config, before, options, report);
    if (report_error_count(report) == 0)
        return true;
    output_config_finish(output_config);
    return false;
}

void output_config_copy(struct output_config *copy, const struct output_config *output_config)
{
    *copy = (struct output_config){
        config_ref(output_config->config), output_config->origin,
        output_config->cards ? g_ptr_array_ref(output_config->cards) : NULL,
        g_new0(struct output_config_entry, output_config->count), output_config->count};
    for (guint i = 0; i < output_config->count; i++) {
        copy->entries[i].display = output_config->entries[i].display;
        copy_output(&copy->entries[i], &output_config->entries[i]);
        copy->entries[i].playlist = playlist_ref(output_config->entries[i].playlist);
    }
}

void output_config_release_outputs(struct output_config *output_config)
{
    for (guint i = 0; i < output_config->count; i++)
        g_clear_pointer(&output_config->entries[i].output, output_unref);
    g_clear_pointer(&output_config->cards, g_ptr_array_unref);
}

void output_config_finish(struct output_config *output_config)
{
    output_config_release_outputs(output_config);
    for (guint i = 0; i < output_config->count; i++) {
        playlist_unref(output_config->entries[i].playlist);
        g_free(output_config->entries[i].remark);
    }
    g_free(output_config->entries);
    config_unref(output_config->config);
    *output_config = (struct output_config){0};
}
