#include "decode/encoded.h"

#include <string.h>

void encoded_reject(GError **error, const char *format, const char *reason)
{
    error_set(error, "is a damaged or half-copied %s file (%s)", format, reason);
}

void encoded_wanted_size(const struct encoded *file, const int natural_size[AXES], int size[AXES])
{
    memcpy(size, natural_size, AXES * sizeof *size);
    if (file->hint)
        file->hint->choose(file->hint->data, natural_size, size);
}
