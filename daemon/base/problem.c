#include "base/problem.h"

#define CHARACTERS_AT_EACH_END 500L

// Users' text must not steer a terminal, forge a log line, spoil JSON or fill a log.
static char *printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    glong length;
    g_autofree gunichar *characters = g_utf8_to_ucs4_fast(valid, -1, &length);
    GString *result = g_string_new(nullptr);
    for (glong i = 0; i < length; i++) {
        if (i == CHARACTERS_AT_EACH_END && length > 2 * CHARACTERS_AT_EACH_END) {
            g_string_append(result, "\u2026");
            i = length - CHARACTERS_AT_EACH_END;
        }
        gunichar character = characters[i] == '\t' ? ' ' : characters[i];
        g_string_append_unichar(result, g_unichar_iscntrl(character) ? '?' : character);
    }
    return g_string_free(result, FALSE);
}

struct problem *problem_create(enum problem_kind kind, struct place place, const char *message)
{
    g_autoptr(GString) location = g_string_new(place.file);
    g_autoptr(GString) subject = g_string_new(nullptr);
    if (place.line > 0)
        g_string_append_printf(location, ":%d", place.line);
    g_string_append(location, ": ");
    if (place.section)
        g_string_append_printf(subject, "[%s]%s", place.section, place.key ? " " : ": ");
    if (place.key)
        g_string_append_printf(subject, "%s: ", place.key);
    struct problem *problem = g_new(struct problem, 1);
    *problem = (struct problem){
        .kind = kind,
        .line = place.line,
        .layer = g_strdup(place.layer),
        .path = printable(place.path ? place.path : place.file),
        .location = printable(location->str),
        .subject = printable(subject->str),
        .message = printable(message),
    };
    return problem;
}

struct problem *problem_copy(const struct problem *problem)
{
    struct problem *copy = g_memdup2(problem, sizeof *problem);
    copy->layer = g_strdup(problem->layer);
    copy->path = g_strdup(problem->path);
    copy->location = g_strdup(problem->location);
    copy->subject = g_strdup(problem->subject);
    copy->message = g_strdup(problem->message);
    return copy;
}

void problem_destroy(gpointer data)
{
    struct problem *problem = data;
    g_free(problem->layer);
    g_free(problem->path);
    g_free(problem->location);
    g_free(problem->subject);
    g_free(problem->message);
    g_free(problem);
}

void problem_append(struct problem *problem, const char *words)
{
    g_autofree char *before = problem->message;
    problem->message = g_strconcat(before, words, nullptr);
}

char *problem_text(const struct problem *problem)
{
    return g_strconcat(problem->location, problem->subject,
                       problem_rejects(problem) ? "" : "warning: ", problem->message, nullptr);
}

bool problem_equal(const struct problem *a, const struct problem *b)
{
    return a->line == b->line && g_str_equal(a->subject, b->subject) &&
           g_str_equal(a->message, b->message);
}
