#include "compose/kernels.h"

const struct kernels *kernels_supported(int level)
{
    const struct kernels *sets[5] = {&kernels_scalar};
#if defined(__x86_64__)
    sets[1] = &kernels_sse2;
    if (__builtin_cpu_supports("avx2"))
        sets[2] = &kernels_avx2;
    if (sets[2] && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vbmi"))
        sets[3] = &kernels_avx512;
#elif defined(__aarch64__)
    sets[1] = &kernels_neon;
#endif
    return level < (int)G_N_ELEMENTS(sets) ? sets[level] : nullptr;
}

static int level_of(const char *name)
{
    static const struct {
        const char *name;
        int level;
    } levels[] = {{.name = "scalar", .level = 0},
                  {.name = "sse2", .level = 1},
                  {.name = "neon", .level = 1},
                  {.name = "avx2", .level = 2},
                  {.name = "avx512", .level = 3}};
    for (size_t i = 0; i < G_N_ELEMENTS(levels); i++)
        if (g_ascii_strcasecmp(name, levels[i].name) == 0)
            return levels[i].level;
    return -1;
}

const struct kernels *kernels_choose(const char *cap, GError **error)
{
    int level = level_of(cap && *cap ? cap : "avx512");
    if (level < 0) {
        error_set(error, "\"%s\" is not a kernel set; write scalar, sse2, avx2, avx512 or neon",
                  cap);
        return nullptr;
    }
    while (!kernels_supported(level))
        level--;
    return kernels_supported(level);
}
