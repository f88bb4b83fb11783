#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/detached.h"
#include "base/memory.h"
#include "base/spelling.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
// A line takes forty times the memory of its end in the file.
#define MAX_LINES 65535
#define PIECE_BYTES 65536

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
    g_autoptr(GDir) directory = g_dir_open(folder, 0, nullptr);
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

static bool check_file(const char *path, uint64_t limit, struct stat *status, GError **error)
{
    if (stat(path, status) != 0) {
        g_autoptr(GError) cause = nullptr;
        fail_with_errno(path, &cause);
        g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_NOENT, cause->message);
        return false;
    }
    if (S_ISDIR(status->st_mode))
        return fail(error, "is a folder, not a file");
    if (!S_ISREG(status->st_mode))
        return fail(error, "is a pipe, a socket or a device, not a regular file");
    if ((uint64_t)status->st_size > limit)
        return fail(error, "is larger than the limit of %d MiB", (int)(limit >> 20));
    return true;
}

bool file_was_not_found(const GError *error)
{
    return g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_NOENT);
}

// Hands the file to `take`, piece by piece. The pieces add up to no more than `size`.
static bool read_pieces(const char *path, size_t size,
                        void (*take)(void *data, const char *piece, size_t count), void *data,
                        GError **error)
{
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd < 0)
        return fail_with_errno(path, error);
    char piece[PIECE_BYTES];
    size_t done = 0;
    ssize_t count;
    while ((count = read(fd, piece, sizeof piece)) > 0 && (size_t)count <= size - done) {
        take(data, piece, (size_t)count);
        done += (size_t)count;
        detached_note_progress();
    }
    bool failed = count < 0 && !fail_with_errno(path, error);
    close(fd);
    return !failed &&
           ((count == 0 && done == size) || fail(error, "changed while it was being read"));
}

struct reading {
    char *path;
    uint64_t limit;
    char *data;
    size_t size;
    GError *error;
};

static void reading_destroy(gpointer data)
{
    struct reading *reading = data;
    g_free(reading->path);
    memory_free(reading->data);
    g_clear_error(&reading->error);
    g_free(reading);
}

static void append_piece(void *data, const char *piece, size_t count)
{
    struct reading *reading = data;
    memcpy(reading->data + reading->size, piece, count);
    reading->size += count;
}

static void read_whole(void *data)
{
    struct reading *reading = data;
    struct stat status;
    if (!check_file(reading->path, reading->limit, &status, &reading->error))
        return;
    size_t size = (size_t)status.st_size;
    reading->data = memory_allocate(size, &reading->error);
    if (reading->data)
        read_pieces(reading->path, size, append_piece, reading, &reading->error);
}

GBytes *file_read(const char *path, uint64_t limit, GError **error)
{
    struct reading *reading = g_new(struct reading, 1);
    *reading = (struct reading){.path = g_strdup(path), .limit = limit};
    if (!detached_finish(detached_start(path, read_whole, reading_destroy, reading), error))
        return nullptr;
    GBytes *contents = nullptr;
    if (reading->error) {
        g_propagate_error(error, g_steal_pointer(&reading->error));
    } else {
        char *data = g_steal_pointer(&reading->data);
        contents = g_bytes_new_with_free_func(data, reading->size, memory_free, data);
    }
    reading_destroy(reading);
    return contents;
}

bool file_stamp(const char *path, struct file_stamp *stamp, GError **error)
{
    struct stat status;
    if (!check_file(path, FILE_MAX_BYTES, &status, error))
        return false;
    // A second change within the grain of the file system's clock would leave no trace.
    int64_t changed_ns = status.st_ctim.tv_sec * NS_PER_SECOND + status.st_ctim.tv_nsec;
    int64_t grain_ns =
        status.st_ctim.tv_nsec % (10 * NS_PER_MS) == 0 ? 2 * NS_PER_SECOND : 20 * NS_PER_MS;
    *stamp = (struct file_stamp){
        .device = status.st_dev,
        .inode = status.st_ino,
        .size = (uint64_t)status.st_size,
        .changed_ns = llabs(realtime_ns() - changed_ns) < grain_ns ? 0 : changed_ns,
    };
    return true;
}

static void hash_piece(void *state, const char *piece, size_t count)
{
    XXH3_128bits_update(state, piece, count);
}

bool file_digest(const char *path, const struct file_stamp *stamp, struct digest *digest,
                 GError **error)
{
    XXH3_state_t *state = XXH3_createState();
    if (!state)
        return fail(error, "out of memory");
    XXH3_128bits_reset(state);
    bool read = read_pieces(path, (size_t)stamp->size, hash_piece, state, error);
    *digest = digest_from_hash(XXH3_128bits_digest(state));
    XXH3_freeState(state);
    return read;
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
        if (!g_utf8_validate_len(line, length, nullptr)) {
            *bad_line = (int)lines->len + 1;
            return nullptr;
        }
        g_ptr_array_add(lines, g_strndup(line, length));
    }
    g_ptr_array_add(lines, nullptr);
    return (char **)g_ptr_array_steal(lines, nullptr);
}

char **file_lines(GBytes *contents, GError **error)
{
    if (count_lines(contents) > MAX_LINES) {
        error_set(error, "is longer than the limit of %d lines", MAX_LINES);
        return nullptr;
    }
    int bad_line = 0;
    char **lines = file_split_lines(contents, &bad_line);
    if (bad_line)
        error_set(error, "line %d is not UTF-8 text; save the file as UTF-8", bad_line);
    return lines;
}
