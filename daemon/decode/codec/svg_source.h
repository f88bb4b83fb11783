// An SVG's XML, gone through before librsvg gets it. librsvg skips what it cannot draw, and reports
// success; so that is rewritten into what it can draw, or else marked, to be told of.
#pragma once

#include <libxml/tree.h>

#include "decode/codec/encoded.h"
#include "decode/format.h"

struct svg_source {
    const struct encoded *file;
    struct sink *sink;
    const struct codec *(*find_codec)(enum format format); // for the pictures in it
    GHashTable *told; // names for all that has been told or checked already
    uint64_t reserved_bytes, largest_picture_bytes;
};

// For a picture that librsvg will hold, with so many pixels and from a file so large.
bool svg_source_reserve(struct svg_source *source, uint64_t pixels, uint64_t file_bytes,
                        GError **error);

// Each different one is told once.
void svg_source_note(struct svg_source *source, enum decoder_message_type type, const char *format,
                     ...) G_GNUC_PRINTF(3, 4);

// The name may have a * in it.
bool svg_is_named(const xmlNode *node, const char *name);
// The caller frees both with g_free. An attribute that is not there is null.
char *svg_attribute(const xmlNode *element, const char *name);
char *svg_text(const xmlNode *node);
bool svg_has_words(const xmlNode *node);
void svg_set_attribute(xmlNode *element, const char *name, const char *value);
// In either of its spellings.
char *svg_href(const xmlNode *element);
void svg_set_href(xmlNode *element, const char *value);
// The fallback may be null.
void svg_copy_attribute(xmlNode *to, const xmlNode *from, const char *name, const char *fallback);
// An element of the same document and namespace, which has no parent yet.
xmlNode *svg_create_beside(const xmlNode *element, const char *name);
xmlNode *svg_add_child(xmlNode *parent, const char *name);
