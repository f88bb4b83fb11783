#include "config/config.h"

#include <string.h>
#include <unistd.h>

#include "base/spelling.h"
#include "config/reader.h"
#include "config/references.h"
#include "config/section.h"

struct parser {
    struct config *config;
    struct report *report;
    struct section *section; // null under a head that was rejected
    bool seen_head;
    unsigned over_limit; // a bit for each type of section
};

static GPtrArray **list_of(struct config *config, const struct section_type *type)
{
    return (GPtrArray **)((char *)config + type->list_offset);
}

static const struct section_type *find_type(struct parser *parser, struct place place,
                                            const char *name)
{
    struct spelling spelling = {.word = name};
    for (const struct section_type *type = section_types; type->name; type++) {
        if (g_ascii_strcasecmp(name, type->name) == 0)
            return type;
        spelling_offer(&spelling, type->name);
    }
    g_autofree char *hint = spelling_hint(&spelling);
    report_error(
        parser->report, place, "unknown section%s",
        *hint ? hint : "; write [layer NAME], [scene], [tile NAME], [display], [wall] or [input]");
    return nullptr;
}

static bool check_head(struct parser *parser, struct place place, const struct section_type *type,
                       const char *name)
{
    if (!name && type->naming == NAME_ALWAYS) {
        report_error(parser->report, place, "needs a name, as in [%s sky]", type->name);
        return false;
    }
    if (name && type->naming == NAME_NEVER) {
        report_error(parser->report, place, "takes no name; write [%s]", type->name);
        return false;
    }
    const GPtrArray *list = *list_of(parser->config, type);
    unsigned type_bit = 1U << (type - section_types);
    if (parser->over_limit & type_bit)
        return false;
    const struct section *earlier = sections_find(list, name);
    if (earlier) {
        report_error(parser->report, place, "is already on line %d", earlier->line);
        return false;
    }
    if (!name || (int)list->len - (sections_find(list, nullptr) != nullptr) < type->most)
        return true;
    report_error(parser->report, place, "is past the limit of %d %ss", type->most, type->name);
    parser->over_limit |= type_bit;
    return false;
}

static void on_section(void *data, int line, const char *type_name, const char *name)
{
    struct parser *parser = data;
    parser->seen_head = true;
    parser->section = nullptr;
    if (!type_name || report_is_full(parser->report))
        return;
    g_autofree char *title = g_strjoin(" ", type_name, name, nullptr);
    struct place place = {
        .file = parser->config->path,
        .line = line,
        .section = title,
    };
    const struct section_type *type = find_type(parser, place, type_name);
    if (!type || !check_head(parser, place, type, name))
        return;
    parser->section = section_create(type, parser->config->path, line, name);
    g_ptr_array_add(*list_of(parser->config, type), parser->section);
}

static void on_key(void *data, int line, const char *key, const char *value)
{
    struct parser *parser = data;
    if (report_is_full(parser->report))
        return;
    if (parser->section)
        section_set(parser->section, line, key, value, parser->report);
    else if (!parser->seen_head)
        report_error(parser->report,
                     (struct place){.file = parser->config->path, .line = line, .key = key},
                     "stands before any section; put it under [scene] or [layer NAME]");
}

static void on_error(void *data, int line, const char *message)
{
    struct parser *parser = data;
    report_error(parser->report, (struct place){.file = parser->config->path, .line = line}, "%s",
                 message);
}

static void apply_scene_defaults(GPtrArray *scenes, struct report *report)
{
    struct section *defaults = sections_find(scenes, nullptr);
    if (!defaults || scenes->len == 1)
        return;
    for (guint i = 0; i < scenes->len; i++)
        if (scenes->pdata[i] != defaults)
            section_inherit(scenes->pdata[i], defaults);
    section_complete(defaults, report);
    g_ptr_array_remove(scenes, defaults);
}

static void complete_sections(struct config *config, struct report *report)
{
    apply_scene_defaults(config->scenes, report);
    for (const struct section_type *type = section_types; type->name; type++) {
        GPtrArray *list = *list_of(config, type);
        if (list->len == 0 && !type->needs)
            g_ptr_array_add(list, section_create(type, config->path, 0, nullptr));
        for (guint i = 0; i < list->len; i++)
            section_complete(list->pdata[i], report);
    }
}

static void keep_layer_errors(struct config *config, struct report *report)
{
    const GPtrArray *problems = report_problems(report);
    for (guint i = 0; i < problems->len; i++)
        if (((const struct problem *)problems->pdata[i])->kind == PROBLEM_ERROR)
            g_ptr_array_add(config->layer_errors, problem_copy(problems->pdata[i]));
}

struct config *config_parse(const char *path, GBytes *text, struct report *report)
{
    struct place place = {.file = path};
    g_auto(GStrv) lines = file_split_lines(text, &place.line);
    if (!lines) {
        report_error(report, place, "this is not UTF-8 text; save the file as UTF-8");
        return nullptr;
    }
    struct config *config = g_atomic_rc_box_new0(struct config);
    config->path = g_strdup(path);
    config->text = g_bytes_ref(text);
    config->sha256 = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, text);
    config->layer_errors = g_ptr_array_new_with_free_func(problem_destroy);
    for (const struct section_type *type = section_types; type->name; type++)
        *list_of(config, type) = g_ptr_array_new_with_free_func(section_destroy);

    struct parser parser = {.config = config, .report = report};
    int earlier_errors = report_error_count(report);
    reader_run(lines,
               &(struct reader_events){.section = on_section, .key = on_key, .error = on_error},
               &parser);
    if (parser.over_limit || report_is_full(report)) {
        config_unref(config);
        return nullptr;
    }
    if (config->layers->len == 0 && report_error_count(report) == earlier_errors) {
        place.line = 1;
        report_error(report, place, "there is no layer to show; add a [layer NAME] with an image");
    }
    complete_sections(config, report);
    references_check(config, report);
    keep_layer_errors(config, report);
    return config;
}

struct config *config_load(const char *path, struct file_set *files, struct report *report)
{
    g_autoptr(GError) error = nullptr;
    g_autoptr(GBytes) text = file_set_read(files, path, CONFIG_MAX_BYTES, nullptr, &error);
    if (text)
        return config_parse(path, text, report);
    report_error(report, (struct place){.file = path}, "%s", error->message);
    return nullptr;
}

struct config *config_ref(struct config *config)
{
    return config ? g_atomic_rc_box_acquire(config) : nullptr;
}

static void config_finish(gpointer data)
{
    struct config *config = data;
    for (const struct section_type *type = section_types; type->name; type++)
        g_ptr_array_unref(*list_of(config, type));
    g_ptr_array_unref(config->layer_errors);
    g_bytes_unref(config->text);
    g_free(config->sha256);
    g_free(config->path);
}

void config_unref(struct config *config)
{
    if (config)
        g_atomic_rc_box_release_full(config, config_finish);
}

GPtrArray *config_local_displays(const struct config *config, struct report *report)
{
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, HOST_NAME_MAX);
    g_autofree char *short_host = g_strndup(host, strcspn(host, "."));
    GPtrArray *local = g_ptr_array_new();
    for (guint i = 0; i < config->displays->len; i++) {
        struct display_config *display = config->displays->pdata[i];
        if (!display->host || !g_ascii_strcasecmp(display->host, host) ||
            !g_ascii_strcasecmp(display->host, short_host))
            g_ptr_array_add(local, display);
    }
    if (local->len == 0)
        report_error(report, section_place(config->displays->pdata[0], "host"),
                     "no display is for this machine, whose name is \"%s\"", host);
    return local;
}

void config_visit_files(const struct config *config,
                        void (*visit)(void *data, struct place place, const char *path), void *data)
{
    const GPtrArray *const lists[] = {config->scenes, config->layers, config->tiles};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (guint j = 0; j < lists[i]->len; j++)
            section_visit_files(lists[i]->pdata[j], visit, data);
}
