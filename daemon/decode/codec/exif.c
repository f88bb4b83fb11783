#include "decode/codec/exif.h"

#include <glib.h>
#include <libexif/exif-data.h>
#include <string.h>

// As in a JPEG, which is what libexif expects.
static const char prefix[6] = "Exif";

int exif_orientation(const uint8_t *data, size_t size)
{
    g_autoptr(GByteArray) block = g_byte_array_new();
    if (size < sizeof prefix || memcmp(data, prefix, sizeof prefix) != 0)
        g_byte_array_append(block, (const guint8 *)prefix, sizeof prefix);
    g_byte_array_append(block, data, (guint)MIN(size, UINT16_MAX));
    ExifData *exif = exif_data_new_from_data(block->data, block->len);
    const ExifEntry *entry =
        exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
    int orientation = 0;
    if (entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2)
        orientation = exif_get_short(entry->data, exif_data_get_byte_order(exif));
    exif_data_unref(exif);
    return orientation;
}
