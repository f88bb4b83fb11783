#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/spelling.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
// A line takes forty times the memory of its end in the file.
#define MAX_LINES 65535

// Looks for a near name in the deepest folder of the path that exists.
static char *hint_at_neighbour(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    while (!g_file_test(folder, G_FILE_TEST_EXISTS) && strcmp(name, folder) != 0) {
        g_autofree char *missing = folder;
        g_free(name);
        name = g_path_get_basename(missing);
        folder = g_path_get_dirname(missing);
    }
    struct spelling spelling = {.word = name};
    g_autoptr(GStringChunk) names = g_string_chunk_new(1024);
    g_autoptr(GDir) directory = g_dir_open(folder, 0, NULL);
    for (const char *entry; directory && (entry = g_dir_read_name(directory));)
        if (strcmp(entry, name) != 0)
            spelling_offer(&spelling, g_string_chunk_insert(names, entry));
    return spelling_hint(&spelling);
}

static bool fail_with_errno(const char *path, GError **error)
{
    if (errno != ENOENT)
        return fail(error, "%s", g_strerror(errno));
    if (strchr(path, '\\'))
        return fail(error, "no such file; write / between folders, not \\");
    g_autofree char *hint = hint_at_neighbour(path);
    return fail(error, "no such file%s", hint);
}

static bool check_file(const char *path, uint64_t limit, size_t *size, GError **error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return fail_with_errno(path, error);
    if (S_ISDIR(status.st_mode))
        return fail(error, "is a folder, not a file");
    if (!S_ISREG(status.st_mode))
        return fail(error, "is a pipe, a socket or a device, not a regular file");
    if ((uint64_t)status.st_size > limit)
        return fail(error, "is larger than the limit of %d MiB", (int)(limit >> 20));
    *size = (size_t)status.st_size;
    return true;
}

// `data` has room for one byte more than `size`, which shows a file that is still growing.
static bool read_exactly(const char *path, char *data, size_t size, GError **error)
{
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd < 0)
        return fail_with_errno(path, error);
    size_t done = 0;
    ssize_t count;
    while ((count = read(fd, data + done, size + 1 - done)) > 0)
        done += (size_t)count;
    bool whole = count == 0 || fail_with_errno(path, error);
    close(fd);
    return whole && (done == size || fail(error, "changed while it was being read"));
}

GBytes *file_read(const char *path, uint64_t limit, GError **error)
{
    size_t size = 0;
    if (!check_file(path, limit, &size, error))
        return NULL;
    char *data = memory_allocate(size + 1, error);
    if (data && read_exactly(path, data, size, error))
        return g_bytes_new_with_free_func(data, size, memory_free, data);
    memory_free(data);
    return NULL;
}

char *file_stamp(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return NULL;
    // A second change within the grain of the file system's clock would leave no trace.
    int64_t changed_ns = status.st_ctim.tv_sec * NS_PER_SECOND + status.st_ctim.tv_nsec;
    int64_t grain_ns =
        status.st_ctim.tv_nsec % (10 * NS_PER_MS) == 0 ? 2 * NS_PER_SECOND : 20 * NS_PER_MS;
    if (llabs(realtime_ns() - changed_ns) < grain_ns)
        return NULL;
    return g_strdup_printf("%ju:%ju:%jd:%jd", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino,
                           (intmax_t)status.st_size, (intmax_t)changed_ns);
}

// Moves `at` on to the next line, and returns the length of the one that it was at.
static size_t pass_line(const char *text, size_t size, size_t *at)
{
    size_t start = *at, end = start;
    while (end < size && text[end] != '\n' && text[end] != '\r')
        end++;
    *at = end + (end + 1 < size && text[end] == '\r' && text[end + 1] == '\n' ? 2 : 1);
    return end - start;
}

static size_t count_lines(GBytes *contents)
{
    size_t size, count = 0;
    const char *text = g_bytes_get_data(contents, &size);
    for (size_t at = 0; at < size; count++)
        pass_line(text, size, &at);
    return count;
}

char **file_split_lines(GBytes *contents, int *bad_line)
{
    size_t size;
    const char *text = g_bytes_get_data(contents, &size);
    size_t at = 0, mark = strlen(BYTE_ORDER_MARK);
    if (size >= mark && memcmp(text, BYTE_ORDER_MARK, mark) == 0)
        at = mark;
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    while (at < size) {
        const char *line = text + at;
        size_t length = pass_line(text, size, &at);
        if (!g_utf8_validate_len(line, length, NULL)) {
            *bad_line = (int)lines->len + 1;
            return NULL;
        }
        g_ptr_array_add(lines, g_strndup(line, length));
    }
    g_ptr_array_add(lines, NULL);
    return (char **)g_ptr_array_steal(lines, NULL);
}

char **file_read_lines(const char *path, uint64_t limit, GError **error)
{
    g_autoptr(GBytes) contents = file_read(path, limit, error);
    if (contents && count_lines(contents) > MAX_LINES) {
        error_set(error, "is longer than the limit of %d lines", MAX_LINES);
        return NULL;
    }
    int bad_line = 0;
    char **lines = contents ? file_split_lines(contents, &bad_line) : NULL;
    if (bad_line)
        error_set(error, "line %d is not UTF-8 text; save the file as UTF-8", bad_line);
    return lines;
}
