// Finds a text's fonts, and remarks on what this machine lacks.
#include <fontconfig/fontconfig.h>
#include <pthread.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "base/spelling.h"
#include "text/typeset.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static PangoFontMap *font_map;
static _Atomic bool tracked;
static guint64 folders_stamp; // once they are tracked
static _Atomic unsigned generation;

void fonts_lock(void)
{
    pthread_mutex_lock(&mutex);
}

void fonts_unlock(void)
{
    pthread_mutex_unlock(&mutex);
}

unsigned fonts_generation(void)
{
    return generation;
}

// fontconfig compares whole seconds, and so misses a font that comes just after it has looked.
static guint64 stamp_folders(void)
{
    guint64 stamp = 0;
    FcStrList *folders = FcConfigGetFontDirs(nullptr);
    struct stat status;
    for (const FcChar8 *folder; folders && (folder = FcStrListNext(folders));)
        if (stat((const char *)folder, &status) == 0)
            stamp +=
                (guint64)status.st_mtim.tv_sec * NS_PER_SECOND + (guint64)status.st_mtim.tv_nsec;
    FcStrListDone(folders);
    return stamp;
}

static gpointer begin_tracking([[maybe_unused]] gpointer unused)
{
    folders_stamp = stamp_folders();
    tracked = true;
    return nullptr;
}

void fonts_track(void)
{
    static GOnce once = G_ONCE_INIT;
    g_once(&once, begin_tracking, nullptr);
}

void fonts_rescan(void)
{
    fonts_lock();
    if (tracked && (stamp_folders() != folders_stamp || !FcConfigUptoDate(nullptr)) &&
        FcInitReinitialize()) {
        folders_stamp = stamp_folders();
        g_clear_object(&font_map);
        generation++;
    }
    fonts_unlock();
}

static void check_family(struct text *text, const char *name)
{
    PangoFontFamily **families;
    int count;
    struct spelling spelling = {.word = name};
    pango_font_map_list_families(font_map, &families, &count);
    for (int i = 0; i < count; i++)
        spelling_offer(&spelling, pango_font_family_get_name(families[i]));
    g_autofree char *hint = spelling_hint(&spelling);
    g_autofree char *remark =
        g_strdup_printf("the font \"%s\" is not installed, so another stands in%s", name, hint);
    bool installed = spelling.nearest && spelling.distance == 0;
    if (!installed &&
        !g_ptr_array_find_with_equal_func(text->remarks, remark, g_str_equal, nullptr))
        g_ptr_array_add(text->remarks, g_steal_pointer(&remark));
    g_free(families);
}

// The names have commas between them.
static void check_families(struct text *text, const char *names)
{
    g_auto(GStrv) families = g_strsplit(names, ",", -1);
    for (char **family = families; *family; family++)
        if (*g_strstrip(*family) && g_ascii_strcasecmp(*family, "sans-serif") != 0)
            check_family(text, *family);
}

// In "Times New Roman" or "Archivo Black", the last word is no style.
static PangoFontDescription *describe_font(const char *name)
{
    PangoFontFamily *family = pango_font_map_get_family(font_map, name);
    PangoFontDescription *font = pango_font_description_from_string(family ? "" : name);
    if (!pango_font_description_get_family(font))
        pango_font_description_set_family(font, family ? name : "Sans");
    return font;
}

PangoContext *fonts_create_context(const char *font_name, struct text *text)
{
    fonts_track();
    if (!font_map)
        font_map = pango_cairo_font_map_new();
    PangoContext *context = pango_font_map_create_context(font_map);
    // Colour fringes would be wrong on a rotated panel, and on anything that moves.
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
    pango_cairo_context_set_font_options(context, options);
    cairo_font_options_destroy(options);

    g_autoptr(PangoFontDescription) font = describe_font(font_name);
    if (pango_font_description_get_size(font) != 0)
        g_ptr_array_add(text->remarks,
                        g_strdup("the size in the font's name is not used; set size"));
    check_families(text, pango_font_description_get_family(font));
    pango_font_description_set_absolute_size(font, text->style.em * PANGO_SCALE);
    pango_context_set_font_description(context, font);
    return context;
}

static const char *families_of(const PangoAttribute *attribute)
{
    if (attribute->klass->type == PANGO_ATTR_FONT_DESC)
        return pango_font_description_get_family(((const PangoAttrFontDesc *)attribute)->desc);
    if (attribute->klass->type == PANGO_ATTR_FAMILY)
        return ((const PangoAttrString *)attribute)->value;
    return nullptr;
}

void fonts_check_markup(struct text *text, PangoAttrList *attributes)
{
    // A long text may name the same font in each line.
    g_autoptr(GHashTable) checked = g_hash_table_new(g_str_hash, g_str_equal);
    GSList *copies = pango_attr_list_get_attributes(attributes);
    for (const GSList *each = copies; each; each = each->next) {
        const char *names = families_of(each->data);
        if (names && g_hash_table_add(checked, (gpointer)names))
            check_families(text, names);
    }
    g_slist_free_full(copies, (GDestroyNotify)pango_attribute_destroy);
}

void fonts_check_glyphs(struct text *text)
{
    for (guint i = 0; i < text->pieces->len; i++) {
        PangoLayout *layout = g_array_index(text->pieces, struct piece, i).layout;
        for (GSList *line = pango_layout_get_lines_readonly(layout); line; line = line->next)
            for (GSList *run = ((PangoLayoutLine *)line->data)->runs; run; run = run->next) {
                const PangoGlyphString *glyphs = ((PangoLayoutRun *)run->data)->glyphs;
                for (int j = 0; j < glyphs->num_glyphs; j++) {
                    gunichar character = glyphs->glyphs[j].glyph ^ PANGO_GLYPH_UNKNOWN_FLAG;
                    if (character >= PANGO_GLYPH_UNKNOWN_FLAG || !g_unichar_isgraph(character))
                        continue;
                    g_autofree char *letter =
                        g_ucs4_to_utf8(&character, 1, nullptr, nullptr, nullptr);
                    g_ptr_array_add(
                        text->remarks,
                        g_strdup_printf("no installed font has a glyph for \"%s\" (U+%04X)", letter,
                                        character));
                    return;
                }
            }
    }
}
