// Finds what a misspelt word was meant to be.
#pragma once

// Start with {.word = ...}, and offer it every right spelling.
struct spelling {
    const char *word;
    const char *nearest; // null until something is near; borrowed from the offer
    int distance;
};

void spelling_offer(struct spelling *spelling, const char *candidate);
// `; did you mean "x"?`, or an empty string. The caller frees it.
char *spelling_hint(const struct spelling *spelling);
