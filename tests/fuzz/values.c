// KEY=VALUE: the value is taken, or refused in a message that quotes it.
#include <string.h>

#include "config/keys.h"
#include "target.h"

static void parse(const struct section_type *type, const struct key *key, const char *text)
{
    g_autofree char *section = g_malloc0(type->size);
    g_autofree char *problem = value_parse(key->type, text, section + key->offset);
    g_assert_true(!problem || (*problem == '"' && g_utf8_validate(problem, -1, nullptr)));
    if (key->type->finish)
        key->type->finish(section + key->offset);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0 || !g_utf8_validate_len((const char *)data, size, nullptr))
        return 0;
    g_autofree char *line = g_strndup((const char *)data, size);
    g_auto(GStrv) parts = g_strsplit(line, "=", 2);
    for (const struct section_type *type = section_types; parts[1] && type->name; type++) {
        const struct key *key = section_type_key(type, parts[0]);
        if (key && key->type->noun)
            parse(type, key, parts[1]);
    }
    return 0;
}
