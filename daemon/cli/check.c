#include <stdio.h>

#include "base/memory.h"
#include "cli/offline.h"

int subcommand_check(const struct arguments *arguments)
{
    OFFLINE_SCOPED struct offline offline;
    if (!offline_init(&offline, arguments, REACH_ALL_DISPLAYS))
        return EXIT_FAILURE;
    const struct panel *panel = &offline_playlist(&offline)->target.panel;
    printf("%s is fine at %dx%d\n", offline.path, panel->width, panel->height);
    for (guint i = 0; i < offline.playlists->len; i++) {
        const struct playlist *playlist = offline.playlists->pdata[i];
        const char *display = playlist->target.display->section.name;
        if (display)
            printf("display %s:\n", display);
        for (int j = 0; j < (int)playlist->scenes->len; j++) {
            const struct scene *scene = playlist_scene(playlist, j);
            g_autofree char *memory = memory_describe(scene_bytes(scene));
            if (!arguments->scene || g_str_equal(arguments->scene, scene_name(scene)))
                printf("%sscene %s: %s, %s of memory\n", display ? "  " : "", scene_name(scene),
                       scene_color_path(scene), memory);
        }
    }
    return EXIT_SUCCESS;
}
