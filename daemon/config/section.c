#include "config/section.h"

#include <string.h>

#include "base/spelling.h"
#include "config/bindings.h"

static void *value_of(struct section *section, const struct key *key)
{
    return (char *)section + key->offset;
}

static int *line_of(const struct section *section, const struct key *key)
{
    return &section->key_lines[key - section->type->keys];
}

struct section *section_create(const struct section_type *type, const char *file, int line,
                               const char *name)
{
    size_t key_count = 0;
    while (type->keys[key_count].name)
        key_count++;
    struct section *section = g_malloc0(type->size);
    *section = (struct section){
        .type = type,
        .file = file,
        .name = g_strdup(name),
        .title = g_strjoin(" ", type->name, name, NULL),
        .line = line,
        .key_lines = g_new0(int, key_count + 1),
        .key_texts = g_new0(char *, key_count + 1),
    };
    return section;
}

void section_destroy(gpointer data)
{
    struct section *section = data;
    for (const struct key *key = section->type->keys; key->name; key++) {
        if (key->type->finish)
            key->type->finish(value_of(section, key));
        g_free(section->key_texts[key - section->type->keys]);
    }
    g_free(section->key_texts);
    g_free(section->name);
    g_free(section->title);
    g_free(section->key_lines);
    g_free(section);
}

static int line_by_name(const struct section *section, const char *name)
{
    const struct key *key = name ? section_type_key(section->type, name) : NULL;
    return key ? *line_of(section, key) : 0;
}

bool section_sets(const struct section *section, const char *key)
{
    return line_by_name(section, key) != 0;
}

struct place section_place(const struct section *section, const char *key)
{
    int line = line_by_name(section, key);
    return (struct place){section->file, line ? line : section->line, section->title, key};
}

static char *hint_for_key(const struct section_type *type, const char *name)
{
    for (const struct section_type *other = section_types; other->name; other++)
        if (section_type_key(other, name))
            return g_strdup_printf(" here; it belongs under [%s]", other->name);
    struct spelling spelling = {.word = name};
    for (const struct key *key = type->keys; key->name; key++)
        spelling_offer(&spelling, key->name);
    return spelling_hint(&spelling);
}

static void resolve_path(const char *ini_file, char **path)
{
    g_autofree char *folder = g_path_get_dirname(ini_file);
    if (g_path_is_absolute(*path) || g_str_equal(folder, "."))
        return;
    g_autofree char *relative = *path;
    *path = g_build_filename(folder, relative, NULL);
}

void section_set(struct section *section, int line, const char *name, const char *text,
                 struct report *report)
{
    const struct key *key = section_type_key(section->type, name);
    struct place place = {section->file, line, section->title, key ? key->name : name};
    const struct key *bindings = section_type_key(section->type, BINDING_PREFIX "NAME");
    if (bindings && g_ascii_strncasecmp(name, BINDING_PREFIX, strlen(BINDING_PREFIX)) == 0) {
        bindings_add(value_of(section, bindings), place, text, report);
        return;
    }
    if (!key) {
        g_autofree char *hint = hint_for_key(section->type, name);
        report_error(report, place, "unknown key%s", hint);
        return;
    }
    int *first_line = line_of(section, key);
    if (*first_line && !key->repeats) {
        report_error(report, place, "is already set on line %d", *first_line);
        return;
    }
    if (!*first_line)
        *first_line = line;
    char **kept = &section->key_texts[key - section->type->keys];
    if (key->type != &value_text) {
        g_autofree char *earlier = *kept;
        *kept = earlier ? g_strjoin("\n", earlier, text, NULL) : g_strdup(text);
    }
    g_autofree char *problem = value_parse(key->type, text, value_of(section, key));
    if (problem) {
        report_error(report, place, "%s", problem);
        section->broken = true;
    } else if (key->type == &value_path) {
        resolve_path(section->file, value_of(section, key));
    }
}

// The first of these keys that is set.
static const char *first_set(const struct section *section, const char *names)
{
    g_auto(GStrv) list = g_strsplit(names, " ", -1);
    for (char **name = list; *name; name++)
        if (section_sets(section, *name))
            return section_type_key(section->type, *name)->name;
    return NULL;
}

static void check_needs(struct section *section, const char *key, const char *needs,
                        struct report *report)
{
    if (!needs || first_set(section, needs))
        return;
    g_auto(GStrv) list = g_strsplit(needs, " ", -1);
    g_autoptr(GString) wanted = g_string_new(NULL);
    for (char **name = list; *name; name++)
        if (section_type_key(section->type, *name))
            g_string_append_printf(wanted, "%s\"%s\"", wanted->len ? " or " : "", *name);
    report_error(report, section_place(section, key), "needs %s%s", wanted->str,
                 key ? " beside it" : "");
    section->broken = true;
}

void section_inherit(struct section *section, const struct section *defaults)
{
    // These are three ways to say one thing.
    const char *sizes = "width height scale";
    bool sized = first_set(section, sizes);
    REPORT_SCOPED struct report *reported_already = report_create();
    for (const struct key *key = section->type->keys; key->name; key++) {
        const char *text = defaults->key_texts[key - section->type->keys];
        if (!text || *line_of(section, key) || (sized && strstr(sizes, key->name)))
            continue;
        g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
        for (char **line = lines; *line; line++)
            section_set(section, *line_of(defaults, key), key->name, *line, reported_already);
    }
}

void section_complete(struct section *section, struct report *report)
{
    check_needs(section, NULL, section->type->needs, report);
    for (const struct key *key = section->type->keys; key->name; key++) {
        if (!*line_of(section, key)) {
            if (key->fallback)
                g_free(value_parse(key->type, key->fallback, value_of(section, key)));
            continue;
        }
        check_needs(section, key->name, key->needs, report);
        const char *rival = key->excludes ? first_set(section, key->excludes) : NULL;
        if (rival) {
            report_error(report, section_place(section, key->name),
                         "cannot stand beside \"%s\" on line %d; keep one of them", rival,
                         line_by_name(section, rival));
            section->broken = true;
        }
    }
}
