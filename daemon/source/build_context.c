#include "source/build_context.h"

bool build_reject(const struct build_context *context, const struct section *section,
                  const char *key, const char *path, GError **error)
{
    report_error(context->report, section_place(section, key), "%s%s%s", path ? path : "",
                 path ? ": " : "", (*error)->message);
    g_clear_error(error);
    return false;
}
