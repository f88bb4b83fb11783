#include "codec/svg_rewrite.h"

#include <gio/gio.h>
#include <libxml/SAX2.h>
#include <libxml/parser.h>

#include "codec/svg_fonts.h"
#include "codec/svg_links.h"
#include "codec/svg_log.h"
#include "codec/svg_pictures.h"

#define AS_PATHS "export it with its text as paths (outlines)"
#define AS_PNG "export the picture as PNG"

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
    NULL,
};

static bool is_any_of(const xmlNode *node, const char *const *names)
{
    for (; *names; names++)
        if (svg_is_named(node, *names))
            return true;
    return false;
}
#define IS_ANY_OF(node, ...) is_any_of(node, (const char *const[]){__VA_ARGS__, NULL})

static xmlNode *create_beside(const xmlNode *element, const char *name)
{
    return xmlNewDocNode(element->doc, element->ns, BAD_CAST name, NULL);
}

static xmlNode *add_child(xmlNode *parent, const char *name)
{
    return xmlAddChild(parent, create_beside(parent, name));
}

static void copy_attribute(xmlNode *to, const xmlNode *from, const char *name, const char *fallback)
{
    g_autofree char *value = svg_attribute(from, name);
    svg_set_attribute(to, name, value ? value : fallback);
}

// As the Filter Effects module defines it. Debian 12's librsvg would leave the whole shape out.
static void expand_shadow(struct walk *walk, xmlNode *shadow)
{
    g_autofree char *shape = g_strdup_printf("parallaxd-shape-%d", ++walk->shadow_count);
    g_autofree char *cast = g_strdup_printf("parallaxd-cast-%d", walk->shadow_count);
    xmlNode *input = xmlAddPrevSibling(shadow, create_beside(shadow, "feOffset"));
    copy_attribute(input, shadow, "in", NULL);
    svg_set_attribute(input, "result", shape);
    xmlNode *blur = xmlAddPrevSibling(shadow, create_beside(shadow, "feGaussianBlur"));
    copy_attribute(blur, shadow, "stdDeviation", "2");
    xmlNode *offset = xmlAddPrevSibling(shadow, create_beside(shadow, "feOffset"));
    copy_attribute(offset, shadow, "dx", "2");
    copy_attribute(offset, shadow, "dy", "2");
    svg_set_attribute(offset, "result", cast);

    // It keeps its colour, from wherever it has that.
    xmlNodeSetName(shadow, BAD_CAST "feFlood");
    xmlNode *tint = xmlAddNextSibling(shadow, create_beside(shadow, "feComposite"));
    svg_set_attribute(tint, "in2", cast);
    svg_set_attribute(tint, "operator", "in");
    xmlNode *merge = xmlAddNextSibling(tint, create_beside(shadow, "feMerge"));
    copy_attribute(merge, shadow, "result", NULL);
    add_child(merge, "feMergeNode");
    svg_set_attribute(add_child(merge, "feMergeNode"), "in", shape);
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
    static const char *const shown[] = {"img", "svg", "video", "iframe", "canvas", "input", NULL};
    bool found = g_strv_contains(shown, (const char *)node->name) ||
                 attribute_matches(node, "style",
                                   "background(-color|-image)?\\s*:\\s*+(?!none|transparent)");
    for (const xmlNode *child = node->children; child && !found; child = child->next)
        found = has_content(child);
    return found && !xmlStrEqual(node->name, BAD_CAST "style");
}

static bool is_marker(const xmlNode *element)
{
    const xmlAttr *href = xmlHasProp(element, BAD_CAST "href");
    return svg_is_named(element, "image") && href && href->children &&
           svg_log_is_marker((const char *)href->children->content);
}

static xmlNode *find_ancestor(xmlNode *node, const char *name)
{
    while (node && !svg_is_named(node, name))
        node = node->parent;
    return node;
}

// librsvg loads a picture even if it is invisible, but not one in the arrowhead of an invisible
// path. So the marker becomes such an arrowhead.
static void heed_visibility(xmlNode *marker)
{
    g_autofree char *address = svg_href(marker);
    // A clip path draws neither pictures nor arrowheads, but follows a <use>.
    if (find_ancestor(marker, "clipPath")) {
        g_autofree char *with_fragment = g_strconcat(address, "#a", NULL);
        xmlNodeSetName(marker, BAD_CAST "use");
        svg_set_href(marker, with_fragment);
        return;
    }
    g_autofree char *style = g_strdup_printf(
        "display:inline;fill:none;stroke:none;stroke-width:1;marker-start:url(#%s)", address);
    xmlNodeSetName(marker, BAD_CAST "g");
    xmlNode *arrowhead = add_child(marker, "marker");
    svg_set_attribute(arrowhead, "id", address);
    xmlNode *picture = add_child(arrowhead, "image");
    svg_set_href(picture, address);
    svg_set_attribute(picture, "width", "1");
    svg_set_attribute(picture, "height", "1");
    xmlNode *path = add_child(marker, "path");
    svg_set_attribute(path, "d", "M0 0h1");
    svg_set_attribute(path, "style", style);
}

// Nothing but text may stand within a <text>, so the marker goes beside that, in groups that are
// hidden just as the part is.
static void mark_lost_text(xmlNode *part, const char *what)
{
    xmlNode *text = find_ancestor(part, "text");
    if (!text)
        return;
    xmlNode *marker = create_beside(text, "image"), *outermost = marker;
    for (const xmlNode *each = part; each != text->parent; each = each->parent) {
        xmlNode *group = create_beside(text, "g");
        copy_attribute(group, each, "class", NULL);
        copy_attribute(group, each, "style", NULL);
        copy_attribute(group, each, "display", NULL);
        copy_attribute(group, each, "visibility", NULL);
        xmlAddChild(group, outermost);
        outermost = group;
    }
    xmlAddNextSibling(text, outermost);
    svg_mark_loss(marker, "has text in %s, which cannot be drawn; " AS_PATHS, what);
    heed_visibility(marker);
}

// As a pattern that is based on a marker, it counts only if something is painted with it. One that
// held the marker would not be drawn for a level line, whose box has no area.
static void mark_lost_paint(xmlNode *paint)
{
    g_autofree char *loss =
        g_strdup_printf("has a <%s>, which cannot be drawn; " AS_PNG, (const char *)paint->name);
    g_autofree char *marker = svg_log_create_marker(loss);
    g_autofree char *with_fragment = g_strconcat(marker, "#a", NULL);
    xmlNodeSetName(paint, BAD_CAST "pattern");
    svg_set_href(paint, with_fragment);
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
        mark_lost_text(text, "a shape (shape-inside)");
    else if (attribute_matches(text, "style", "inline-size\\s*:\\s*[0.]*[1-9]"))
        svg_source_note(walk->source, DECODER_WARNING,
                        "has text that is drawn on one line, whatever its inline-size; " AS_PATHS);
}

static void check_addresses(struct walk *walk, const xmlNode *element)
{
    static const char *const names[] = {"style",      "fill",       "stroke", "filter",
                                        "clip-path",  "mask",       "marker", "marker-start",
                                        "marker-mid", "marker-end", NULL};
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
    g_autoptr(GRegex) declaration = g_regex_new(pattern, 0, 0, NULL);
    g_autofree char *plain = g_regex_replace_literal(declaration, style, -1, 0, "", 0, NULL);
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
        mark_lost_text(element, what);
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
    if (is_marker(element))
        heed_visibility(element);
    else if (IS_ANY_OF(element, "meshgradient", "meshGradient", "hatch"))
        mark_lost_paint(element);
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

static int read_stream(void *stream, char *into, int size)
{
    return (int)g_input_stream_read(stream, into, (gsize)size, NULL, NULL);
}

static xmlParserInput *refuse_entity(G_GNUC_UNUSED const char *url, G_GNUC_UNUSED const char *id,
                                     G_GNUC_UNUSED xmlParserCtxt *parser)
{
    return NULL;
}

// A document is whole once its root has ended without fault, whatever follows that.
static void end_element(void *context, const xmlChar *name, const xmlChar *prefix,
                        const xmlChar *uri)
{
    xmlParserCtxt *parser = context;
    if (parser->wellFormed && parser->node == xmlDocGetRootElement(parser->myDoc))
        *(bool *)parser->_private = true;
    xmlSAX2EndElementNs(context, name, prefix, uri);
}

static xmlDoc *read_document(GInputStream *stream)
{
    xmlParserCtxt *parser =
        xmlCreateIOParserCtxt(NULL, NULL, read_stream, NULL, stream, XML_CHAR_ENCODING_NONE);
    if (!parser)
        return NULL;
    // Illustrator needs the file's own entities. Its size is held down by the cap on memory.
    xmlSetExternalEntityLoader(refuse_entity);
    xmlCtxtUseOptions(parser, XML_PARSE_NOENT | XML_PARSE_DTDATTR | XML_PARSE_NONET |
                                  XML_PARSE_HUGE | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
    bool is_whole = false;
    parser->_private = &is_whole;
    parser->sax->endElementNs = end_element;
    xmlParseDocument(parser);
    xmlDoc *document = parser->myDoc;
    xmlFreeParserCtxt(parser);
    if (!is_whole)
        g_clear_pointer(&document, xmlFreeDoc);
    return document;
}

static xmlDoc *parse(const struct encoded *file, GError **error)
{
    g_autoptr(GInputStream) plain =
        g_memory_input_stream_new_from_data(file->data, (gssize)file->size, NULL);
    g_autoptr(GZlibDecompressor) gzip = g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP);
    g_autoptr(GInputStream) stream = file->data[0] == 0x1f
                                         ? g_converter_input_stream_new(plain, G_CONVERTER(gzip))
                                         : g_object_ref(plain);
    xmlDoc *document = read_document(stream);
    const xmlError *cause = xmlGetLastError();
    if (document)
        return document;
    if (cause && cause->code == XML_ERR_NO_MEMORY) {
        error_set(error, "takes more memory to decode than its decoder may have");
        return NULL;
    }
    g_autofree char *reason =
        cause ? g_strdup_printf("line %d: %s", cause->line, cause->message) : g_strdup("no XML");
    encoded_reject(error, "SVG", g_strchomp(reason));
    return NULL;
}

xmlChar *svg_rewrite(struct svg_source *source, int *size, GError **error)
{
    xmlDoc *document = parse(source->file, error);
    if (!document)
        return NULL;
    // Its entities and default attributes have been filled in.
    xmlNode *type = (xmlNode *)xmlGetIntSubset(document);
    xmlUnlinkNode(type);
    visit_document(source, document);
    xmlChar *xml = NULL;
    xmlDocDumpMemoryEnc(document, &xml, size, "UTF-8");
    xmlFreeNode(type);
    xmlFreeDoc(document);
    if (!xml)
        error_set(error, "takes more memory to decode than its decoder may have");
    return xml;
}
