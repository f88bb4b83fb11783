#include "decode/codec/svg_pictures.h"

#include <gdk-pixbuf/gdk-pixbuf.h>

#include "base/memory.h"
#include "base/orientation.h"
#include "decode/codec/svg_links.h"
#include "decode/codec/svg_markers.h"

// How large an SVG within an SVG is shown is not known yet.
#define INNER_SVG_SIDE 2048

// Keeps the first frame.
struct picture_sink {
    struct sink sink;
    struct svg_source *source;
    const char *name, *path; // for messages; and from the SVG's folder, or null
    enum { SIZE_SMALLEST, SIZE_NATURAL, SIZE_LARGE } wanted;
    struct picture_header header;
    struct image *canvas, *picture;
};

static void choose_size(struct sink *sink, const double natural_size[AXES], int size[AXES])
{
    const struct picture_sink *self = (struct picture_sink *)sink;
    double scale = self->wanted == SIZE_SMALLEST ? 0 : 1;
    if (self->wanted == SIZE_LARGE)
        scale = INNER_SVG_SIDE / MAX(natural_size[X], natural_size[Y]);
    for (int axis = X; axis < AXES; axis++)
        size[axis] = image_whole_pixels(natural_size[axis] * scale);
}

static struct image *begin(struct sink *sink, const struct picture_header *header, GError **error)
{
    struct picture_sink *self = (struct picture_sink *)sink;
    const struct image model = picture_describe_image(header);
    self->header = *header;
    self->canvas = image_create_like(&model, 1, header->palette_size > 0, error);
    return self->canvas;
}

static void add_frame(struct sink *sink, [[maybe_unused]] int delay_ms)
{
    struct picture_sink *self = (struct picture_sink *)sink;
    if (self->picture)
        return;
    if (self->header.has_only_indices)
        image_look_up(self->canvas);
    if (self->header.frame_count == 1) {
        self->picture = g_steal_pointer(&self->canvas);
        return;
    }
    self->picture = image_create_like(self->canvas, 1, false, nullptr);
    if (self->picture)
        image_put_frame(self->picture, 0, self->canvas);
    sink->note(sink, DECODER_WARNING, "is an animation, of which one frame shows");
}

static void note(struct sink *sink, enum decoder_message_type type, const char *text)
{
    const struct picture_sink *self = (struct picture_sink *)sink;
    svg_source_note(self->source, type, "draws %s: %s", self->name, text);
}

static void add_link(struct sink *sink, const char *path, GBytes *contents)
{
    const struct picture_sink *self = (struct picture_sink *)sink;
    g_autofree char *folder = g_path_get_dirname(self->path ? self->path : "");
    g_autofree char *from_outer = g_build_filename(folder, path, nullptr);
    self->source->sink->link(self->source->sink, from_outer, contents);
}

static void drop_pixels(struct picture_sink *self)
{
    g_clear_pointer(&self->canvas, image_destroy);
    g_clear_pointer(&self->picture, image_destroy);
}

static bool decode(struct picture_sink *self, enum format format, GBytes *contents, GError **error)
{
    const char *outer = self->source->file->path;
    g_autofree char *folder = g_path_get_dirname(outer);
    g_autofree char *path =
        self->path ? g_build_filename(folder, self->path, nullptr) : g_strdup(outer);
    struct encoded file = {.path = path};
    file.data = g_bytes_get_data(contents, &file.size);
    drop_pixels(self);
    return self->source->find_codec(format)->decode(&file, &self->sink, error) &&
           (self->picture || fail(error, "out of memory"));
}

// Uses the picture up.
static GBytes *encode(struct picture_sink *self, bool as_jpeg, GError **error)
{
    struct image *picture = self->picture;
    if (!orientation_apply(picture, self->header.orientation, error))
        return nullptr;
    for (size_t i = 0, count = image_pixel_count(picture); i < count; i++) {
        uint32_t pixel = picture->pixels[i];
        picture->pixels[i] = color_of(color_alpha(pixel), color_channel(pixel, 0),
                                      color_channel(pixel, 1), color_channel(pixel, 2));
    }
    g_autoptr(GdkPixbuf) pixbuf = gdk_pixbuf_new_from_data(
        (const guchar *)picture->pixels, GDK_COLORSPACE_RGB, TRUE, 8, picture->size[X],
        picture->size[Y], picture->size[X] * 4, nullptr, nullptr);
    gchar *data;
    gsize size;
    bool saved = as_jpeg ? gdk_pixbuf_save_to_buffer(pixbuf, &data, &size, "jpeg", error, "quality",
                                                     "97", nullptr)
                         : gdk_pixbuf_save_to_buffer(pixbuf, &data, &size, "png", error,
                                                     "compression", "1", nullptr);
    return saved ? g_bytes_new_take(data, size) : nullptr;
}

// Whether librsvg, which reads with gdk-pixbuf, would show the file just as the codec has.
static bool is_plain(const struct picture_sink *self, enum format format, GBytes *contents)
{
    if ((format != FORMAT_JPEG && format != FORMAT_PNG) || self->header.orientation > 1 ||
        self->sink.colors_were_converted)
        return false;
    uint64_t bytes = image_frame_pixels(self->picture) * sizeof(uint32_t);
    if (!memory_reserve(bytes, nullptr))
        return false;
    g_autoptr(GInputStream) stream = g_memory_input_stream_new_from_bytes(contents);
    g_autoptr(GdkPixbuf) trial = gdk_pixbuf_new_from_stream_at_scale(
        stream, self->header.size[X], self->header.size[Y], FALSE, nullptr, nullptr);
    memory_release(bytes);
    return trial != nullptr;
}

static char *create_data_uri(struct picture_sink *self, GBytes *contents, bool has_box,
                             GError **error)
{
    enum format format;
    if (!format_recognise(contents, &format, error))
        return nullptr;
    // A JPEG is quick to check at an eighth of its size, and most need nothing more.
    self->wanted = format == FORMAT_JPEG ? SIZE_SMALLEST : has_box ? SIZE_LARGE : SIZE_NATURAL;
    if (!decode(self, format, contents, error))
        return nullptr;
    g_autoptr(GBytes) readable = is_plain(self, format, contents) ? g_bytes_ref(contents) : nullptr;
    self->wanted = SIZE_NATURAL;
    if (!readable && (format != FORMAT_JPEG || decode(self, format, contents, error)))
        readable = encode(self, format == FORMAT_JPEG, error);
    if (!readable)
        return nullptr;

    const struct picture_header *header = &self->header;
    double pixels = format == FORMAT_JPEG ? header->natural_size[X] * header->natural_size[Y]
                                          : (double)header->size[X] * header->size[Y];
    size_t size;
    const guchar *data = g_bytes_get_data(readable, &size);
    drop_pixels(self);
    // librsvg decodes the same bytes only once.
    bool is_new = g_hash_table_add(self->source->told,
                                   g_compute_checksum_for_bytes(G_CHECKSUM_MD5, readable));
    if (!svg_source_reserve(self->source, is_new ? (uint64_t)pixels : 0, size, error))
        return nullptr;
    g_autofree char *text = g_base64_encode(data, size);
    return g_strconcat("data:image/", format == FORMAT_JPEG ? "jpeg" : "png", ";base64,", text,
                       nullptr);
}

// An element for an <feImage> to draw instead of its picture, if its filter is used.
static xmlNode *add_stand_in(xmlNode *primitive)
{
    static unsigned count;
    g_autofree char *address = g_strdup_printf("#parallaxd-stand-in-%u", ++count);
    xmlNode *stand_in = xmlNewDocNode(primitive->doc, primitive->ns, BAD_CAST "image", nullptr);
    svg_set_attribute(stand_in, "id", address + 1);
    svg_set_href(primitive, address);
    return xmlAddNextSibling(primitive, stand_in);
}

void svg_picture_embed(struct svg_source *source, xmlNode *element)
{
    g_autofree char *address = svg_href(element);
    if (!address || !*g_strstrip(address) || *address == '#')
        return;
    g_autofree char *name = g_str_has_prefix(address, "data:")
                                ? g_strdup("an embedded picture")
                                : g_strdup_printf("\"%.500s\"", address);
    g_autofree char *path = nullptr;
    g_autoptr(GError) error = nullptr;
    g_autoptr(GBytes) contents = svg_link_read(source, address, &path, &error);
    // An empty data URI is a placeholder, whereas an empty file has yet to be copied.
    if (contents && !path && g_bytes_get_size(contents) == 0) {
        svg_set_href(element, nullptr);
        return;
    }
    struct picture_sink sink = {
        .sink =
            {
                .choose_size = choose_size,
                .begin = begin,
                .add_frame = add_frame,
                .note = note,
                .link = add_link,
            },
        .source = source,
        .name = name,
        .path = path,
    };
    bool has_box = xmlHasProp(element, BAD_CAST "width") && xmlHasProp(element, BAD_CAST "height");
    g_autofree char *uri = contents ? create_data_uri(&sink, contents, has_box, &error) : nullptr;
    drop_pixels(&sink);
    if (uri) {
        svg_set_href(element, uri);
        return;
    }
    g_autofree char *loss =
        g_strdup_printf("draws %s: %s%s", name, error->message,
                        contents ? "" : "; export it with its pictures embedded");
    svg_mark_loss(svg_is_named(element, "feImage") ? add_stand_in(element) : element, "%s", loss);
}
