#include "decode/codec/svg_fonts.h"

#include <fontconfig/fontconfig.h>
#include <stdlib.h>

void svg_fonts_prepare(GPtrArray *folders)
{
    // Here fontconfig can still write its cache.
    FcStrList *list = FcConfigGetFontDirs(nullptr);
    for (const FcChar8 *folder; list && (folder = FcStrListNext(list));)
        g_ptr_array_add(folders, g_strdup((const char *)folder));
    FcStrListDone(list);

    // A font that was installed by hand may be a link to anywhere.
    const FcFontSet *fonts = FcConfigGetFonts(nullptr, FcSetSystem);
    for (int i = 0; fonts && i < fonts->nfont; i++) {
        FcChar8 *file;
        if (FcPatternGetString(fonts->fonts[i], FC_FILE, 0, &file) != FcResultMatch ||
            g_str_has_prefix((const char *)file, "/usr/share/"))
            continue;
        g_autofree char *real = realpath((const char *)file, nullptr);
        if (real && !g_str_equal(real, file))
            g_ptr_array_add(folders, g_path_get_dirname(real));
    }
}

// Takes the pattern.
static bool any_font_matches(FcPattern *pattern)
{
    FcObjectSet *nothing = FcObjectSetCreate();
    FcFontSet *fonts = FcFontList(nullptr, pattern, nothing);
    bool found = fonts && fonts->nfont > 0;
    FcFontSetDestroy(fonts);
    FcObjectSetDestroy(nothing);
    FcPatternDestroy(pattern);
    return found;
}

static bool is_generic(const char *family)
{
    static const char *const names[] = {"",        "serif",   "sans-serif", "sans",    "monospace",
                                        "cursive", "fantasy", "system-ui",  "inherit", nullptr};
    g_autofree char *lower = g_ascii_strdown(family, -1);
    return g_strv_contains(names, lower);
}

// Editors list several names for one font, so it is enough that one is there.
static void check_families(struct svg_source *source, const char *list)
{
    if (!g_hash_table_add(source->told, g_strconcat("families ", list, nullptr)))
        return;
    g_auto(GStrv) families = g_strsplit(list, ",", -1);
    const char *first = nullptr;
    for (char **family = families; *family; family++) {
        if (is_generic(g_strstrip(g_strdelimit(*family, "'\"", ' '))))
            break;
        if (any_font_matches(FcPatternBuild(nullptr, FC_FAMILY, FcTypeString, *family, nullptr)))
            return;
        first = first ? first : *family;
    }
    if (first)
        svg_source_note(source, DECODER_WARNING,
                        "the font \"%s\" is not installed, so another stands in; install it, or "
                        "export the text as paths",
                        first);
}

// Returns whether the style names any.
static bool check_style(struct svg_source *source, const char *style)
{
    // In the short form, the families follow the size.
    static GRegex *declarations;
    if (!declarations)
        declarations = g_regex_new(
            "(?<![\\w-])(?:font-family\\s*:|font\\s*:[^;}]*?\\d(?:[a-z]+|%)(?:\\s*/\\s*\\S+)?\\s)([^;}!]+)",
            0, 0, nullptr);
    g_autoptr(GMatchInfo) match = nullptr;
    bool found = g_regex_match(declarations, style, 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, nullptr)) {
        g_autofree char *list = g_match_info_fetch(match, 1);
        check_families(source, list);
    }
    return found;
}

void svg_fonts_check_sheet(struct svg_source *source, const char *sheet)
{
    check_style(source, sheet);
}

static void check_character(struct svg_source *source, gunichar character)
{
    if (character < 0x80 || !g_unichar_isgraph(character) || g_unichar_iszerowidth(character) ||
        g_hash_table_contains(source->told, "lacks a glyph") ||
        !g_hash_table_add(source->told, g_strdup_printf("character %u", character)))
        return;
    FcCharSet *set = FcCharSetCreate();
    FcCharSetAddChar(set, character);
    bool found = any_font_matches(FcPatternBuild(nullptr, FC_CHARSET, FcTypeCharSet, set, nullptr));
    FcCharSetDestroy(set);
    if (found)
        return;
    g_hash_table_add(source->told, g_strdup("lacks a glyph"));
    svg_source_note(source, DECODER_WARNING,
                    "no installed font has a glyph for U+%04X; export the text as paths",
                    character);
}

void svg_fonts_check_text(struct svg_source *source, const xmlNode *node)
{
    g_autofree char *words = svg_text(node);
    for (const char *at = words; *at; at = g_utf8_next_char(at))
        check_character(source, g_utf8_get_char(at));
    // The nearest element that names a family decides.
    for (const xmlNode *element = node->parent; element && element->type == XML_ELEMENT_NODE;
         element = element->parent) {
        g_autofree char *style = svg_attribute(element, "style");
        g_autofree char *families = svg_attribute(element, "font-family");
        if (style && check_style(source, style))
            return;
        if (families) {
            check_families(source, families);
            return;
        }
    }
}
