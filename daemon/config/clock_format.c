#include "config/clock_format.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "base/clock.h"

// What may stand between a % and its letter.
#define GLIB_FLAGS "-_0O:"
#define FLAGS GLIB_FLAGS "^#E123456789"
#define MAX_CODE_CHARACTERS 256

struct moment {
    struct tm local;
    GDateTime *glib;
};

// GLib would keep the time zone that it met first, where the C library follows a change.
static GTimeZone *zone_of(const struct tm *local)
{
    long seconds = labs(local->tm_gmtoff);
    g_autofree char *rule = g_strdup_printf(
        "<%s>%c%ld:%02ld:%02ld", local->tm_zone ? local->tm_zone : "",
        local->tm_gmtoff > 0 ? '-' : '+', seconds / 3600, seconds / 60 % 60, seconds % 60);
    GTimeZone *named = g_time_zone_new_identifier(rule);
    return named ? named : g_time_zone_new_offset((gint32)local->tm_gmtoff);
}

// Wide characters are Unicode, whatever the locale's charset.
static char *expand_by_libc(const char *code, const struct moment *moment)
{
    // The space tells a result that is empty from one that is too long.
    g_autofree char *spaced = g_strconcat(" ", code, nullptr);
    g_autofree wchar_t *wide = (wchar_t *)g_utf8_to_ucs4_fast(spaced, -1, nullptr);
    wchar_t words[MAX_CODE_CHARACTERS];
    if (wcsftime(words, G_N_ELEMENTS(words), wide, &moment->local) == 0)
        return nullptr;
    // A code that it does not know comes back as it is.
    if (wcschr(words, L'%') && !g_str_has_suffix(code + 1, "%"))
        return nullptr;
    return g_ucs4_to_utf8((const gunichar *)words + 1, -1, nullptr, nullptr, nullptr);
}

// Later versions know more flags, which are left to the C library all the same.
static char *expand_by_glib(const char *code, const struct moment *moment)
{
    size_t length = strlen(code);
    if (strspn(code + 1, GLIB_FLAGS) != length - 2)
        return nullptr;
    return g_date_time_format(moment->glib, code);
}

// GLib knows a locale's digits, but not numerals such as the Japanese.
static bool glib_lacks_numerals(const struct moment *moment)
{
    g_autofree char *libc = expand_by_libc("%Od", moment), *glib = expand_by_glib("%Od", moment);
    return libc && glib && !g_str_is_ascii(libc) && g_str_is_ascii(glib);
}

// Where both know a code, GLib's words suit a sign better: it pads with a space as wide as a digit,
// and has an AM and a PM for every language.
static char *expand_code(const char *code, const struct moment *moment)
{
    bool libc_first = strpbrk(code, "OcrxX") && glib_lacks_numerals(moment);
    char *words = (libc_first ? expand_by_libc : expand_by_glib)(code, moment);
    return words ? words : (libc_first ? expand_by_glib : expand_by_libc)(code, moment);
}

// Returns the letter of the code that starts here.
static const char *letter_of(const char *percent)
{
    return percent + 1 + strspn(percent + 1, FLAGS);
}

char *clock_format_expand(const char *format, int64_t unix_ns)
{
    const struct tm local = local_time_at(unix_ns);
    g_autoptr(GTimeZone) zone = zone_of(&local);
    g_autoptr(GDateTime) utc = g_date_time_new_from_unix_utc(unix_ns / NS_PER_SECOND);
    g_autoptr(GDateTime) zoned = g_date_time_to_timezone(utc, zone);
    const struct moment moment = {.local = local, .glib = zoned};
    g_autoptr(GString) text = g_string_new(nullptr);
    for (const char *percent; (percent = strchr(format, '%'));) {
        const char *letter = letter_of(percent);
        if (!g_ascii_isalpha(*letter) && *letter != '%')
            return nullptr;
        g_autofree char *code = g_strndup(percent, (size_t)(letter + 1 - percent));
        g_autofree char *words = expand_code(code, &moment);
        if (!words)
            return nullptr;
        g_string_append_len(text, format, percent - format);
        g_string_append(text, words);
        format = letter + 1;
    }
    return g_strconcat(text->str, format, nullptr);
}

bool clock_format_uses_locale(const char *format)
{
    for (const char *percent; (percent = strchr(format, '%'));) {
        const char *letter = letter_of(percent);
        if (strcspn(percent, "EOaAbBchpPrxX") <= (size_t)(letter - percent))
            return true;
        format = letter + (*letter != '\0');
    }
    return false;
}
