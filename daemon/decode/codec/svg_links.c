#include "decode/codec/svg_links.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "decode/codec/svg_markers.h"

static GBytes *read_data_uri(const char *uri, GError **error)
{
    const char *comma = strchr(uri, ',');
    g_autoptr(GBytes) data =
        comma ? g_uri_unescape_bytes(comma + 1, -1, nullptr, nullptr) : nullptr;
    // A percent sign that escapes nothing stands for itself.
    if (comma && !data)
        data = g_bytes_new(comma + 1, strlen(comma + 1));
    if (!data) {
        error_set(error, "has no data");
        return nullptr;
    }
    if (!g_strstr_len(uri, comma - uri, ";base64"))
        return g_steal_pointer(&data);
    gsize size;
    const char *unescaped = g_bytes_get_data(data, &size);
    char *text = g_strndup(size > 0 ? unescaped : "", size);
    size = 0;
    if (strlen(text) > 1)
        g_base64_decode_inplace(text, &size);
    return g_bytes_new_take(text, size);
}

// Null if it is no file of this machine.
static char *path_of(const char *folder, const char *address)
{
    g_autofree char *plain = g_strdelimit(g_strndup(address, strcspn(address, "#")), "\\", '/');
    const char *scheme = g_uri_peek_scheme(plain);
    if (scheme)
        return g_str_equal(scheme, "file") ? g_filename_from_uri(plain, nullptr, nullptr) : nullptr;
    g_autofree char *unescaped = g_uri_unescape_string(plain, nullptr);
    return g_canonicalize_filename(unescaped ? unescaped : plain, folder);
}

// The rest of the path, if it lies in or below the folder; or null.
static const char *find_below(const char *folder, const char *path)
{
    size_t length = g_str_equal(folder, "/") ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : nullptr;
}

GBytes *svg_link_read(struct svg_source *source, const char *address, char **path, GError **error)
{
    if (g_strcmp0(g_uri_peek_scheme(address), "data") == 0)
        return read_data_uri(address, error);
    g_autofree char *folder = g_path_get_dirname(source->file->path);
    g_autofree char *given = path_of(folder, address);
    g_autofree char *real = given ? realpath(given, nullptr) : nullptr;
    g_autofree char *real_folder = realpath(folder, nullptr);
    const char *as_given = given ? find_below(folder, given) : nullptr;
    const char *as_real = real && real_folder ? find_below(real_folder, real) : nullptr;

    GBytes *contents = nullptr;
    if (real ? as_real : as_given)
        contents = file_read(given, FILE_MAX_BYTES, error);
    else
        error_set(error, "is not in or below the SVG's folder");
    *path = g_strdup(as_given ? as_given : as_real);
    g_autofree char *token = *path ? g_strconcat("link ", *path, nullptr) : nullptr;
    if (token && g_hash_table_add(source->told, g_steal_pointer(&token)))
        source->sink->link(source->sink, *path, contents);
    return contents;
}

static bool can_be_read(struct svg_source *source, const char *address, GError **error)
{
    if (!*address || *address == '#' || g_str_has_prefix(address, "data:"))
        return true;
    g_autofree char *path = nullptr;
    g_autoptr(GBytes) contents = svg_link_read(source, address, &path, error);
    return contents != nullptr;
}

void svg_link_check_use(struct svg_source *source, xmlNode *element)
{
    g_autofree char *address = svg_href(element);
    g_autoptr(GError) error = nullptr;
    if (address && !can_be_read(source, g_strstrip(address), &error))
        svg_mark_loss(element, "draws \"%s\": %s; export the picture with everything embedded",
                      address, error->message);
}

void svg_link_check_file(struct svg_source *source, const char *address)
{
    g_autoptr(GError) error = nullptr;
    if (!can_be_read(source, address, &error))
        svg_source_note(source, DECODER_WARNING, "is drawn without \"%s\": %s", address,
                        error->message);
}

void svg_link_check_style(struct svg_source *source, const char *style)
{
    if (!strstr(style, "url(") && !strstr(style, "@import"))
        return;
    static GRegex *addresses;
    if (!addresses)
        addresses = g_regex_new("(?:url\\(\\s*['\"]?|@import\\s*['\"])([^'\")]+)", 0, 0, nullptr);
    g_autoptr(GMatchInfo) match = nullptr;
    for (g_regex_match(addresses, style, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, nullptr)) {
        g_autofree char *address = g_match_info_fetch(match, 1);
        svg_link_check_file(source, g_strstrip(address));
    }
}
