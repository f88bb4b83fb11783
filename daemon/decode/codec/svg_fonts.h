// Warns of the fonts and characters of an SVG that this machine lacks.
#pragma once

#include "decode/codec/svg_source.h"

// Before the sandbox closes: loads the list of fonts, and adds their folders.
void svg_fonts_prepare(GPtrArray *folders);

// For a node of text within a <text>.
void svg_fonts_check_text(struct svg_source *source, const xmlNode *node);
// For a style sheet, in a file that has text.
void svg_fonts_check_sheet(struct svg_source *source, const char *sheet);
