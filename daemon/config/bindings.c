#include "config/bindings.h"

#include <libevdev/libevdev.h>
#include <string.h>

#include "base/spelling.h"

// Keys go by the kernel's names, with or without KEY_ or BTN_. 0 if there is no such key.
static int key_code_by_name(const char *name, struct spelling *spelling)
{
    static const char *const prefixes[] = {"", "KEY_", "BTN_"};
    g_autofree char *upper = g_ascii_strup(name, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        g_autofree char *full = g_strconcat(prefixes[i], upper, nullptr);
        int code = libevdev_event_code_from_name(EV_KEY, full);
        if (code > 0)
            return code;
    }
    for (unsigned code = 1; code < KEY_MAX; code++) {
        const char *known = libevdev_event_code_get_name(EV_KEY, code);
        if (known)
            spelling_offer(spelling, known + strlen("KEY_"));
    }
    return 0;
}

static void finish_bindings(void *value)
{
    GArray *bindings = *(GArray **)value;
    for (guint i = 0; bindings && i < bindings->len; i++) {
        struct binding *binding = &g_array_index(bindings, struct binding, i);
        g_free(binding->key);
        value_action.finish(&binding->action);
    }
    value_finish_array(value);
}

const struct value_type value_bindings = {.finish = finish_bindings};

const struct binding *bindings_find(const GArray *bindings, int code)
{
    for (guint i = 0; bindings && i < bindings->len; i++)
        if (g_array_index(bindings, struct binding, i).code == code)
            return &g_array_index(bindings, struct binding, i);
    return nullptr;
}

void bindings_add(GArray **bindings, struct place place, const char *text, struct report *report)
{
    struct spelling spelling = {.word = place.key + strlen(BINDING_PREFIX)};
    int code = key_code_by_name(spelling.word, &spelling);
    if (!code) {
        g_autofree char *hint = spelling_hint(&spelling), *lower = g_ascii_strdown(hint, -1);
        report_error(report, place, "no key or button has this name%s",
                     *lower ? lower : "; write the kernel's, like key.esc or key.btn_left");
        return;
    }
    const struct binding *earlier = bindings_find(*bindings, code);
    if (earlier) {
        report_error(report, place, "is already set on line %d", earlier->line);
        return;
    }
    struct binding binding = {.key = g_strdup(place.key), .line = place.line, .code = code};
    g_autofree char *problem = value_parse(&value_action, text, &binding.action);
    if (problem)
        report_error(report, place, "%s", problem);
    value_append(bindings, &binding, sizeof binding);
}
