#include "source/shortfall.h"

#include <inttypes.h>

#include "base/memory.h"

struct shortfall {
    uint64_t left_at_first;
    struct problem *first; // of the gravest
    GHashTable *layers;    // their names
    GHashTable *counted;   // so that what would be shared counts once
    struct memory_need need;
};

struct shortfall *shortfall_create(void)
{
    struct shortfall *shortfall = g_new(struct shortfall, 1);
    *shortfall = (struct shortfall){
        .left_at_first = memory_left(),
        .layers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr),
        .counted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr),
    };
    return shortfall;
}

void shortfall_destroy(struct shortfall *shortfall)
{
    g_clear_pointer(&shortfall->first, problem_destroy);
    g_hash_table_unref(shortfall->layers);
    g_hash_table_unref(shortfall->counted);
    g_free(shortfall);
}

void shortfall_add(struct shortfall *shortfall, const struct problem *problem)
{
    if (!shortfall->first || problem->kind < shortfall->first->kind) {
        g_clear_pointer(&shortfall->first, problem_destroy);
        shortfall->first = problem_copy(problem);
    }
    g_hash_table_add(shortfall->layers, g_strdup(problem->layer));
    const char *source = problem->need.passing ? problem->path : problem->layer;
    if (g_hash_table_add(shortfall->counted,
                         g_strdup_printf("%" PRIu64 " %s", problem->need.kept, source)))
        shortfall->need.kept += problem->need.kept;
    shortfall->need.passing = MAX(shortfall->need.passing, problem->need.passing);
}

bool shortfall_has_begun(const struct shortfall *shortfall)
{
    return shortfall->first != nullptr;
}

void shortfall_report(const struct shortfall *shortfall, struct report *report)
{
    if (!shortfall->first)
        return;
    uint64_t left = MAX(shortfall->left_at_first, memory_left());
    uint64_t total = left - memory_left() + shortfall->need.kept + shortfall->need.passing;
    g_autofree char *total_text = memory_describe(total);
    g_autofree char *left_text = memory_describe(left);
    g_autofree char *budget_text = memory_describe(memory_budget());
    guint count = g_hash_table_size(shortfall->layers);
    g_autofree char *subject =
        count > 1 ? g_strdup_printf("is the first of %u layers that do not fit", count)
                  : g_strdup("does not fit");
    struct problem *problem = problem_copy(shortfall->first);
    g_free(problem->message);
    problem->message = g_strdup_printf(
        "%s: loading the sign takes about %s of memory, and %s is left of the memory budget of %s",
        subject, total_text, left_text, budget_text);
    report_add(report, problem);
}
