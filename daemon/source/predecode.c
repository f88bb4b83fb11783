#include "source/predecode.h"

#include "base/parallel.h"
#include "base/thread.h"
#include "source/layer_builder.h"

static void expect_file(void *files, [[maybe_unused]] struct place place, const char *path)
{
    file_set_expect(files, path);
}

// Jobs whose files have the same contents go to one thread, so that they share their pixels.
static GPtrArray *group_by_picture(const GArray *jobs)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_digest =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, nullptr);
    for (guint i = 0; i < jobs->len; i++) {
        struct layer_job *job = &g_array_index(jobs, struct layer_job, i);
        const char *path = job->config->art.image;
        struct digest digest;
        if (!path || !file_set_look(job->context->files, path, nullptr, &digest, nullptr))
            continue;
        GPtrArray *group = g_hash_table_lookup(by_digest, &digest.low);
        if (!group) {
            group = g_ptr_array_new();
            g_ptr_array_add(groups, group);
            g_hash_table_insert(by_digest, g_memdup2(&digest.low, sizeof digest.low), group);
        }
        g_ptr_array_add(group, job);
    }
    return groups;
}

// A thread that finds no memory leaves the rest to the others.
static bool decode_group(void *groups, int number)
{
    const GPtrArray *group = ((const GPtrArray *)groups)->pdata[number];
    bool fits = true;
    for (guint i = 0; fits && i < group->len; i++) {
        const struct layer_job *job = group->pdata[i];
        struct build_context context = *job->context;
        context.concurrent = true;
        struct layer *layer = layer_build(job->config, &context);
        fits = !layer_lacks_memory(layer);
        layer_unref(layer);
    }
    return fits;
}

void predecode_layers(const GArray *jobs)
{
    for (guint i = 0; i < jobs->len; i++) {
        const struct layer_job *job = &g_array_index(jobs, struct layer_job, i);
        section_visit_files(&job->config->art.section, expect_file, job->context->files);
    }
    g_autoptr(GPtrArray) groups = group_by_picture(jobs);
    if (groups->len > 1 && thread_count_cores() > 1)
        parallel_for((int)groups->len, decode_group, groups);
}
