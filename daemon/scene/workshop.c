#include "scene/workshop.h"

bool workshop_reject(const struct workshop *workshop, const struct section *section,
                     const char *key, const char *path, GError **error)
{
    report_error(workshop->report, section_place(section, key), "%s%s%s", path ? path : "",
                 path ? ": " : "", (*error)->message);
    g_clear_error(error);
    return false;
}
