#include "decode/codec/svg_source.h"

#include "base/memory.h"

#define SVG_NAMESPACE "http://www.w3.org/2000/svg"

// A picture's text is held by the tree, the XML and librsvg, several times over.
#define COPIES_OF_TEXT 6

bool svg_source_reserve(struct svg_source *source, uint64_t pixels, uint64_t file_bytes,
                        GError **error)
{
    // librsvg keeps each picture, and has up to two more copies of the one that it is at.
    uint64_t picture_bytes = pixels * sizeof(uint32_t);
    uint64_t largest = MAX(source->largest_picture_bytes, picture_bytes);
    uint64_t bytes =
        picture_bytes + COPIES_OF_TEXT * file_bytes + 2 * (largest - source->largest_picture_bytes);
    if (!memory_reserve(bytes, error))
        return false;
    source->reserved_bytes += bytes;
    source->largest_picture_bytes = largest;
    return true;
}

void svg_source_note(struct svg_source *source, enum decoder_message_type type, const char *format,
                     ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (g_hash_table_add(source->told, text))
        source->sink->note(source->sink, type, text);
}

// librsvg takes a file that names no namespace for SVG, too.
bool svg_is_named(const xmlNode *node, const char *name)
{
    return node && node->type == XML_ELEMENT_NODE &&
           g_pattern_match_simple(name, (const char *)node->name) &&
           (!node->ns || xmlStrEqual(node->ns->href, BAD_CAST SVG_NAMESPACE));
}

static char *take_string(xmlChar *string)
{
    char *copy = g_strdup((const char *)string);
    xmlFree(string);
    return copy;
}

char *svg_attribute(const xmlNode *element, const char *name)
{
    return take_string(xmlGetProp(element, BAD_CAST name));
}

char *svg_text(const xmlNode *node)
{
    char *text = take_string(xmlNodeGetContent(node));
    return text ? text : g_strdup("");
}

bool svg_has_words(const xmlNode *node)
{
    g_autofree char *text = svg_text(node);
    return *g_strstrip(text) != '\0';
}

void svg_set_attribute(xmlNode *element, const char *name, const char *value)
{
    if (value)
        xmlSetProp(element, BAD_CAST name, BAD_CAST value);
}

// The plain one counts before XLink's.
char *svg_href(const xmlNode *element)
{
    char *plain = take_string(xmlGetNoNsProp(element, BAD_CAST "href"));
    return plain ? plain : svg_attribute(element, "href");
}

void svg_set_href(xmlNode *element, const char *value)
{
    for (xmlAttr *old; (old = xmlHasProp(element, BAD_CAST "href")) && xmlRemoveProp(old) == 0;)
        continue;
    svg_set_attribute(element, "href", value);
}

xmlNode *svg_create_beside(const xmlNode *element, const char *name)
{
    return xmlNewDocNode(element->doc, element->ns, BAD_CAST name, nullptr);
}

xmlNode *svg_add_child(xmlNode *parent, const char *name)
{
    return xmlAddChild(parent, svg_create_beside(parent, name));
}

void svg_copy_attribute(xmlNode *to, const xmlNode *from, const char *name, const char *fallback)
{
    g_autofree char *value = svg_attribute(from, name);
    svg_set_attribute(to, name, value ? value : fallback);
}
