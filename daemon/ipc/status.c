#include "ipc/status.h"

#include "base/log.h"
#include "ipc/health.h"

static void add_number(json_object *object, const char *name, const char *format, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, format, value);
    json_object_object_add(object, name, json_object_new_double_s(value, text));
}

static json_object *describe_layers(const struct frame_state *frame)
{
    json_object *layers = json_object_new_array();
    for (guint i = 0; i < frame->scene->scene->layers->len; i++) {
        const struct layer_state *state = &frame->scene->layers[i];
        if (!layer_is_listed(state->layer))
            continue;
        json_object *object = json_object_new_object();
        protocol_add_string(object, "name", layer_name(state->layer));
        protocol_add_integer(object, "x", layer_state_offset(state, frame->tick, X));
        protocol_add_integer(object, "y", layer_state_offset(state, frame->tick, Y));
        if (state->layer->text)
            protocol_add_string(object, "text", state->layer->text);
        json_object_array_add(layers, object);
    }
    return layers;
}

static json_object *describe_display(const struct player *player)
{
    const struct sequencer *sequencer = &player->playback.sequencer;
    const struct frame_state frame = playback_frame(&player->playback);
    const struct panel *panel = &player->output->panel;
    bool held = sequencer->held != NO_SCENE || sequencer->power != POWER_BY_HOURS;
    json_object *display = json_object_new_object();
    protocol_add_string(display, "name", player_label(player));
    protocol_add_string(display, "connector", player->output->name);
    protocol_add_integer(display, "width", panel->width);
    protocol_add_integer(display, "height", panel->height);
    add_number(display, "refresh_hz", "%.7g", panel->refresh_mhz / 1000.0);
    protocol_add_string(display, "warning", player->remark);
    protocol_add_integer(display, "frames", player->frames);
    protocol_add_integer(display, "missed", player->missed);
    add_number(display, "draw_ms", "%.4f", player->stats.draw_ms);
    protocol_add_integer(display, "threads", render_pool_size(player->renderer.pool));
    json_object_object_add(display, "powered",
                           json_object_new_boolean(sequencer_is_powered(sequencer)));
    json_object_object_add(display, "held", json_object_new_boolean(held));
    protocol_add_string(display, "scene", scene_name(frame.scene->scene));
    protocol_add_string(display, "color_path", scene_color_path(frame.scene->scene));
    json_object_object_add(display, "layers", describe_layers(&frame));
    return display;
}

static char *describe_output(const char *name, const struct output *output, const char *remark)
{
    g_autofree char *prefix = name ? g_strconcat(name, ": ", nullptr) : g_strdup("");
    if (!output)
        return g_strdup_printf("%swaiting for a display: %s", prefix, remark);
    const struct panel *panel = &output->panel;
    return g_strdup_printf("%sshowing on %s, %dx%d at %.7g Hz", prefix, output->name, panel->width,
                           panel->height, panel->refresh_mhz / 1000.0);
}

static void check_load(const struct status *status, struct report *report)
{
    const struct place file = {.file = status->file};
    if (status->players->len == 0)
        report_error(report, file, "is still being loaded");
    if (!status->error)
        return;
    if (g_str_equal(status->showing, "file"))
        report_error(report, file, "was rejected, and shows as it was before");
    else
        report_error(report, file, "does not load, so %s shows in its place",
                     status->sha256 ? "the last file that did" : "an error screen");
    for (guint i = 0; i < status->rejections->len; i++)
        if (problem_rejects(status->rejections->pdata[i]))
            report_add(report, problem_copy(status->rejections->pdata[i]));
}

static json_object *describe_problems(const struct status *status)
{
    REPORT_SCOPED struct report *report = report_create();
    check_load(status, report);
    health_check_players(status->players, report);
    const GPtrArray *problems = report_problems(report);
    json_object *list = json_object_new_array();
    for (guint i = 0; i < problems->len; i++) {
        const struct problem *problem = problems->pdata[i];
        g_autofree char *message =
            g_strconcat(problem->location, problem->subject, problem->message, nullptr);
        json_object *object = json_object_new_object();
        protocol_add_string(object, "severity",
                            problem->kind == PROBLEM_WARNING ? "warning" : "error");
        protocol_add_string(object, "layer", problem->layer);
        protocol_add_string(object, "file", problem->path);
        protocol_add_string(object, "message", message);
        json_object_array_add(list, object);
    }
    return list;
}

json_object *status_describe(const struct status *status)
{
    json_object *displays = json_object_new_array(), *waiting = json_object_new_array();
    for (guint i = 0; i < status->players->len; i++) {
        const struct player *player = status->players->pdata[i];
        if (player->output) {
            json_object_array_add(displays, describe_display(player));
        } else {
            g_autofree char *text = describe_output(player->name, nullptr, player->remark);
            json_object_array_add(waiting, json_object_new_string(text));
        }
    }
    json_object *object = json_object_new_object();
    protocol_add_string(object, "file", status->file);
    protocol_add_string(object, "config_sha256", status->sha256);
    protocol_add_string(object, "version", PARALLAXD_VERSION);
    protocol_add_integer(object, "uptime_s", status->uptime_ns / NS_PER_SECOND);
    protocol_add_string(object, "kernels", status->kernels);
    protocol_add_string(object, "showing", status->showing);
    protocol_add_integer(object, "reloads", status->reloads);
    protocol_add_string(object, "error", status->error);
    json_object_object_add(object, "problems", describe_problems(status));
    json_object_object_add(object, "displays", displays);
    json_object_object_add(object, "waiting", waiting);
    return object;
}

static const struct layer *find_broken_layer(const GPtrArray *players)
{
    for (guint i = 0; i < players->len; i++) {
        struct layer_iterator each = {.playlist = player_playlist(players->pdata[i])};
        while (playlist_next_layer(&each))
            if (layer_is_broken(each.layer))
                return each.layer;
    }
    return nullptr;
}

char *status_summary(const struct status *status)
{
    GString *summary = g_string_new(nullptr);
    for (guint i = 0; i < status->players->len; i++) {
        const struct player *player = status->players->pdata[i];
        g_autofree char *text = describe_output(player->name, player->output, player->remark);
        g_string_append_printf(summary, "%s%s", i ? "; " : "", text);
    }
    g_auto(GStrv) problems = status->error ? report_rank_lines(status->error) : nullptr;
    if (problems)
        g_string_append_printf(summary, "; rejected %s", problems[0]);
    else if (find_broken_layer(status->players))
        g_string_append(summary, "; a layer is broken, see parallaxctl health");
    return g_string_free(summary, FALSE);
}

void status_log_display(const struct display_config *display, const struct output *output,
                        const char *remark)
{
    g_autofree char *text = describe_output(display->section.name, output, remark);
    log_event(LOG_INFO, "%s", text);
    if (output && remark) {
        struct place place = section_place(&display->section, "mode");
        log_event(LOG_WARNING, "%s:%d: [%s] mode: warning: %s", place.file, place.line,
                  place.section, remark);
    }
}
