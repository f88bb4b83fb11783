#include "decode/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/detached.h"
#include "base/log.h"
#include "base/memory.h"

#define DEFAULT_SECONDS 20
#define MAX_SECONDS 3600
// On top of that. A Raspberry Pi 3 is several times as fast.
#define PIXELS_A_SECOND 2'000'000
#define LOG_BYTES 4096
#define COPY_BYTES ((size_t)4 << 20)
#define SIZE_SEALS (F_SEAL_GROW | F_SEAL_SHRINK | F_SEAL_SEAL)

static_assert(sizeof(struct decoder_message) <= PIPE_BUF);

// Beside the running program in a build tree, and else where it was installed along with it.
static char *find_program(const char *name)
{
    const char *chosen = g_getenv("PARALLAXD_DECODERS");
    if (chosen)
        return g_build_filename(chosen, name, nullptr);
    g_autofree char *self = g_file_read_link("/proc/self/exe", nullptr);
    g_autofree char *folder = g_path_get_dirname(self ? self : ".");
    g_autofree char *beside = g_build_filename(folder, name, nullptr);
    if (g_file_test(beside, G_FILE_TEST_IS_EXECUTABLE))
        return g_steal_pointer(&beside);
    return g_build_filename(folder, DECODERS_FROM_BINDIR, name, nullptr);
}

// Out of the way of the numbers that the child is given.
static int move_up(int fd)
{
    if (fd < 0 || fd >= DECODER_FD_COUNT)
        return fd;
    int moved = fcntl(fd, F_DUPFD_CLOEXEC, DECODER_FD_COUNT);
    close(fd);
    return moved;
}

static bool create_memory(int *fd, const char *name)
{
    *fd = move_up(memfd_create(name, MFD_CLOEXEC | MFD_ALLOW_SEALING));
    return *fd >= 0;
}

static bool fix_size(int fd, uint64_t bytes)
{
    return ftruncate(fd, (off_t)bytes) == 0 && fcntl(fd, F_ADD_SEALS, SIZE_SEALS) == 0;
}

static bool create_pipe(int *reading, int *writing)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    *reading = move_up(ends[0]);
    *writing = move_up(ends[1]);
    return *reading >= 0 && *writing >= 0;
}

static bool fill_and_seal(int fd, GBytes *contents)
{
    size_t size;
    const char *data = g_bytes_get_data(contents, &size);
    for (size_t done = 0; done < size;) {
        ssize_t count = write(fd, data + done, size - done);
        if (count < 0)
            return false;
        done += (size_t)count;
    }
    return fcntl(fd, F_ADD_SEALS, F_SEAL_WRITE | SIZE_SEALS) == 0;
}

static bool spawn(struct child *child, const char *program, const char *path,
                  const int fds[DECODER_FD_COUNT])
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < DECODER_FD_COUNT; i++)
        posix_spawn_file_actions_adddup2(&actions, fds[i], i);
    posix_spawn_file_actions_addclosefrom_np(&actions, DECODER_FD_COUNT);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    // In a group of its own, it is spared the signals that a terminal means for its parent.
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
    char *const arguments[] = {(char *)program, (char *)path, nullptr};
    int cause = posix_spawn(&child->pid, program, &actions, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    errno = cause;
    return cause == 0;
}

static void close_all(const int *fds, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (fds[i] >= 0)
            close(fds[i]);
}

bool child_start(struct child *child, const char *program, const char *path, GBytes *contents,
                 GError **error)
{
    *child =
        (struct child){.answers = -1, .messages = -1, .log = -1, .frame = -1, .unread_answers = -1};
    g_autofree char *found = find_program(program);
    int file = -1, messages = -1;
    bool ready = create_pipe(&child->unread_answers, &child->answers) &&
                 fcntl(child->answers, F_SETFL, O_NONBLOCK) == 0 &&
                 create_pipe(&child->messages, &messages) && create_memory(&child->log, "log") &&
                 fix_size(child->log, LOG_BYTES) && create_memory(&child->frame, "frame") &&
                 create_memory(&file, "file");
    const int fds[DECODER_FD_COUNT] = {
        [DECODER_FD_ANSWERS] = child->unread_answers,
        [DECODER_FD_MESSAGES] = messages,
        [DECODER_FD_OUTPUT] = child->log,
        [DECODER_FD_LOG] = child->log,
        [DECODER_FD_FILE] = file,
        [DECODER_FD_FRAME] = child->frame,
    };
    bool started = ready && spawn(child, found, path, fds) && fill_and_seal(file, contents);
    if (started)
        log_debug("decoding %s with %s, process %d", path, program, (int)child->pid);
    else
        error_set(error, "cannot be decoded, as %s does not start: %s", found, g_strerror(errno));
    close_all((const int[]){file, messages}, 2);
    child_set_deadline(child, 0);
    return started;
}

struct ending {
    pid_t pid;
    int status;
};

static void reap(void *data)
{
    struct ending *ending = data;
    waitpid(ending->pid, &ending->status, 0);
}

// Returns its wait status. Even a killed process can be stuck, on a dead mount.
static int kill_and_reap(struct child *child)
{
    kill(child->pid, SIGKILL);
    g_autofree char *name = g_strdup_printf("/proc/%d", (int)child->pid);
    struct ending *ending = g_new(struct ending, 1);
    *ending = (struct ending){.pid = child->pid};
    child->pid = 0;
    if (!detached_finish(detached_start(name, reap, g_free, ending), nullptr))
        return W_EXITCODE(0, SIGKILL);
    int status = ending->status;
    g_free(ending);
    return status;
}

void child_stop(struct child *child)
{
    if (child->pid > 0)
        kill_and_reap(child);
}

void child_finish(struct child *child)
{
    child_stop(child);
    const int fds[] = {child->answers, child->messages, child->log, child->frame,
                       child->unread_answers};
    close_all(fds, G_N_ELEMENTS(fds));
}

// As Rust, GLib, librsvg, cairo and the C library each put it.
static bool tells_of_no_memory(const char *text)
{
    const char *const signs[] = {"memory allocation of", "failed to allocate", "NoMemory",
                                 "out of memory", g_strerror(ENOMEM)};
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if (strstr(text, signs[i]))
            return true;
    return false;
}

static bool fail_as_dead(struct child *child, GError **error)
{
    int status = kill_and_reap(child);
    char log[LOG_BYTES + 1] = "";
    if (pread(child->log, log, LOG_BYTES, 0) < 0)
        *log = '\0';
    g_strstrip(g_strdelimit(log, "\n", ' '));
    if (tells_of_no_memory(log))
        return memory_exhaust(child->memory_cap, error);
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
        return fail(error, "its decoder was killed, perhaps for lack of memory");
    const char *cause = WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "it exited";
    return fail(error, "its decoder crashed (%s%s%s)", cause, *log ? ": " : "", log);
}

bool child_cap_memory(struct child *child, uint64_t bytes, GError **error)
{
    child->memory_cap = bytes;
    // A sanitizer's or an emulator's own memory would count.
    if (!CAPS_DECODERS)
        return true;
    struct rlimit limit;
    getrlimit(RLIMIT_DATA, &limit);
    limit.rlim_cur = (rlim_t)MIN(bytes, limit.rlim_max);
    return prlimit(child->pid, RLIMIT_DATA, &limit, nullptr) == 0 ||
           fail(error, "its decoder's memory cannot be capped: %s", g_strerror(errno));
}

void child_set_deadline(struct child *child, uint64_t pixels)
{
    const char *chosen = g_getenv("PARALLAXD_DECODE_SECONDS");
    guint64 seconds = DEFAULT_SECONDS;
    if (chosen)
        g_ascii_string_to_unsigned(chosen, 10, 1, MAX_SECONDS, &seconds, nullptr);
    child->allowed_us = (int64_t)(seconds + pixels / PIXELS_A_SECOND) * G_USEC_PER_SEC;
    child->deadline_us = g_get_monotonic_time() + child->allowed_us;
}

static bool wait_for_message(const struct child *child)
{
    struct pollfd pipe = {.fd = child->messages, .events = POLLIN};
    for (;;) {
        int64_t left_ms = (child->deadline_us - g_get_monotonic_time()) / 1000;
        if (left_ms <= 0)
            return false;
        if (poll(&pipe, 1, (int)left_ms) > 0)
            return true;
    }
}

bool child_receive(struct child *child, struct decoder_message *message, GError **error)
{
    if (!wait_for_message(child))
        return fail(error, "takes longer to decode than the limit of %d seconds",
                    (int)(child->allowed_us / G_USEC_PER_SEC));
    if (read(child->messages, message, sizeof *message) != sizeof *message)
        return fail_as_dead(child, error);
    if (message->type != DECODER_ERROR)
        return true;
    g_autofree char *text = g_strndup(message->text, sizeof message->text);
    if (tells_of_no_memory(text))
        return memory_exhaust(child->memory_cap, error);
    return fail(error, "%s", text);
}

void child_answer(const struct child *child, struct decoder_answer answer)
{
    // One that does not get its answer runs out of time.
    if (write(child->answers, &answer, sizeof answer) < 0)
        log_debug("cannot answer the decoder %d: %s", (int)child->pid, g_strerror(errno));
}

bool child_size_frame(const struct child *child, uint64_t bytes, GError **error)
{
    return fix_size(child->frame, bytes) ||
           fail(error, "cannot share memory with its decoder: %s", g_strerror(errno));
}

bool child_read_frame(const struct child *child, void *into, size_t offset, size_t size, bool frees,
                      GError **error)
{
    for (size_t done = 0; done < size; done += COPY_BYTES) {
        size_t count = MIN(size - done, COPY_BYTES);
        off_t at = (off_t)(offset + done);
        if (pread(child->frame, (char *)into + done, count, at) != (ssize_t)count)
            return fail(error, "cannot be had from its decoder: %s", g_strerror(errno));
        if (frees)
            fallocate(child->frame, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, at, (off_t)count);
    }
    return true;
}
