#include "service/fallback.h"

#include <string.h>

#include "base/file.h"

#define ERROR_LINES 4
#define ERROR_LINE_CHARACTERS 240

static char *last_good_path(void)
{
    const char *folder = g_getenv("STATE_DIRECTORY");
    return folder ? g_build_filename(folder, "last-good.ini", NULL) : NULL;
}

GBytes *fallback_read_last_good(void)
{
    g_autofree char *path = last_good_path();
    return path ? file_read(path, CONFIG_MAX_BYTES, NULL) : NULL;
}

bool fallback_save_last_good(const struct config *config, GError **error)
{
    g_autofree char *path = last_good_path();
    g_autoptr(GBytes) saved = fallback_read_last_good();
    if (!path || (saved && g_bytes_equal(saved, config->text)))
        return true;
    size_t size;
    const char *text = g_bytes_get_data(config->text, &size);
    return g_file_set_contents_full(path, text, (gssize)size,
                                    G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                    0600, error);
}

static void add_displays(GString *error_screen, const struct config *config)
{
    for (guint i = 0; i < config->displays->len; i++) {
        const struct display_config *display = config->displays->pdata[i];
        if (display->section.broken)
            continue;
        g_string_append_printf(error_screen, "[%s]\n", display->section.title);
        if (section_sets(&display->section, "rotate"))
            g_string_append_printf(error_screen, "rotate = %d\n", display->rotate);
        if (display->host)
            g_string_append_printf(error_screen, "host = %s\n", display->host);
        if (display->connector && config->displays->len > 1)
            g_string_append_printf(error_screen, "connector = %s\n", display->connector);
    }
}

char **fallback_rank_problems(const char *problems)
{
    g_auto(GStrv) lines = g_strsplit(problems, "\n", -1);
    g_autoptr(GStrvBuilder) ranked = g_strv_builder_new();
    for (int warnings = 0; warnings < 2; warnings++)
        for (char **line = lines; *line; line++)
            if ((strstr(*line, ": warning: ") != NULL) == warnings)
                g_strv_builder_add(ranked, *line);
    return g_strv_builder_end(ranked);
}

GBytes *fallback_error_screen(const char *problem, const struct config *config)
{
    GString *error_screen = g_string_new(NULL);
    if (config)
        add_displays(error_screen, config);
    if (config && config_input(config)->console)
        g_string_append(error_screen, "[input]\nconsole = yes\n");
    g_string_append(error_screen, "[scene]\nwidth = 1000\nbackground = #24344d\n"
                                  "[layer card]\nsize = 20\nwidth = 84%\nleft = center\ntop = 12%\n"
                                  "text = This sign cannot load its file.\n");
    g_auto(GStrv) lines = fallback_rank_problems(problem);
    for (int i = 0; i < ERROR_LINES && lines[i]; i++) {
        g_autofree char *line =
            g_utf8_substring(lines[i], 0, MIN(g_utf8_strlen(lines[i], -1), ERROR_LINE_CHARACTERS));
        g_string_append_printf(error_screen, "text =\ntext = %s\n", line);
    }
    return g_string_free_to_bytes(error_screen);
}
