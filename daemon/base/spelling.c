#include "base/spelling.h"

#include <glib.h>
#include <string.h>

#define MAX_WORD 255

static bool alike(char a, char b)
{
    return g_ascii_tolower(a) == g_ascii_tolower(b);
}

// Edits from one word to the other, where swapping two neighbours is one and case is none.
static int edit_distance(const char *a, int a_length, const char *b, int b_length)
{
    int rows[3][MAX_WORD + 1] = {};
    for (int i = 0; i <= a_length; i++) {
        int *row = rows[i % 3];
        const int *above = rows[(i + 2) % 3], *above_that = rows[(i + 1) % 3];
        for (int j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            int changed = !alike(a[i - 1], b[j - 1]);
            int inserted_or_dropped = MIN(above[j], row[j - 1]) + 1;
            row[j] = MIN(inserted_or_dropped, above[j - 1] + changed);
            if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1]))
                row[j] = MIN(row[j], above_that[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

void spelling_offer(struct spelling *spelling, const char *candidate)
{
    int word_length = (int)strlen(spelling->word), length = (int)strlen(candidate);
    int most = MAX(word_length, length) * 2 / 5;
    if (MAX(word_length, length) > MAX_WORD || ABS(word_length - length) > most)
        return;
    int distance = edit_distance(spelling->word, word_length, candidate, length);
    if (distance <= most && (!spelling->nearest || distance < spelling->distance)) {
        spelling->nearest = candidate;
        spelling->distance = distance;
    }
}

char *spelling_hint(const struct spelling *spelling)
{
    if (!spelling->nearest)
        return g_strdup("");
    return g_strdup_printf("; did you mean \"%s\"?", spelling->nearest);
}
