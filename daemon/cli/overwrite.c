#include "cli/overwrite.h"

#include <sys/stat.h>

#include "base/detached.h"
#include "base/file.h"

struct comparison {
    char *path;
    struct file_stamp stamp;
};

static void comparison_destroy(gpointer data)
{
    g_free(((struct comparison *)data)->path);
    g_free(data);
}

static void take_stamp(void *data)
{
    struct comparison *comparison = data;
    file_stamp(comparison->path, &comparison->stamp, nullptr);
}

bool overwrite_check(const char *path, const GPtrArray *files_in_use, GError **error)
{
    struct stat target;
    if (stat(path, &target) != 0)
        return true;
    g_autoptr(GPtrArray) comparisons = g_ptr_array_new();
    g_autoptr(GPtrArray) calls = g_ptr_array_new();
    for (guint i = 0; i < files_in_use->len; i++) {
        struct comparison *comparison = g_new(struct comparison, 1);
        *comparison = (struct comparison){.path = g_strdup(files_in_use->pdata[i])};
        g_ptr_array_add(comparisons, comparison);
        g_ptr_array_add(
            calls, detached_start(comparison->path, take_stamp, comparison_destroy, comparison));
        detached_pause(calls->pdata[i]);
    }
    bool is_used = false;
    for (guint i = 0; i < calls->len; i++) {
        struct comparison *comparison = comparisons->pdata[i];
        // A file that does not answer is on another mount than the target.
        if (!detached_finish(calls->pdata[i], nullptr))
            continue;
        is_used |=
            comparison->stamp.device == target.st_dev && comparison->stamp.inode == target.st_ino;
        comparison_destroy(comparison);
    }
    return !is_used ||
           fail(error, "will not write over %s, which the sign uses; choose another name", path);
}
