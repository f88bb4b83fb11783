#include "service/fallback.h"

#include "base/file.h"

#define ERROR_LINES 4
#define ERROR_LINE_CHARACTERS 240

static bool applies(enum candidate candidate, enum role role, enum origin showing)
{
    switch (candidate) {
    case CANDIDATE_SHOWING:
        // An error screen must name the problem as it is now, and a designer wants to see that.
        return showing != FROM_NOWHERE && showing != FROM_ERROR_SCREEN && role != ROLE_PREVIEW;
    case CANDIDATE_LAST_GOOD:
    case CANDIDATE_PARTIAL_FILE:
    case CANDIDATE_PARTIAL_LAST_GOOD:
        return role == ROLE_SERVICE;
    case CANDIDATE_ERROR_SCREEN:
    case CANDIDATE_PLAIN_ERROR_SCREEN:
        return role != ROLE_TERMINAL;
    default:
        return true;
    }
}

enum candidate fallback_next(enum candidate failed, enum role role, enum origin showing)
{
    g_assert(failed < CANDIDATE_NONE);
    enum candidate next = failed + 1;
    while (!applies(next, role, showing))
        next++;
    return next;
}

enum origin fallback_origin(enum candidate shown, enum origin before)
{
    switch (shown) {
    case CANDIDATE_FILE:
    case CANDIDATE_PARTIAL_FILE:
        return FROM_FILE;
    case CANDIDATE_SHOWING:
        return before;
    case CANDIDATE_LAST_GOOD:
    case CANDIDATE_PARTIAL_LAST_GOOD:
        return FROM_LAST_GOOD;
    default:
        return FROM_ERROR_SCREEN;
    }
}

bool fallback_is_partial(enum candidate candidate)
{
    return candidate == CANDIDATE_SHOWING || candidate == CANDIDATE_PARTIAL_FILE ||
           candidate == CANDIDATE_PARTIAL_LAST_GOOD;
}

const char *fallback_name(enum candidate candidate)
{
    static const char *const names[] = {
        [CANDIDATE_FILE] = "the file",
        [CANDIDATE_SHOWING] = "what was showing",
        [CANDIDATE_LAST_GOOD] = "the last good file",
        [CANDIDATE_PARTIAL_FILE] = "the file without its broken layers",
        [CANDIDATE_PARTIAL_LAST_GOOD] = "the last good file without its broken layers",
        [CANDIDATE_ERROR_SCREEN] = "the error screen",
        [CANDIDATE_PLAIN_ERROR_SCREEN] = "the error screen on any display",
    };
    g_assert(candidate < CANDIDATE_NONE);
    return names[candidate];
}

static char *last_good_path(void)
{
    const char *folder = g_getenv("STATE_DIRECTORY");
    return folder ? g_build_filename(folder, "last-good.ini", nullptr) : nullptr;
}

GBytes *fallback_read_last_good(struct file_set *files, GArray *versions)
{
    g_autofree char *path = last_good_path();
    return path ? file_set_read(files, path, CONFIG_MAX_BYTES, versions, nullptr) : nullptr;
}

bool fallback_save_last_good(const struct config *config, GError **error)
{
    g_autofree char *path = last_good_path();
    g_autoptr(GBytes) saved = path ? file_read(path, CONFIG_MAX_BYTES, nullptr) : nullptr;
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
    // All but those that speak of scenes and the wall.
    static const char *const keys[] = {"device", "connector", "mode", "rotate",
                                       "margin", "hours",     "host"};
    for (guint i = 0; i < config->displays->len; i++) {
        const struct display_config *display = config->displays->pdata[i];
        if (display->section.broken)
            continue;
        g_string_append_printf(error_screen, "[%s]\n", display->section.title);
        for (size_t j = 0; j < G_N_ELEMENTS(keys); j++)
            section_write_key(&display->section, keys[j], error_screen);
    }
}

GBytes *fallback_error_screen(const char *problem, const struct config *config)
{
    GString *error_screen = g_string_new(nullptr);
    if (config)
        add_displays(error_screen, config);
    if (config && config_input(config)->console)
        g_string_append(error_screen, "[input]\nconsole = yes\n");
    g_string_append(error_screen, "[scene]\nwidth = 1000\nbackground = #24344d\n"
                                  "[layer card]\nsize = 20\nwidth = 84%\nleft = center\ntop = 12%\n"
                                  "text = This sign cannot load its file.\n");
    g_auto(GStrv) lines = report_rank_lines(problem);
    for (int i = 0; i < ERROR_LINES && lines[i]; i++) {
        g_autofree char *line =
            g_utf8_substring(lines[i], 0, MIN(g_utf8_strlen(lines[i], -1), ERROR_LINE_CHARACTERS));
        g_string_append_printf(error_screen, "text =\ntext = %s\n", line);
    }
    return g_string_free_to_bytes(error_screen);
}
