#include "ipc/status.h"

#include "base/log.h"
#include "play/layer_state.h"
#include "service/fallback.h"

static json_object *describe_layers(const struct scene *scene, const struct instant *instant)
{
    json_object *layers = json_object_new_array();
    for (guint i = 0; i < scene->layers->len; i++) {
        const struct layer *layer = scene->layers->pdata[i];
        if (!layer_name(layer))
            continue;
        json_object *object = json_object_new_object();
        protocol_add_string(object, "name", layer_name(layer));
        protocol_add_integer(object, "x", layer_offset(layer, instant, X));
        protocol_add_integer(object, "y", layer_offset(layer, instant, Y));
        if (layer->words)
            protocol_add_string(object, "text", layer->words);
        json_object_array_add(layers, object);
    }
    return layers;
}

static json_object *describe_display(const struct player *player,
                                     const struct output_config_entry *entry)
{
    const struct sequencer *sequencer = &player->sequencer;
    const struct scene *scene = sequencer_scene(sequencer);
    const struct panel *panel = &player->output->panel;
    char rate[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(rate, sizeof rate, "%.7g", panel->refresh_mhz / 1000.0);
    json_object *display = json_object_new_object();
    protocol_add_string(display, "name", player_label(player));
    protocol_add_string(display, "connector", player->output->name);
    protocol_add_integer(display, "width", panel->width);
    protocol_add_integer(display, "height", panel->height);
    json_object_object_add(display, "refresh_hz",
                           json_object_new_double_s(panel->refresh_mhz / 1000.0, rate));
    protocol_add_string(display, "warning", entry->remark);
    protocol_add_integer(display, "frames", player->frames);
    protocol_add_integer(display, "missed", player->missed);
    protocol_add_integer(display, "threads", render_pool_size(player->renderer.render_pool));
    json_object_object_add(display, "powered",
                           json_object_new_boolean(sequencer_is_powered(sequencer)));
    json_object_object_add(
        display, "held",
        json_object_new_boolean(sequencer->held != NO_SCENE || sequencer->power != POWER_BY_HOURS));
    protocol_add_string(display, "scene", scene_name(scene));
    protocol_add_string(display, "color_path", scene_color_path(scene));
    json_object_object_add(display, "layers", describe_layers(scene, &sequencer->state.instant));
    return display;
}

static char *describe_entry(const struct output_config_entry *entry)
{
    const char *name = entry->display->section.name;
    g_autofree char *prefix = name ? g_strconcat(name, ": ", NULL) : g_strdup("");
    if (!entry->output)
        return g_strdup_printf("%swaiting for a display: %s", prefix, entry->remark);
    const struct panel *panel = &entry->output->panel;
    return g_strdup_printf("%sshowing on %s, %dx%d at %.7g Hz", prefix, entry->output->name,
                           panel->width, panel->height, panel->refresh_mhz / 1000.0);
}

json_object *status_describe(const struct daemon *daemon)
{
    static const char *const origins[] = {"file", "last-good", "card"};
    json_object *status = json_object_new_object();
    json_object *displays = json_object_new_array(), *waiting = json_object_new_array();
    for (guint i = 0; i < daemon->output_config.count; i++) {
        const struct output_config_entry *entry = &daemon->output_config.entries[i];
        g_autofree char *text = describe_entry(entry);
        if (entry->output)
            json_object_array_add(displays, describe_display(daemon->players->pdata[i], entry));
        else
            json_object_array_add(waiting, json_object_new_string(text));
    }
    protocol_add_string(status, "file", daemon->options->config_path);
    protocol_add_string(status, "kernels", daemon->options->kernels->name);
    protocol_add_string(status, "showing", origins[daemon->output_config.origin]);
    protocol_add_integer(status, "reloads", daemon->reloads);
    protocol_add_string(status, "error", daemon->error);
    json_object_object_add(status, "displays", displays);
    json_object_object_add(status, "waiting", waiting);
    return status;
}

char *status_summary(const struct daemon *daemon)
{
    GString *summary = g_string_new(NULL);
    for (guint i = 0; i < daemon->output_config.count; i++) {
        g_autofree char *text = describe_entry(&daemon->output_config.entries[i]);
        g_string_append_printf(summary, "%s%s", i ? "; " : "", text);
    }
    g_auto(GStrv) problems = daemon->error ? fallback_rank_problems(daemon->error) : NULL;
    if (problems)
        g_string_append_printf(summary, "; rejected %s", problems[0]);
    return g_string_free(summary, FALSE);
}

void status_log_change(const struct output_config_entry *before,
                       const struct output_config_entry *after)
{
    if (before && before->output == after->output && g_strcmp0(before->remark, after->remark) == 0)
        return;
    g_autofree char *text = describe_entry(after);
    log_event(LOG_INFO, "%s", text);
    if (after->output && after->remark) {
        struct place place = section_place(&after->display->section, "mode");
        log_event(LOG_WARNING, "%s:%d: [%s] mode: warning: %s", place.file, place.line,
                  place.section, after->remark);
    }
}
