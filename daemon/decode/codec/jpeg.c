#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include <jerror.h>
#include <jpeglib.h>

#include "base/memory.h"
#include "decode/codec/exif.h"
#include "decode/codec/profile.h"

#define EXIF_MARKER (JPEG_APP0 + 1)
#define ICC_MARKER (JPEG_APP0 + 2)
// libjpeg reads up to half as far ahead of what it has decoded.
#define SUSPECT_ZEROS 16

struct jpeg_reader {
    struct jpeg_decompress_struct jpeg; // first, so that libjpeg's callbacks can find the rest
    struct jpeg_error_mgr errors;
    jmp_buf failed;
    struct sink *sink;
    uint64_t reserved_bytes;
    bool has_run_out; // of bytes, and libjpeg has made up an end marker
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

// libjpeg only warns of missing data, and fills in grey. Cameras cause the other warnings. That the
// file ends is no harm by itself, but arithmetic coding does not tell whether it needed more.
static void on_message(j_common_ptr jpeg, int level)
{
    struct jpeg_reader *reader = (struct jpeg_reader *)jpeg;
    int code = level < 0 ? jpeg->err->msg_code : JMSG_NOMESSAGE;
    reader->has_run_out |= code == JWRN_JPEG_EOF;
    if (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC ||
        (code == JWRN_JPEG_EOF && reader->jpeg.arith_code))
        on_error(jpeg);
}

static int read_orientation(const struct jpeg_decompress_struct *jpeg)
{
    int orientation = 0;
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker && !orientation;
         marker = marker->next)
        if (marker->marker == EXIF_MARKER)
            orientation = exif_orientation(marker->data, marker->data_length);
    return orientation;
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
static void choose_reduction(struct jpeg_decompress_struct *jpeg, struct sink *sink,
                             const double upright_size[AXES])
{
    int wanted[AXES];
    sink->choose_size(sink, upright_size, wanted);
    int divisor = 8;
    while (divisor > 1 && ((int)upright_size[X] / divisor < wanted[X] ||
                           (int)upright_size[Y] / divisor < wanted[Y]))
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

static void convert_colors(struct jpeg_reader *reader, struct image *canvas)
{
    struct jpeg_decompress_struct *jpeg = &reader->jpeg;
    enum profile_input input = PROFILE_COLORS;
    if (jpeg->out_color_space == JCS_CMYK)
        input = jpeg->saw_Adobe_marker ? PROFILE_INKS_INVERTED : PROFILE_INKS;
    JOCTET *data = nullptr;
    unsigned size = 0;
    jpeg_read_icc_profile(jpeg, &data, &size);
    struct profile *profile = profile_create(data, size, input, reader->sink);
    free(data);
    profile_apply(profile, canvas->pixels, image_pixel_count(canvas));
    if (!profile && input != PROFILE_COLORS)
        convert_inks(canvas, input == PROFILE_INKS_INVERTED);
    profile_destroy(profile);
}

static bool has_all_scans(const struct jpeg_decompress_struct *jpeg)
{
    for (int i = 0; i < jpeg->num_components; i++) {
        if (!jpeg->comp_info[i].quant_table)
            return false;
        for (int k = 0; jpeg->progressive_mode && k < DCTSIZE2; k++)
            if (jpeg->coef_bits[i][k] != 0)
                return false;
    }
    return true;
}

// Stops after the last scan, so that whatever follows it does not matter.
static bool read_scans(struct jpeg_reader *reader)
{
    struct jpeg_decompress_struct *jpeg = &reader->jpeg;
    int event;
    do
        event = jpeg_consume_input(jpeg);
    while (event != JPEG_REACHED_EOI && !(event == JPEG_SCAN_COMPLETED && has_all_scans(jpeg)));
    if (event == JPEG_REACHED_EOI && reader->has_run_out)
        return false;
    jpeg_start_output(jpeg, jpeg->input_scan_number);
    return true;
}

// A copy that is under way may have its full length already, with zeros, which decode as pixels.
static bool was_filled_with_zeros(const struct jpeg_reader *reader, const struct encoded *file)
{
    size_t end = file->size;
    while (end > 0 && file->data[end - 1] == 0)
        end--;
    size_t used = reader->has_run_out ? file->size : file->size - reader->jpeg.src->bytes_in_buffer;
    return used > end + SUSPECT_ZEROS;
}

static struct image *begin_canvas(struct jpeg_reader *reader)
{
    struct jpeg_decompress_struct *jpeg = &reader->jpeg;
    struct picture_header stated = {.natural_size = {jpeg->image_width, jpeg->image_height}},
                          header;
    encoded_orient(&stated, read_orientation(jpeg));
    if (jpeg->out_color_space != JCS_CMYK)
        jpeg->out_color_space = JCS_EXT_BGRA;
    choose_reduction(jpeg, reader->sink, stated.natural_size);
    if (!encoded_header(&header, jpeg->output_width, jpeg->output_height, reader->error))
        return nullptr;
    memcpy(header.natural_size, stated.natural_size, sizeof header.natural_size);
    header.orientation = stated.orientation;
    header.is_photo = true;
    return reader->sink->begin(reader->sink, &header, reader->error);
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
    struct image *canvas = begin_canvas(reader);
    if (!canvas || !reserve_coefficients(reader))
        return false;

    jpeg->buffered_image = jpeg_has_multiple_scans(jpeg);
    jpeg_start_decompress(jpeg);
    if (jpeg->buffered_image && !read_scans(reader))
        return encoded_reject(reader->error, "JPEG", "it ends early");
    while (jpeg->output_scanline < jpeg->output_height) {
        size_t at = (size_t)jpeg->output_scanline * jpeg->output_width;
        jpeg_read_scanlines(jpeg, &(JSAMPROW){(JSAMPROW)(canvas->pixels + at)}, 1);
    }
    if (was_filled_with_zeros(reader, file))
        return encoded_reject(reader->error, "JPEG", "it ends in zeros");
    convert_colors(reader, canvas);
    reader->sink->add_frame(reader->sink, 0);
    return true;
}

static bool decode(const struct encoded *file, struct sink *sink, GError **error)
{
    struct jpeg_reader reader = {.sink = sink, .error = error};
    reader.jpeg.err = jpeg_std_error(&reader.errors);
    reader.errors.error_exit = on_error;
    reader.errors.emit_message = on_message;
    bool decoded = read_jpeg(&reader, file);
    jpeg_destroy_decompress(&reader.jpeg);
    memory_release(reader.reserved_bytes);
    return decoded;
}

const struct codec jpeg_codec = {.decode = decode};
