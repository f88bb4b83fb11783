// An SVG file's bytes, compressed or not, as a tree.
#pragma once

#include <libxml/tree.h>

#include "decode/codec/encoded.h"

// The caller frees it with xmlFreeDoc.
xmlDoc *svg_xml_parse(const struct encoded *file, GError **error);
