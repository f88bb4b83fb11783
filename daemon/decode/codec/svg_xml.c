#include "decode/codec/svg_xml.h"

#include <gio/gio.h>
#include <libxml/SAX2.h>
#include <libxml/parser.h>

static int read_stream(void *stream, char *into, int size)
{
    return (int)g_input_stream_read(stream, into, (gsize)size, nullptr, nullptr);
}

static xmlParserInput *refuse_entity([[maybe_unused]] const char *url,
                                     [[maybe_unused]] const char *id,
                                     [[maybe_unused]] xmlParserCtxt *parser)
{
    return nullptr;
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
    xmlParserCtxt *parser = xmlCreateIOParserCtxt(nullptr, nullptr, read_stream, nullptr, stream,
                                                  XML_CHAR_ENCODING_NONE);
    if (!parser)
        return nullptr;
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

xmlDoc *svg_xml_parse(const struct encoded *file, GError **error)
{
    g_autoptr(GInputStream) plain =
        g_memory_input_stream_new_from_data(file->data, (gssize)file->size, nullptr);
    g_autoptr(GZlibDecompressor) gzip = g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP);
    g_autoptr(GInputStream) stream = file->data[0] == 0x1f
                                         ? g_converter_input_stream_new(plain, G_CONVERTER(gzip))
                                         : g_object_ref(plain);
    xmlDoc *document = read_document(stream);
    const xmlError *cause = xmlGetLastError();
    if (document)
        return document;
    if (cause && cause->code == XML_ERR_NO_MEMORY) {
        error_set(error, "out of memory");
        return nullptr;
    }
    g_autofree char *reason =
        cause ? g_strdup_printf("line %d: %s", cause->line, cause->message) : g_strdup("no XML");
    encoded_reject(error, "SVG", g_strchomp(reason));
    return nullptr;
}
