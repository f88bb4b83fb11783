#include <stdio.h>

#include "base/memory.h"
#include "cli/rehearsal.h"

int subcommand_check(const struct arguments *arguments)
{
    REHEARSAL_SCOPED struct rehearsal rehearsal;
    if (!rehearsal_init(&rehearsal, arguments, REACH_ALL_DISPLAYS))
        return EXIT_FAILURE;
    const struct panel *panel = &rehearsal.director.show->venue.panel;
    printf("%s is fine at %dx%d\n", rehearsal.path, panel->width, panel->height);
    for (guint i = 0; i < rehearsal.shows->len; i++) {
        const struct show *show = rehearsal.shows->pdata[i];
        const char *display = show->venue.display->section.name;
        if (display)
            printf("display %s:\n", display);
        for (int j = 0; j < (int)show->scenes->len; j++) {
            const struct scene *scene = show_scene(show, j);
            g_autofree char *memory = memory_describe(scene_bytes(scene));
            if (!arguments->scene || g_str_equal(arguments->scene, scene_name(scene)))
                printf("%sscene %s: %s, %s of memory\n", display ? "  " : "", scene_name(scene),
                       scene_color_path(scene), memory);
        }
    }
    return EXIT_SUCCESS;
}
