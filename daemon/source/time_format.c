#include "source/time_format.h"

#include <locale.h>

#include "base/clock.h"
#include "base/ratio.h"
#include "config/clock_format.h"

char *time_format(const char *format, int64_t unix_ns)
{
    const struct tm local = local_time_at(unix_ns);
    char *text = clock_was_set(&local) ? clock_format_expand(format, unix_ns) : nullptr;
    return text ? text : g_strdup("");
}

int64_t time_format_next_change(const char *format, int64_t unix_ns)
{
    g_autofree char *first = clock_format_expand(format, 0);
    g_autofree char *second = clock_format_expand(format, NS_PER_SECOND);
    int64_t period_ns = g_strcmp0(first, second) == 0 ? NS_PER_MINUTE : NS_PER_SECOND;
    return unix_ns - floor_modulo(unix_ns, period_ns) + period_ns;
}

static const char *wanted_locale(void)
{
    static const char *const variables[] = {"LC_ALL", "LC_TIME", "LANG"};
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++) {
        const char *name = g_getenv(variables[i]);
        if (name && *name)
            return name;
    }
    return "C";
}

static bool is_c_locale(const char *name)
{
    return g_str_equal(name, "C") || g_str_equal(name, "POSIX") || g_str_has_prefix(name, "C.");
}

char *time_format_remark(const char *format)
{
    const char *wanted = wanted_locale();
    if (!clock_format_uses_locale(format) || is_c_locale(wanted) ||
        !is_c_locale(setlocale(LC_TIME, nullptr)))
        return nullptr;
    g_autofree char *name = g_utf8_make_valid(wanted, -1);
    return g_strdup_printf("the locale \"%s\" is not installed, so names will be in English; add "
                           "it with \"dpkg-reconfigure locales\", and restart",
                           name);
}
