#include "config/section.h"

#include <string.h>

#include "base/spelling.h"
#include "config/bindings.h"

#define MAX_REPEATS 1000

struct setting {
    int line;         // the first that sets the key, or 0
    GPtrArray *texts; // what each says
    bool inherited;
};

static void *value_of(struct section *section, const struct key *key)
{
    return (char *)section + key->offset;
}

static struct setting *setting_of(const struct section *section, const struct key *key)
{
    return &section->settings[key - section->type->keys];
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
        .title = g_strjoin(" ", type->name, name, nullptr),
        .line = line,
        .settings = g_new0(struct setting, key_count + 1),
    };
    return section;
}

void section_destroy(gpointer data)
{
    struct section *section = data;
    for (const struct key *key = section->type->keys; key->name; key++) {
        if (key->type->finish)
            key->type->finish(value_of(section, key));
        g_clear_pointer(&setting_of(section, key)->texts, g_ptr_array_unref);
    }
    g_free(section->settings);
    g_free(section->name);
    g_free(section->title);
    g_free(section);
}

// Null unless the key is set.
static const struct setting *find_setting(const struct section *section, const char *name)
{
    const struct key *key = name ? section_type_key(section->type, name) : nullptr;
    return key && setting_of(section, key)->line ? setting_of(section, key) : nullptr;
}

bool section_sets(const struct section *section, const char *key)
{
    return find_setting(section, key) != nullptr;
}

static const char *layer_name_of(const struct section *section)
{
    return g_str_equal(section->type->name, "layer") ? section->name : nullptr;
}

struct place section_place(const struct section *section, const char *key)
{
    const struct setting *setting = find_setting(section, key);
    return (struct place){
        .file = section->file,
        .line = setting ? setting->line : section->line,
        .section = setting && setting->inherited ? section->type->name : section->title,
        .key = key,
        .layer = layer_name_of(section),
    };
}

static char *hint_for_key(const struct section_type *type, const char *name)
{
    struct spelling spelling = {.word = name};
    for (const struct key *key = type->keys; key->name; key++)
        spelling_offer(&spelling, key->name);
    if (spelling.nearest && spelling.distance == 1)
        return spelling_hint(&spelling);
    g_autoptr(GString) homes = g_string_new(nullptr);
    for (const struct section_type *other = section_types; other->name; other++)
        if (section_type_key(other, name))
            g_string_append_printf(homes, "%s[%s]", homes->len ? " or " : "", other->name);
    return homes->len ? g_strconcat(" here; it belongs under ", homes->str, nullptr)
                      : spelling_hint(&spelling);
}

static void resolve_path(const char *ini_file, char **path)
{
    g_autofree char *folder = g_path_get_dirname(ini_file);
    if (g_path_is_absolute(*path) || g_str_equal(folder, "."))
        return;
    g_autofree char *relative = *path;
    *path = g_build_filename(folder, relative, nullptr);
}

static bool note_setting(struct setting *setting, const struct key *key, struct place place,
                         const char *text, struct report *report)
{
    if (setting->line && !key->repeats) {
        report_error(report, place, "is already set on line %d", setting->line);
        return false;
    }
    if (!setting->line)
        *setting =
            (struct setting){.line = place.line, .texts = g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(setting->texts, g_strdup(text));
    // Text has a limit in bytes instead.
    if (key->type == &value_text)
        return true;
    if (setting->texts->len == MAX_REPEATS + 1)
        report_error(report, place, "is past the limit of %d such lines", MAX_REPEATS);
    return setting->texts->len <= MAX_REPEATS;
}

void section_set(struct section *section, int line, const char *name, const char *text,
                 struct report *report)
{
    const struct key *key = section_type_key(section->type, name);
    struct place place = {
        .file = section->file,
        .line = line,
        .section = section->title,
        .key = key ? key->name : name,
        .layer = layer_name_of(section),
    };
    const struct key *bindings = section_type_key(section->type, BINDING_PREFIX "NAME");
    if (bindings && g_ascii_strncasecmp(name, BINDING_PREFIX, strlen(BINDING_PREFIX)) == 0) {
        bindings_add(value_of(section, bindings), place, text, report);
        return;
    }
    if (!key) {
        g_autofree char *hint = hint_for_key(section->type, name);
        report_error(report, place, "unknown key%s", hint);
        section->has_stray_key = true;
        return;
    }
    if (!note_setting(setting_of(section, key), key, place, text, report)) {
        section->has_stray_key = true;
        return;
    }
    g_autofree char *problem = value_parse(key->type, text, value_of(section, key));
    if (problem) {
        report_error(report, place, "%s", problem);
        section->broken = true;
    } else if (key->type == &value_path) {
        resolve_path(section->file, value_of(section, key));
    }
}

const char *section_first_set(const struct section *section, const char *names)
{
    g_auto(GStrv) list = g_strsplit(names, " ", -1);
    for (char **name = list; *name; name++)
        if (section_sets(section, *name))
            return section_type_key(section->type, *name)->name;
    return nullptr;
}

static void check_needs(struct section *section, const char *key, const char *needs,
                        struct report *report)
{
    if (!needs || section_first_set(section, needs))
        return;
    g_auto(GStrv) list = g_strsplit(needs, " ", -1);
    g_autoptr(GString) wanted = g_string_new(nullptr);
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
    bool sized = section_first_set(section, sizes);
    REPORT_SCOPED struct report *reported_already = report_create();
    for (const struct key *key = section->type->keys; key->name; key++) {
        const struct setting *given = setting_of(defaults, key);
        if (!given->line || setting_of(section, key)->line || (sized && strstr(sizes, key->name)))
            continue;
        for (guint i = 0; i < MIN(given->texts->len, MAX_REPEATS); i++)
            section_set(section, given->line, key->name, given->texts->pdata[i], reported_already);
        setting_of(section, key)->inherited = true;
    }
}

void section_complete(struct section *section, struct report *report)
{
    check_needs(section, nullptr, section->type->needs, report);
    for (const struct key *key = section->type->keys; key->name; key++) {
        if (!setting_of(section, key)->line) {
            if (key->fallback)
                g_free(value_parse(key->type, key->fallback, value_of(section, key)));
            continue;
        }
        check_needs(section, key->name, key->needs, report);
        const char *rival = key->excludes ? section_first_set(section, key->excludes) : nullptr;
        if (rival) {
            report_error(report, section_place(section, key->name),
                         "cannot stand beside \"%s\" on line %d; keep one of them", rival,
                         section_place(section, rival).line);
            section->broken = true;
        }
    }
}

static bool setting_equal(const struct setting *a, const struct setting *b)
{
    if (!a->line || !b->line)
        return a->line == b->line;
    for (guint i = 0; i < MIN(a->texts->len, b->texts->len); i++)
        if (!g_str_equal(a->texts->pdata[i], b->texts->pdata[i]))
            return false;
    return a->texts->len == b->texts->len;
}

bool section_equal(const struct section *a, const struct section *b)
{
    if (!g_str_equal(a->title, b->title) || a->has_stray_key != b->has_stray_key)
        return false;
    for (const struct key *key = a->type->keys; key->name; key++)
        if (!setting_equal(setting_of(a, key), setting_of(b, key)))
            return false;
    return true;
}

void section_write_key(const struct section *section, const char *key, GString *ini)
{
    const struct setting *setting = find_setting(section, key);
    for (guint i = 0; setting && i < setting->texts->len; i++)
        g_string_append_printf(ini, "%s = \"%s\"\n", key, (const char *)setting->texts->pdata[i]);
}

void section_visit_files(const struct section *section,
                         void (*visit)(void *data, struct place place, const char *path),
                         void *data)
{
    for (const struct key *key = section->type->keys; key->name; key++)
        if (key->type == &value_path && G_STRUCT_MEMBER(char *, section, key->offset))
            visit(data, section_place(section, key->name),
                  G_STRUCT_MEMBER(char *, section, key->offset));
}

void *sections_find(const GPtrArray *sections, const char *name)
{
    for (guint i = 0; i < sections->len; i++)
        if (g_strcmp0(((const struct section *)sections->pdata[i])->name, name) == 0)
            return sections->pdata[i];
    return nullptr;
}

char *sections_hint(const GPtrArray *sections, const char *name)
{
    struct spelling spelling = {.word = name};
    for (guint i = 0; i < sections->len; i++)
        if (((const struct section *)sections->pdata[i])->name)
            spelling_offer(&spelling, ((const struct section *)sections->pdata[i])->name);
    return spelling_hint(&spelling);
}
