#include "source/time_format.h"

#include "base/clock.h"
#include "base/ratio.h"

// Fills in each %Z, for which a zone that is only an offset has no name.
static char *name_zone(const char *format, const char *name)
{
    GString *named = g_string_new(NULL);
    for (gssize length; *format; format += length) {
        length = format[0] == '%' && format[1] ? 2 : 1;
        bool is_zone = g_str_has_prefix(format, "%Z");
        g_string_append_len(named, is_zone ? name : format, is_zone ? -1 : length);
    }
    return g_string_free(named, FALSE);
}

char *time_format(const char *format, int64_t unix_ns)
{
    // GLib would keep the time zone that it met first, where the C library follows a change.
    struct tm local = local_time_at(unix_ns);
    g_autoptr(GTimeZone) zone = g_time_zone_new_offset((gint32)local.tm_gmtoff);
    g_autoptr(GDateTime) utc = g_date_time_new_from_unix_utc(unix_ns / NS_PER_SECOND);
    g_autoptr(GDateTime) time = g_date_time_to_timezone(utc, zone);
    g_autofree char *named = name_zone(format, local.tm_zone ? local.tm_zone : "");
    char *text = g_date_time_format(time, named);
    return text ? text : g_strdup("");
}

int64_t time_format_next_change(const char *format, int64_t unix_ns)
{
    g_autofree char *first = time_format(format, 0);
    g_autofree char *second = time_format(format, NS_PER_SECOND);
    int64_t period_ns = g_str_equal(first, second) ? NS_PER_MINUTE : NS_PER_SECOND;
    return unix_ns - floor_modulo(unix_ns, period_ns) + period_ns;
}
