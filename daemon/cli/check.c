#include <stdio.h>

#include "base/memory.h"
#include "cli/offline.h"
#include "ipc/protocol.h"

static bool is_wanted(const struct scene *scene, const struct arguments *arguments)
{
    return !arguments->scene || g_str_equal(arguments->scene, scene_name(scene));
}

static void print_summary(const struct offline *offline, const struct arguments *arguments)
{
    const struct panel *panel = &offline_playlist(offline)->target.panel;
    printf("%s is fine at %dx%d\n", offline->path, panel->width, panel->height);
    for (guint i = 0; i < offline->playlists->len; i++) {
        const struct playlist *playlist = offline->playlists->pdata[i];
        const char *display = playlist->target.display->section.name;
        if (display)
            printf("display %s:\n", display);
        for (int j = 0; j < (int)playlist->scenes->len; j++) {
            const struct scene *scene = playlist_scene(playlist, j);
            g_autofree char *memory = memory_describe(scene_bytes(scene));
            if (is_wanted(scene, arguments))
                printf("%sscene %s: %s, %s of memory\n", display ? "  " : "", scene_name(scene),
                       scene_color_path(scene), memory);
        }
    }
}

static json_object *describe_problems(const GPtrArray *problems)
{
    json_object *list = json_object_new_array();
    for (guint i = 0; i < problems->len; i++) {
        const struct problem *problem = problems->pdata[i];
        g_autofree char *message = g_strconcat(problem->subject, problem->message, nullptr);
        json_object *object = json_object_new_object();
        protocol_add_integer(object, "line", problem->line);
        protocol_add_string(object, "severity", problem_rejects(problem) ? "error" : "warning");
        protocol_add_string(object, "message", message);
        json_object_array_add(list, object);
    }
    return list;
}

static json_object *describe_scene(const struct scene *scene)
{
    json_object *layers = json_object_new_array();
    for (guint i = 0; i < scene->layers->len; i++) {
        const struct layer *layer = scene_layer(scene, i);
        if (!layer_is_listed(layer))
            continue;
        json_object *object = json_object_new_object();
        protocol_add_string(object, "name", layer_name(layer));
        protocol_add_string(object, "text", layer->text);
        json_object_array_add(layers, object);
    }
    json_object *object = json_object_new_object();
    protocol_add_string(object, "name", scene_name(scene));
    protocol_add_integer(object, "memory_bytes", (int64_t)scene_bytes(scene));
    json_object_object_add(object, "layers", layers);
    return object;
}

// Each as the first display that has it shows it.
static json_object *describe_scenes(const GPtrArray *playlists, const struct arguments *arguments)
{
    json_object *list = json_object_new_array();
    g_autoptr(GHashTable) listed = g_hash_table_new(nullptr, nullptr);
    for (guint i = 0; i < playlists->len; i++) {
        const struct playlist *playlist = playlists->pdata[i];
        for (int j = 0; playlist && j < (int)playlist->scenes->len; j++) {
            const struct scene *scene = playlist_scene(playlist, j);
            if (is_wanted(scene, arguments) && g_hash_table_add(listed, (gpointer)scene->config))
                json_object_array_add(list, describe_scene(scene));
        }
    }
    return list;
}

static void print_json(const struct offline *offline, const struct arguments *arguments)
{
    g_autoptr(json_object) object = json_object_new_object();
    json_object_object_add(object, "problems", describe_problems(report_problems(offline->report)));
    json_object_object_add(object, "scenes", describe_scenes(offline->playlists, arguments));
    g_autofree char *text = protocol_format(object);
    fputs(text, stdout);
}

int subcommand_check(const struct arguments *arguments)
{
    OFFLINE_SCOPED struct offline offline;
    bool passes = offline_init(&offline, arguments, REACH_ALL_DISPLAYS);
    if (arguments->strict && report_problems(offline.report)->len > 0)
        passes = false;
    if (arguments->json)
        print_json(&offline, arguments);
    else if (passes)
        print_summary(&offline, arguments);
    return passes ? EXIT_SUCCESS : EXIT_FAILURE;
}
