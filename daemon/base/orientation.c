#include "base/orientation.h"

bool orientation_is_sideways(int orientation)
{
    return orientation >= 5 && orientation <= 8;
}

bool orientation_apply(struct image *image, int orientation, GError **error)
{
    static const bool backwards[9][AXES] = {
        [2] = {true, false}, [3] = {true, true}, [4] = {false, true},
        [6] = {false, true}, [7] = {true, true}, [8] = {true, false},
    };
    if (orientation < 2 || orientation > 8)
        return true;
    IMAGE_SCOPED struct image *upright = image_create_like(image, 1, image->indices, error);
    if (!upright)
        return false;

    const int stored_size[AXES] = {image->size[X], image->size[Y]};
    ptrdiff_t steps[AXES], first = 0;
    for (int stored = X; stored < AXES; stored++) {
        int axis = orientation_is_sideways(orientation) ? !stored : stored;
        ptrdiff_t step = stored == X ? 1 : stored_size[X];
        upright->size[axis] = stored_size[stored];
        steps[axis] = backwards[orientation][stored] ? -step : step;
        first += backwards[orientation][stored] ? step * (stored_size[stored] - 1) : 0;
    }
    size_t next = 0;
    for (int y = 0; y < upright->size[Y]; y++)
        for (int x = 0; x < upright->size[X]; x++, next++) {
            ptrdiff_t stored = first + x * steps[X] + y * steps[Y];
            upright->pixels[next] = image->pixels[stored];
            if (image->indices)
                upright->indices[next] = image->indices[stored];
        }
    const struct image stored = *image;
    *image = *upright;
    *upright = stored;
    return true;
}
