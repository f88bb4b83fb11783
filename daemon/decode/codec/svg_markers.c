#include "decode/codec/svg_markers.h"

#include "decode/codec/svg_log.h"

void svg_mark_loss(xmlNode *element, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *marker = svg_log_create_marker(text);
    xmlNodeSetName(element, BAD_CAST "image");
    xmlNodeSetContent(element, nullptr);
    svg_set_href(element, marker);
    svg_set_attribute(element, "width", "1");
    svg_set_attribute(element, "height", "1");
}

bool svg_is_marker(const xmlNode *element)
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
void svg_heed_visibility(xmlNode *marker)
{
    g_autofree char *address = svg_href(marker);
    // A clip path draws neither pictures nor arrowheads, but follows a <use>.
    if (find_ancestor(marker, "clipPath")) {
        g_autofree char *with_fragment = g_strconcat(address, "#a", nullptr);
        xmlNodeSetName(marker, BAD_CAST "use");
        svg_set_href(marker, with_fragment);
        return;
    }
    g_autofree char *style = g_strdup_printf(
        "display:inline;fill:none;stroke:none;stroke-width:1;marker-start:url(#%s)", address);
    xmlNodeSetName(marker, BAD_CAST "g");
    xmlNode *arrowhead = svg_add_child(marker, "marker");
    svg_set_attribute(arrowhead, "id", address);
    xmlNode *picture = svg_add_child(arrowhead, "image");
    svg_set_href(picture, address);
    svg_set_attribute(picture, "width", "1");
    svg_set_attribute(picture, "height", "1");
    xmlNode *path = svg_add_child(marker, "path");
    svg_set_attribute(path, "d", "M0 0h1");
    svg_set_attribute(path, "style", style);
}

// The group takes the text's place for a <switch> or a <use>.
static void put_in_group(xmlNode *text)
{
    xmlNode *group = xmlAddPrevSibling(text, svg_create_beside(text, "g"));
    svg_copy_attribute(group, text, "id", nullptr);
    svg_copy_attribute(group, text, "systemLanguage", nullptr);
    svg_copy_attribute(group, text, "requiredFeatures", nullptr);
    svg_copy_attribute(group, text, "requiredExtensions", nullptr);
    xmlUnlinkNode(text);
    xmlAddChild(group, text);
}

// Nothing but text may stand within a <text>, so the marker goes beside that, in groups that are
// hidden just as the part is.
void svg_mark_lost_text(xmlNode *part, const char *what)
{
    xmlNode *text = find_ancestor(part, "text");
    if (!text)
        return;
    xmlNode *marker = svg_create_beside(text, "image"), *outermost = marker;
    for (const xmlNode *each = part; each != text->parent; each = each->parent) {
        xmlNode *group = svg_create_beside(text, "g");
        svg_copy_attribute(group, each, "class", nullptr);
        svg_copy_attribute(group, each, "style", nullptr);
        svg_copy_attribute(group, each, "display", nullptr);
        svg_copy_attribute(group, each, "visibility", nullptr);
        xmlAddChild(group, outermost);
        outermost = group;
    }
    put_in_group(text);
    xmlAddNextSibling(text, outermost);
    svg_mark_loss(marker, "has text in %s, which cannot be drawn; " AS_PATHS, what);
    svg_heed_visibility(marker);
}

// As a pattern that is based on a marker, it counts only if something is painted with it. One that
// held the marker would not be drawn for a level line, whose box has no area.
void svg_mark_lost_paint(xmlNode *paint)
{
    g_autofree char *loss =
        g_strdup_printf("has a <%s>, which cannot be drawn; " AS_PNG, (const char *)paint->name);
    g_autofree char *marker = svg_log_create_marker(loss);
    g_autofree char *with_fragment = g_strconcat(marker, "#a", nullptr);
    xmlNodeSetName(paint, BAD_CAST "pattern");
    svg_set_href(paint, with_fragment);
}
