// One thing that is wrong with a sign.
#pragma once

#include <glib.h>
#include <stdint.h>

enum problem_kind {
    PROBLEM_FATAL,   // nothing of the file can be shown
    PROBLEM_ERROR,   // the file is rejected, but could be shown without a layer
    PROBLEM_EXCUSED, // a layer is broken, but the file is accepted, with a warning
    PROBLEM_WARNING,
};

// Where a problem lies. The line may be 0, and all after it null.
struct place {
    const char *file;
    int line;
    const char *section, *key;
    const char *layer; // the name of the layer that it costs
    const char *path;  // of the file at fault, if that is not the INI file
};

// Of a layer that does not fit the budget.
struct memory_need {
    uint64_t kept, passing; // for as long as it shows; and beside that, while it is built
};

// Its texts are fit to print.
struct problem {
    enum problem_kind kind;
    int line;
    char *layer;    // may be null
    char *path;     // of the file at fault
    char *location; // "sign.ini:3: "
    char *subject;  // "[layer sky] image: "
    char *message;
    bool lacks_memory;
    struct memory_need need; // zero, unless that is the problem and the amount is known
};

struct problem *problem_create(enum problem_kind kind, struct place place, const char *message);
struct problem *problem_copy(const struct problem *problem);
void problem_destroy(gpointer data);
void problem_append(struct problem *problem, const char *words);
// One line, as a load's listener is told.
char *problem_text(const struct problem *problem);
// Whether they say the same, whatever their kinds.
bool problem_equal(const struct problem *a, const struct problem *b);

static inline bool problem_rejects(const struct problem *problem)
{
    return problem->kind == PROBLEM_FATAL || problem->kind == PROBLEM_ERROR;
}
