#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include <jerror.h>
#include <jpeglib.h>
#include <lcms2.h>
#include <libexif/exif-data.h>

#include "base/memory.h"
#include "decode/encoded.h"
#include "decode/orientation.h"

#define EXIF_MARKER (JPEG_APP0 + 1)
#define ICC_MARKER (JPEG_APP0 + 2)

struct jpeg_reader {
    struct jpeg_decompress_struct jpeg; // first, so that libjpeg's callbacks can find the rest
    struct jpeg_error_mgr errors;
    jmp_buf failed;
    struct image *image;
    uint64_t reserved_bytes;
    GError **error;
};

static void on_error(j_common_ptr jpeg)
{
    struct jpeg_reader *reader = (struct jpeg_reader *)jpeg;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    encoded_reject(reader->error, "JPEG", message);
    longjmp(reader->failed, 1);
}

// libjpeg only warns of missing data, and fills in grey. Cameras cause the other warnings.
static void on_message(j_common_ptr jpeg, int level)
{
    int code = jpeg->err->msg_code;
    if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER ||
                      code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC))
        on_error(jpeg);
}

static int read_orientation(const struct jpeg_decompress_struct *jpeg)
{
    int orientation = 0;
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker && !orientation;
         marker = marker->next) {
        if (marker->marker != EXIF_MARKER)
            continue;
        ExifData *exif = exif_data_new_from_data(marker->data, marker->data_length);
        const ExifEntry *entry =
            exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : NULL;
        if (entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2)
            orientation = exif_get_short(entry->data, exif_data_get_byte_order(exif));
        exif_data_unref(exif);
    }
    return orientation;
}

// Converts in place through the file's colour profile, if it has one that suits its pixels.
static bool convert_by_profile(struct jpeg_decompress_struct *jpeg, struct image *image)
{
    JOCTET *data = NULL;
    unsigned size = 0;
    if (!jpeg_read_icc_profile(jpeg, &data, &size))
        return false;
    cmsHPROFILE profile = cmsOpenProfileFromMem(data, size), srgb = cmsCreate_sRGBProfile();
    free(data);
    cmsUInt32Number layout = TYPE_BGRA_8;
    if (jpeg->out_color_space == JCS_CMYK)
        layout = jpeg->saw_Adobe_marker ? TYPE_CMYK_8_REV : TYPE_CMYK_8;
    else if (jpeg->jpeg_color_space == JCS_GRAYSCALE)
        layout = TYPE_GRAY_8 | EXTRA_SH(3);
    cmsHTRANSFORM transform =
        profile && srgb ? cmsCreateTransform(profile, layout, srgb, TYPE_BGRA_8, INTENT_PERCEPTUAL,
                                             cmsFLAGS_BLACKPOINTCOMPENSATION)
                        : NULL;
    cmsCloseProfile(profile);
    cmsCloseProfile(srgb);
    if (!transform)
        return false;
    size_t count = image_pixel_count(image);
    cmsDoTransform(transform, image->pixels, image->pixels, (cmsUInt32Number)count);
    cmsDeleteTransform(transform);
    for (size_t i = 0; i < count; i++)
        image->pixels[i] |= COLOR_BLACK;
    return true;
}

// With no profile, each ink takes away its own light. Adobe's files store what is left.
static void convert_inks(struct image *image, bool inverted)
{
    for (size_t i = 0, count = image_pixel_count(image); i < count; i++) {
        uint32_t left = inverted ? image->pixels[i] : ~image->pixels[i], light[3];
        for (int ink = 0; ink < 3; ink++)
            light[ink] = (color_channel(left, ink) * color_channel(left, 3) + 127) / 255;
        image->pixels[i] = color_of(255, light[0], light[1], light[2]);
    }
}

// libjpeg halves a picture up to three times for less than it costs to decode it whole.
static void choose_reduction(struct jpeg_decompress_struct *jpeg, const struct encoded *file,
                             const int upright_size[AXES])
{
    int wanted[AXES];
    encoded_wanted_size(file, upright_size, wanted);
    int divisor = 8;
    while (divisor > 1 &&
           (upright_size[X] / divisor < wanted[X] || upright_size[Y] / divisor < wanted[Y]))
        divisor /= 2;
    jpeg->scale_denom = (unsigned)divisor;
    jpeg_calc_output_dimensions(jpeg);
}

// A progressive file is held whole, at two bytes a sample, whatever the reduction.
static bool reserve_coefficients(struct jpeg_reader *reader)
{
    uint64_t bytes = 0;
    for (int i = 0; jpeg_has_multiple_scans(&reader->jpeg) && i < reader->jpeg.num_components; i++)
        bytes += sizeof(JBLOCK) * (uint64_t)reader->jpeg.comp_info[i].width_in_blocks *
                 reader->jpeg.comp_info[i].height_in_blocks;
    if (!memory_reserve(bytes, reader->error))
        return false;
    reader->reserved_bytes = bytes;
    return true;
}

static bool read_jpeg(struct jpeg_reader *reader, const struct encoded *file)
{
    struct jpeg_decompress_struct *jpeg = &reader->jpeg;
    if (setjmp(reader->failed))
        return false;
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, file->data, file->size);
    jpeg_save_markers(jpeg, EXIF_MARKER, UINT16_MAX);
    jpeg_save_markers(jpeg, ICC_MARKER, UINT16_MAX);
    jpeg_read_header(jpeg, TRUE);
    if (!image_check_size(jpeg->image_width, jpeg->image_height, reader->error))
        return false;

    int orientation = read_orientation(jpeg), upright_size[AXES];
    bool sideways = orientation_is_sideways(orientation);
    upright_size[sideways ? Y : X] = (int)jpeg->image_width;
    upright_size[sideways ? X : Y] = (int)jpeg->image_height;
    if (jpeg->out_color_space != JCS_CMYK)
        jpeg->out_color_space = JCS_EXT_BGRA;
    choose_reduction(jpeg, file, upright_size);
    reader->image = image_create(jpeg->output_width, jpeg->output_height, 1, false, reader->error);
    if (!reader->image || !reserve_coefficients(reader))
        return false;

    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < jpeg->output_height) {
        size_t at = (size_t)jpeg->output_scanline * jpeg->output_width;
        jpeg_read_scanlines(jpeg, &(JSAMPROW){(JSAMPROW)(reader->image->pixels + at)}, 1);
    }
    if (!convert_by_profile(jpeg, reader->image) && jpeg->out_color_space == JCS_CMYK)
        convert_inks(reader->image, jpeg->saw_Adobe_marker);
    jpeg_finish_decompress(jpeg);
    reader->image->natural_size[X] = upright_size[X];
    reader->image->natural_size[Y] = upright_size[Y];
    return orientation_apply(reader->image, orientation, reader->error);
}

struct image *decode_jpeg(const struct encoded *file, GError **error)
{
    struct jpeg_reader reader = {.error = error};
    reader.jpeg.err = jpeg_std_error(&reader.errors);
    reader.errors.error_exit = on_error;
    reader.errors.emit_message = on_message;
    if (!read_jpeg(&reader, file))
        g_clear_pointer(&reader.image, image_destroy);
    jpeg_destroy_decompress(&reader.jpeg);
    memory_release(reader.reserved_bytes);
    return reader.image;
}
