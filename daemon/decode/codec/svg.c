#include <librsvg/rsvg.h>

#include "base/cairo_image.h"
#include "base/memory.h"
#include "decode/codec/svg_fonts.h"
#include "decode/codec/svg_log.h"
#include "decode/codec/svg_rewrite.h"

#define CSS_PIXELS_PER_INCH 96
// A size is rounded to whole pixels unless that changes the picture's shape by more than this.
#define TOLERATED_DISTORTION 0.002
// Of SVGs within SVGs, one of which may be the outermost again.
#define MAX_DEPTH 4

// What a browser gives a picture that states no size.
static const RsvgRectangle default_viewport = {.width = 300, .height = 150};

// Returns false if it has no size, and fills whatever box it is given.
static bool find_size(RsvgHandle *svg, double size[AXES])
{
    if (rsvg_handle_get_intrinsic_size_in_pixels(svg, &size[X], &size[Y]))
        return true;
    gboolean has_view_box;
    RsvgRectangle box, in_larger;
    rsvg_handle_get_intrinsic_dimensions(svg, nullptr, nullptr, nullptr, nullptr, &has_view_box,
                                         &box);
    if (has_view_box) {
        size[X] = box.width;
        size[Y] = box.height;
        return true;
    }
    // Then it is as large as its drawing, if that does not depend on the box.
    const RsvgRectangle larger = {.width = 3000, .height = 3000};
    bool is_fixed =
        rsvg_handle_get_geometry_for_layer(svg, nullptr, &default_viewport, &box, nullptr,
                                           nullptr) &&
        rsvg_handle_get_geometry_for_layer(svg, nullptr, &larger, &in_larger, nullptr, nullptr) &&
        fabs(box.x + box.width - in_larger.x - in_larger.width) < 1 &&
        fabs(box.y + box.height - in_larger.y - in_larger.height) < 1 && box.x + box.width >= 1 &&
        box.y + box.height >= 1;
    size[X] = is_fixed ? ceil(box.x + box.width) : default_viewport.width;
    size[Y] = is_fixed ? ceil(box.y + box.height) : default_viewport.height;
    return is_fixed;
}

static void choose_natural_size(const double exact[AXES], double natural[AXES])
{
    for (int axis = X; axis < AXES; axis++)
        natural[axis] = image_whole_pixels(exact[axis]);
    double distortion = natural[X] / exact[X] * exact[Y] / natural[Y];
    for (int axis = X; axis < AXES && fabs(distortion - 1) > TOLERATED_DISTORTION; axis++)
        natural[axis] = MIN(exact[axis], INT_MAX);
}

static bool draw(RsvgHandle *svg, struct sink *sink, GError **error)
{
    rsvg_handle_set_dpi(svg, CSS_PIXELS_PER_INCH);
    double exact[AXES], natural[AXES];
    bool has_size = find_size(svg, exact);
    if (!(exact[X] > 0 && exact[Y] > 0))
        return fail(error, "has no pixels");
    int size[AXES];
    choose_natural_size(exact, natural);
    sink->choose_size(sink, natural, size);
    if (MAX(size[X], size[Y]) > CAIRO_IMAGE_MAX_SIDE)
        return fail(error, "would be drawn at %dx%d, past the limit of %d pixels a side for SVG",
                    size[X], size[Y], CAIRO_IMAGE_MAX_SIDE);
    struct picture_header header;
    if (!encoded_header(&header, size[X], size[Y], error))
        return false;
    memcpy(header.natural_size, natural, sizeof natural);
    struct image *canvas = sink->begin(sink, &header, error);
    if (!canvas)
        return false;

    const RsvgRectangle viewport = {
        .width = has_size ? exact[X] : size[X],
        .height = has_size ? exact[Y] : size[Y],
    };
    cairo_t *cairo = cairo_image_open(canvas);
    cairo_scale(cairo, size[X] / viewport.width, size[Y] / viewport.height);
    bool drawn = rsvg_handle_render_document(svg, cairo, &viewport, error);
    return cairo_image_close(cairo, canvas, drawn ? error : nullptr) && drawn;
}

static const struct codec *find_codec(enum format format)
{
    static const struct codec *const codecs[] = {
        [FORMAT_PNG] = &png_codec,       [FORMAT_JPEG] = &jpeg_codec, [FORMAT_SVG] = &svg_codec,
#if HAVE_GIF
        [FORMAT_GIF] = &gif_codec,
#endif
#if HAVE_WEBP
        [FORMAT_WEBP] = &webp_codec,
#endif
#if HAVE_PIXBUF
        [FORMAT_PIXBUF] = &pixbuf_codec,
#endif
    };
    return codecs[format];
}

static RsvgHandle *load(struct svg_source *source, GError **error)
{
    int size;
    xmlChar *xml = svg_rewrite(source, &size, error);
    if (!xml)
        return nullptr;
    // librsvg follows a reference only to a file in or under the folder of the base file.
    g_autoptr(GFile) base = g_file_new_for_path(source->file->path);
    g_autoptr(GInputStream) stream = g_memory_input_stream_new_from_data(xml, size, xmlFree);
    g_autoptr(GError) cause = nullptr;
    RsvgHandle *svg =
        rsvg_handle_new_from_stream_sync(stream, base, RSVG_HANDLE_FLAG_UNLIMITED, nullptr, &cause);
    if (!svg)
        encoded_reject(error, "SVG", g_strchomp(cause->message));
    return svg;
}

static bool decode(const struct encoded *file, struct sink *sink, GError **error)
{
    static int depth;
    if (depth == MAX_DEPTH)
        return fail(error, "lies within %d other SVGs, which is the limit", MAX_DEPTH);
    if (depth++ == 0)
        svg_log_start();
    g_autoptr(GHashTable) told = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    struct svg_source source = {.file = file, .sink = sink, .find_codec = find_codec, .told = told};
    g_autoptr(GObject) svg = G_OBJECT(load(&source, error));
    bool drawn = svg && draw(RSVG_HANDLE(svg), sink, error);
    memory_release(source.reserved_bytes);
    if (--depth == 0)
        svg_log_finish(sink);
    if (drawn)
        sink->add_frame(sink, 0);
    return drawn;
}

// Without parsing it. Listing the fonts takes longer than drawing most logos.
static bool may_have_text(const struct encoded *file)
{
    static const char *const signs[] = {"text",  "<image", ":image", "feImage",
                                        ".svg#", "ENTITY", "include"};
    bool found = file->data[0] == 0x1f || memchr(file->data, 0, file->size);
    for (size_t i = 0; i < G_N_ELEMENTS(signs) && !found; i++)
        found = memmem(file->data, file->size, signs[i], strlen(signs[i])) != nullptr;
    return found;
}

static void prepare(const struct encoded *file, GPtrArray *folders)
{
    // Each of librsvg's threads has a stack, which counts towards the cap on memory.
    g_setenv("RAYON_NUM_THREADS", "2", TRUE);
    g_setenv("GIO_USE_VFS", "local", TRUE);
    encoded_add_system_folders(folders);
    g_ptr_array_add(folders, g_path_get_dirname(file->path));
    if (may_have_text(file))
        svg_fonts_prepare(folders);
    svg_log_prepare();
}

const struct codec svg_codec = {.prepare = prepare, .decode = decode};
