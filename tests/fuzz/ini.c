// An INI file: every problem has a line of its own that says where it is, and none goes untold.
#include <string.h>

#include "config/keys.h"
#include "target.h"

#define PATH "signs/sign.ini"

static void check_messages(struct report *report, size_t most_lines)
{
    g_autofree char *text = report_text(report);
    g_assert_true(text || report_error_count(report) == 0);
    g_auto(GStrv) messages = g_strsplit(text ? text : "", "\n", -1);
    for (char **message = messages; *message; message++) {
        g_assert_true(g_utf8_validate(*message, -1, nullptr));
        if (!message[1] && g_str_has_suffix(*message, " more problems"))
            break;
        g_assert_true(g_str_has_prefix(*message, PATH ":"));
        guint64 line = g_ascii_strtoull(*message + strlen(PATH ":"), nullptr, 10);
        g_assert_true(line >= 1 && line <= most_lines);
    }
}

static void check_accepted(const struct config *config)
{
    g_assert_true(config && config->displays->len && config->scenes->len && config->layers->len);
    for (const struct section_type *type = section_types; type->name; type++) {
        const GPtrArray *sections = G_STRUCT_MEMBER(GPtrArray *, config, type->list_offset);
        g_assert_cmpint((int)sections->len, <=, type->most);
        for (guint i = 0; i < sections->len; i++)
            g_assert_false(((const struct section *)sections->pdata[i])->broken);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    REPORT_SCOPED struct report *report = report_create();
    g_autoptr(GBytes) text = g_bytes_new_static(data, size);
    struct config *config = config_parse(PATH, text, report);
    check_messages(report, size + 1);
    if (report_error_count(report) == 0)
        check_accepted(config);
    config_unref(config);
    return 0;
}
