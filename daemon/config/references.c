#include "config/references.h"

#include "config/time_window.h"

static void check_name(const GPtrArray *sections, const char *noun, const char *name,
                       struct place place, struct report *report)
{
    if (sections_find(sections, name))
        return;
    g_autofree char *hint = sections_hint(sections, name);
    report_error(report, place, "there is no [%s %s]%s", noun, name, hint);
}

static void check_names(const GPtrArray *sections, const char *noun, char **names,
                        struct place place, struct report *report)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **name = names; name && *name && !report_is_full(report); name++)
        if (**name && !g_hash_table_add(seen, *name))
            report_error(report, place, "names %s twice", *name);
        else if (**name)
            check_name(sections, noun, *name, place, report);
}

static void check_action(const struct config *config, const struct action *action,
                         struct place place, struct report *report)
{
    if (action->scene)
        check_name(config->scenes, "scene", action->scene, place, report);
}

// A bar's 11:00-02:00 is meant as it stands. 9:00-5:00 and 09:00-05:00 hardly are.
static void warn_of_12_hour_clock(const struct time_window *window, struct place place,
                                  struct report *report)
{
    const int hour = 60, start = window->start_minute, end = window->end_minute;
    bool ends_in_small_hours = end < hour || (end <= 4 * hour && window->end_has_two_digits);
    if (time_window_is_overnight(window) && start < 13 * hour && !ends_in_small_hours)
        report_warning(report, place,
                       "%d:%02d-%d:%02d runs through the night; to close on the same day, write "
                       "%02d:%02d-%d:%02d",
                       start / hour, start % hour, end / hour, end % hour, start / hour,
                       start % hour, end / hour % 12 + 12, end % hour);
}

static void check_windows(const GArray *windows, struct place place, struct report *report)
{
    for (guint i = 0; windows && i < windows->len; i++)
        warn_of_12_hour_clock(&g_array_index(windows, struct time_window, i), place, report);
    for (guint i = 0; windows && windows->len > 1 && i < windows->len; i++)
        if (!g_array_index(windows, struct time_window, i).days)
            report_error(report, place, "\"never\" cannot stand beside other windows");
}

static void check_scenes(const struct config *config, struct report *report)
{
    for (guint i = 0; i < config->scenes->len; i++) {
        const struct scene_config *scene = config->scenes->pdata[i];
        struct place place = section_place(&scene->section, "layers");
        if (!scene->layers && config->scenes->len > 1)
            report_error(report, place,
                         "is needed where there are several scenes; list them back to front");
        check_names(config->layers, "layer", scene->layers, place, report);
        check_windows(scene->when, section_place(&scene->section, "when"), report);
        bool shown = !scene->section.name;
        for (guint j = 0; j < config->displays->len && !shown; j++)
            shown = display_config_shows(config->displays->pdata[j], scene);
        if (!shown)
            report_warning(report, section_place(&scene->section, nullptr),
                           "no display has this scene");
    }
}

static void check_layers(const struct config *config, struct report *report)
{
    for (guint i = 0; i < config->layers->len; i++) {
        const struct layer_config *layer = config->layers->pdata[i];
        const struct section *section = &layer->art.section;
        check_action(config, &layer->tap, section_place(section, "tap"), report);
        bool used = false;
        for (guint j = 0; j < config->scenes->len && !used; j++) {
            const struct scene_config *scene = config->scenes->pdata[j];
            used = !scene->layers || scene->section.broken ||
                   g_strv_contains((const char *const *)scene->layers, section->name);
        }
        if (!used)
            report_warning(report, section_place(section, nullptr), "no scene has this layer");
    }
}

static void check_displays(const struct config *config, struct report *report)
{
    const struct wall_config *wall = config_wall(config);
    for (guint i = 0; i < config->displays->len; i++) {
        const struct display_config *display = config->displays->pdata[i];
        const struct section *section = &display->section;
        check_names(config->scenes, "scene", display->scenes, section_place(section, "scenes"),
                    report);
        check_windows(display->hours, section_place(section, "hours"), report);
        if (!section->name && config->displays->len > 1)
            report_error(report, section_place(section, nullptr),
                         "needs a name beside other displays, as in [display left]");
        for (int axis = X; axis < AXES; axis++) {
            const char *key = axis == X ? "left" : "top";
            if (section_sets(section, key) && !wall)
                report_error(report, section_place(section, key),
                             "is a place on a wall, but there is no [wall]");
            else if (wall && !wall->section.broken && display->place[axis] >= wall->size[axis])
                report_error(report, section_place(section, key), "is outside the wall of %dx%d",
                             wall->size[X], wall->size[Y]);
        }
    }
}

static void check_input(const struct config *config, struct report *report)
{
    const struct input_config *input = config_input(config);
    check_action(config, &input->tap, section_place(&input->section, "tap"), report);
    for (guint i = 0; input->bindings && i < input->bindings->len; i++) {
        const struct binding *binding = &g_array_index(input->bindings, struct binding, i);
        check_action(config, &binding->action,
                     (struct place){.file = config->path,
                                    .line = binding->line,
                                    .section = input->section.title,
                                    .key = binding->key},
                     report);
    }
    if (input->drag && config_wall(config))
        report_error(report, section_place(&input->section, "drag"),
                     "a wall follows the clock alone, and cannot be dragged");
}

void references_check(const struct config *config, struct report *report)
{
    check_scenes(config, report);
    check_layers(config, report);
    check_displays(config, report);
    check_input(config, report);
}
