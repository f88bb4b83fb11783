#include "decode/codec/encoded.h"

#include "base/orientation.h"

bool encoded_reject(GError **error, const char *format, const char *reason)
{
    return fail(error, "is a damaged or half-copied %s file (%s)", format, reason);
}

bool encoded_header(struct picture_header *header, int64_t width, int64_t height, GError **error)
{
    if (!image_check_size(width, height, error))
        return false;
    *header = (struct picture_header){
        .size = {(int)width, (int)height},
        .natural_size = {(double)width, (double)height},
        .frame_count = 1,
    };
    return true;
}

void encoded_orient(struct picture_header *header, int orientation)
{
    const double width = header->natural_size[X];
    header->orientation = orientation;
    if (!orientation_is_sideways(orientation))
        return;
    header->natural_size[X] = header->natural_size[Y];
    header->natural_size[Y] = width;
}

void encoded_add_system_folders(GPtrArray *folders)
{
    static const char *const system[] = {"/usr", "/lib", "/etc"};
    for (size_t i = 0; i < G_N_ELEMENTS(system); i++)
        g_ptr_array_add(folders, g_strdup(system[i]));
}
