#include "decode/codec/svg_rewrite.h"

#include "decode/codec/svg_fonts.h"
#include "decode/codec/svg_links.h"
#include "decode/codec/svg_log.h"
#include "decode/codec/svg_markers.h"
#include "decode/codec/svg_pictures.h"
#include "decode/codec/svg_xml.h"

struct walk {
    struct svg_source *source;
    GPtrArray *sheets; // the text of each <style>
    bool has_text;
    int shadow_count;
};

// Of SVG 1.1, all of which librsvg has.
static const char *const filter_primitives[] = {
    "feBlend",
    "feColorMatrix",
    "feComponentTransfer",
    "feComposite",
    "feConvolveMatrix",
    "feDiffuseLighting",
    "feDisplacementMap",
    "feFlood",
    "feGaussianBlur",
    "feImage",
    "feMerge",
    "feMorphology",
    "feOffset",
    "feSpecularLighting",
    "feTile",
    "feTurbulence",
    nullptr,
};

static bool is_any_of(const xmlNode *node, const char *const *names)
{
    for (; *names; names++)
        if (svg_is_named(node, *names))
            return true;
    return false;
}
#define IS_ANY_OF(node, ...) is_any_of(node, (const char *const[]){__VA_ARGS__, nullptr})

// As the Filter Effects module defines it. Debian 12's librsvg would leave the whole shape out.
static void expand_shadow(struct walk *walk, xmlNode *shadow)
{
    g_autofree char *shape = g_strdup_printf("parallaxd-shape-%d", ++walk->shadow_count);
    g_autofree char *cast = g_strdup_printf("parallaxd-cast-%d", walk->shadow_count);
    xmlNode *input = xmlAddPrevSibling(shadow, svg_create_beside(shadow, "feOffset"));
    svg_copy_attribute(input, shadow, "in", nullptr);
    svg_set_attribute(input, "result", shape);
    xmlNode *blur = xmlAddPrevSibling(shadow, svg_create_beside(shadow, "feGaussianBlur"));
    svg_copy_attribute(blur, shadow, "stdDeviation", "2");
    xmlNode *offset = xmlAddPrevSibling(shadow, svg_create_beside(shadow, "feOffset"));
    svg_copy_attribute(offset, shadow, "dx", "2");
    svg_copy_attribute(offset, shadow, "dy", "2");
    svg_set_attribute(offset, "result", cast);

    // It keeps its colour, from wherever it has that.
    xmlNodeSetName(shadow, BAD_CAST "feFlood");
    xmlNode *tint = xmlAddNextSibling(shadow, svg_create_beside(shadow, "feComposite"));
    svg_set_attribute(tint, "in2", cast);
    svg_set_attribute(tint, "operator", "in");
    xmlNode *merge = xmlAddNextSibling(tint, svg_create_beside(shadow, "feMerge"));
    svg_copy_attribute(merge, shadow, "result", nullptr);
    svg_add_child(merge, "feMergeNode");
    svg_set_attribute(svg_add_child(merge, "feMergeNode"), "in", shape);
}

// An offset of nothing passes the shape on as it is.
static void pass_over_primitive(struct walk *walk, xmlNode *primitive)
{
    svg_source_note(walk->source, DECODER_WARNING,
                    "is drawn without the effect of its <%s>; " AS_PNG,
                    (const char *)primitive->name);
    xmlNodeSetName(primitive, BAD_CAST "feOffset");
    svg_set_attribute(primitive, "dx", "0");
    svg_set_attribute(primitive, "dy", "0");
}

static bool attribute_matches(const xmlNode *element, const char *name, const char *pattern)
{
    g_autofree char *value = svg_attribute(element, name);
    return value && g_regex_match_simple(pattern, value, 0, 0);
}

static bool has_content(const xmlNode *node)
{
    if (node->type != XML_ELEMENT_NODE)
        return node->type != XML_COMMENT_NODE && svg_has_words(node);
    static const char *const shown[] = {"img",    "svg",   "video", "iframe",
                                        "canvas", "input", nullptr};
    bool found = g_strv_contains(shown, (const char *)node->name) ||
                 attribute_matches(node, "style",
                                   "background(-color|-image)?\\s*:\\s*+(?!none|transparent)");
    for (const xmlNode *child = node->children; child && !found; child = child->next)
        found = has_content(child);
    return found && !xmlStrEqual(node->name, BAD_CAST "style");
}

static void warn_if_matches(struct walk *walk, const xmlNode *element, const char *name,
                            const char *pattern)
{
    if (attribute_matches(element, name, pattern))
        svg_source_note(walk->source, DECODER_WARNING, SVG_PASSED_OVER("%s"), name);
}

static bool has_placed_lines(const xmlNode *text)
{
    for (const xmlNode *child = text->children; child; child = child->next)
        if (svg_is_named(child, "tspan") &&
            (xmlHasProp(child, BAD_CAST "y") || has_placed_lines(child)))
            return true;
    return false;
}

// librsvg neither places single letters nor wraps lines, and its log does not say so.
static void check_layout(struct walk *walk, xmlNode *text)
{
    static const char moves_later_letters[] = "[^\\s,][\\s,].*[1-9]";
    warn_if_matches(walk, text, "dx", moves_later_letters);
    warn_if_matches(walk, text, "dy", moves_later_letters);
    warn_if_matches(walk, text, "rotate", "[1-9]");
    if (!svg_is_named(text, "text") || has_placed_lines(text) || !svg_has_words(text))
        return;
    // Without its shape, the text has no place either. With a width, it may well fit on one line.
    if (attribute_matches(text, "style", "shape-inside\\s*:\\s*+(?!none|auto)"))
        svg_mark_lost_text(text, "a shape (shape-inside)");
    else if (attribute_matches(text, "style", "inline-size\\s*:\\s*[0.]*[1-9]"))
        svg_source_note(walk->source, DECODER_WARNING,
                        "has text that is drawn on one line, whatever its inline-size; " AS_PATHS);
}

static void check_addresses(struct walk *walk, const xmlNode *element)
{
    static const char *const names[] = {"style",      "fill",       "stroke", "filter",
                                        "clip-path",  "mask",       "marker", "marker-start",
                                        "marker-mid", "marker-end", nullptr};
    for (const xmlAttr *attribute = element->properties; attribute; attribute = attribute->next)
        if (attribute->children && attribute->children->content &&
            g_strv_contains(names, (const char *)attribute->name))
            svg_link_check_style(walk->source, (const char *)attribute->children->content);
}

// Figma and draw.io give a plain colour first, and then one that librsvg would complain of.
static void keep_plain_color(xmlNode *element, const char *property)
{
    g_autofree char *style = svg_attribute(element, "style");
    if (!style || (!strstr(style, "color(") && !strstr(style, "light-dark(")))
        return;
    g_autofree char *start = g_strdup_printf("(?<![\\w-])%s\\s*:", property);
    g_autofree char *pattern = g_strdup_printf("%s\\s*(color|light-dark)\\([^;]*;?", start);
    g_autoptr(GRegex) declaration = g_regex_new(pattern, 0, 0, nullptr);
    g_autofree char *plain = g_regex_replace_literal(declaration, style, -1, 0, "", 0, nullptr);
    if (plain &&
        (xmlHasProp(element, BAD_CAST property) || g_regex_match_simple(start, plain, 0, 0)))
        svg_set_attribute(element, "style", plain);
}

static void visit_element(struct walk *walk, xmlNode *element)
{
    struct svg_source *source = walk->source;
    g_autofree char *name = g_strdup((const char *)element->name);
    check_addresses(walk, element);
    keep_plain_color(element, "fill");
    keep_plain_color(element, "stroke");
    if (xmlHasProp(element, BAD_CAST "transform"))
        warn_if_matches(walk, element, "transform-origin", SVG_OFF_ORIGIN);
    if (IS_ANY_OF(element, "image", "feImage")) {
        svg_picture_embed(source, element);
    } else if (svg_is_named(element, "use")) {
        svg_link_check_use(source, element);
    } else if (svg_is_named(element, "style")) {
        g_ptr_array_add(walk->sheets, svg_text(element));
    } else if (IS_ANY_OF(element, "foreignObject", "flowRoot", "textArea") &&
               has_content(element)) {
        svg_mark_loss(element, "has a <%s>, which cannot be drawn; " AS_PATHS ", or as PNG", name);
    } else if (IS_ANY_OF(element, "video", "iframe")) {
        svg_mark_loss(element, "has a <%s>, which cannot be drawn; " AS_PNG, name);
    } else if (IS_ANY_OF(element, "text", "tspan")) {
        check_layout(walk, element);
    } else if (IS_ANY_OF(element, "textPath", "altGlyph") && has_content(element)) {
        g_autofree char *what = g_strdup_printf("a <%s>", name);
        svg_mark_lost_text(element, what);
    } else if (IS_ANY_OF(element, "animate*", "set")) {
        svg_source_note(source, DECODER_WARNING, SVG_ANIMATED);
    } else if (svg_is_named(element, "feDropShadow")) {
        expand_shadow(walk, element);
    } else if (svg_is_named(element, "fe*") && svg_is_named(element->parent, "filter") &&
               !is_any_of(element, filter_primitives)) {
        pass_over_primitive(walk, element);
    } else if (xmlStrEqual(element->name, BAD_CAST "include")) {
        g_autofree char *address = svg_href(element);
        svg_link_check_file(source, address ? address : "");
    }
}

// After its children, since the ones that this adds need no visit.
static void leave_element(xmlNode *element)
{
    if (svg_is_marker(element))
        svg_heed_visibility(element);
    else if (IS_ANY_OF(element, "meshgradient", "meshGradient", "hatch"))
        svg_mark_lost_paint(element);
}

// <?xml-stylesheet href="..."?>
static void visit_instruction(struct walk *walk, const xmlNode *node)
{
    g_autofree char *text = svg_text(node);
    g_auto(GStrv) parts = g_regex_split_simple("href\\s*=\\s*['\"]([^'\"]*)", text, 0, 0);
    if (xmlStrEqual(node->name, BAD_CAST "xml-stylesheet") && g_strv_length(parts) > 1)
        svg_link_check_file(walk->source, parts[1]);
}

static void visit_children(struct walk *walk, xmlNode *parent, bool in_text)
{
    // What a visit adds after a node needs none itself.
    for (xmlNode *node = parent->children, *next; node; node = next) {
        next = node->next;
        if (node->type == XML_ELEMENT_NODE) {
            visit_element(walk, node);
            visit_children(walk, node, in_text || svg_is_named(node, "text"));
            leave_element(node);
        } else if (node->type == XML_PI_NODE) {
            visit_instruction(walk, node);
        } else if (in_text && has_content(node)) {
            walk->has_text = true;
            svg_fonts_check_text(walk->source, node);
        }
    }
}

static void visit_document(struct svg_source *source, xmlDoc *document)
{
    g_autoptr(GPtrArray) sheets = g_ptr_array_new_with_free_func(g_free);
    struct walk walk = {.source = source, .sheets = sheets};
    visit_children(&walk, (xmlNode *)document, false);
    for (guint i = 0; i < sheets->len; i++) {
        svg_link_check_style(source, sheets->pdata[i]);
        if (walk.has_text)
            svg_fonts_check_sheet(source, sheets->pdata[i]);
    }
    if (walk.has_text)
        source->sink->note(source->sink, DECODER_FONTS, "");
}

xmlChar *svg_rewrite(struct svg_source *source, int *size, GError **error)
{
    xmlDoc *document = svg_xml_parse(source->file, error);
    if (!document)
        return nullptr;
    // Its entities and default attributes have been filled in.
    xmlNode *type = (xmlNode *)xmlGetIntSubset(document);
    xmlUnlinkNode(type);
    visit_document(source, document);
    xmlChar *xml = nullptr;
    xmlDocDumpMemoryEnc(document, &xml, size, "UTF-8");
    xmlFreeNode(type);
    xmlFreeDoc(document);
    if (!xml)
        error_set(error, "out of memory");
    return xml;
}
