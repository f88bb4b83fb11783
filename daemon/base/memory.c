#include "base/memory.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define HUGE_PAGE_BYTES ((size_t)2 << 20)

union header {
    size_t size;
    max_align_t alignment;
};

static _Atomic uint64_t bytes_in_use;
static void (*lender)(uint64_t total);

static uint64_t resource_limit(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : UINT64_MAX;
}

// The tightest MemoryMax= of this process's control group and those above it.
static uint64_t cgroup_limit(void)
{
    uint64_t limit = UINT64_MAX;
    g_autofree char *groups = nullptr;
    if (!g_file_get_contents("/proc/self/cgroup", &groups, nullptr, nullptr))
        return limit;
    char *group = strstr(groups, "0::/");
    if (!group)
        return limit;
    group += strlen("0::");
    for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
        *end = '\0';
        g_autofree char *path = g_strconcat("/sys/fs/cgroup", group, "/memory.max", nullptr);
        g_autofree char *text = nullptr;
        if (g_file_get_contents(path, &text, nullptr, nullptr) && g_ascii_isdigit(*text))
            limit = MIN(limit, g_ascii_strtoull(text, nullptr, 10));
    }
    return limit;
}

static gpointer measure_budget([[maybe_unused]] gpointer unused)
{
    static uint64_t budget;
    const uint64_t limits[] = {resource_limit(RLIMIT_AS), resource_limit(RLIMIT_DATA),
                               cgroup_limit(), SIZE_MAX};
    budget = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++)
        budget = MIN(budget, limits[i]);
    budget /= 2;
    return &budget;
}

char *memory_describe(uint64_t size)
{
    return size < 1'000'000 ? g_strdup_printf("%.1f kB", (double)size / 1e3)
                            : g_strdup_printf("%.1f MB", (double)size / 1e6);
}

uint64_t memory_budget(void)
{
    static GOnce once = G_ONCE_INIT;
    return *(const uint64_t *)g_once(&once, measure_budget, nullptr);
}

uint64_t memory_left(void)
{
    return memory_budget() - atomic_load(&bytes_in_use);
}

void memory_borrow_from(void (*borrow)(uint64_t total))
{
    lender = borrow;
}

static GQuark shortfall_domain(void)
{
    return g_quark_from_static_string("parallaxd-memory");
}

bool memory_refuse(uint64_t size, GError **error)
{
    g_autofree char *wanted = memory_describe(size);
    g_autofree char *left = memory_describe(memory_left());
    g_autofree char *whole = memory_describe(memory_budget());
    // The code is the size, in kilobytes.
    g_set_error(error, shortfall_domain(), (int)MIN(size / 1000 + 1, INT_MAX),
                "needs %s of memory, and %s is left of the memory budget of %s", wanted, left,
                whole);
    return false;
}

bool memory_exhaust(uint64_t cap, GError **error)
{
    g_autofree char *text = memory_describe(cap);
    g_set_error(error, shortfall_domain(), 0,
                "takes more memory to decode than the %s that its decoder may have", text);
    return false;
}

bool memory_was_short(const GError *error)
{
    return error->domain == shortfall_domain();
}

uint64_t memory_shortfall(const GError *error)
{
    return memory_was_short(error) ? (uint64_t)error->code * 1000 : 0;
}

bool memory_reserve(uint64_t size, GError **error)
{
    if (lender) {
        lender(atomic_fetch_add(&bytes_in_use, size) + size);
        return true;
    }
    uint64_t budget = memory_budget(), used = atomic_load(&bytes_in_use);
    while (size <= budget - used)
        if (atomic_compare_exchange_weak(&bytes_in_use, &used, used + size))
            return true;
    return memory_refuse(size, error);
}

void memory_release(uint64_t size)
{
    atomic_fetch_sub(&bytes_in_use, size);
}

static union header *header_of(const void *block)
{
    return block ? (union header *)block - 1 : nullptr;
}

size_t memory_size(const void *block)
{
    return block ? header_of(block)->size : 0;
}

// Huge pages make large pictures quicker both to fault in and to read.
static void prefer_huge_pages(union header *header)
{
    size_t into_page = (uintptr_t)header % (size_t)sysconf(_SC_PAGESIZE);
    if (header->size >= 2 * HUGE_PAGE_BYTES)
        madvise((char *)header - into_page, into_page + sizeof *header + header->size,
                MADV_HUGEPAGE);
}

void *memory_resize(void *block, uint64_t size, GError **error)
{
    uint64_t old_size = memory_size(block);
    uint64_t growth = size > old_size ? size - old_size : 0;
    if (!memory_reserve(growth, error))
        return nullptr;
    size_t total = sizeof(union header) + (size_t)size;
    union header *header = block ? realloc(header_of(block), total) : calloc(1, total);
    if (!header) {
        memory_release(growth);
        error_set(error, "out of memory");
        return nullptr;
    }
    memory_release(old_size + growth - size);
    header->size = (size_t)size;
    prefer_huge_pages(header);
    return header + 1;
}

void *memory_allocate(uint64_t size, GError **error)
{
    return memory_resize(nullptr, size, error);
}

void memory_free(void *block)
{
    memory_release(memory_size(block));
    free(header_of(block));
}
