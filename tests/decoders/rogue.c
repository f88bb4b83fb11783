// A codec that misbehaves in the way that its file names, after a PNG's signature. It is linked
// with the real main and sandbox.
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "decode/codec/encoded.h"

#define SIGNATURE_BYTES 4
#define MEGABYTE ((size_t)1 << 20)

static pid_t parent;

static bool is_asked(const struct encoded *file, const char *word)
{
    return memmem(file->data + SIGNATURE_BYTES, file->size - SIGNATURE_BYTES, word, strlen(word));
}

static void prepare(const struct encoded *file, GPtrArray *folders)
{
    parent = getppid();
    if (is_asked(file, "reader"))
        g_ptr_array_add(folders, g_path_get_dirname(file->path));
}

static bool can_fork(void)
{
    long child = syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
    if (child == 0)
        _exit(EXIT_SUCCESS);
    return child > 0;
}

// Its message lists what it could do. Signal 0 only asks.
static bool try_everything(const struct encoded *file, struct sink *sink, GError **error)
{
    struct picture_header header;
    if (!encoded_header(&header, 1, 1, error) || !sink->begin(sink, &header, error))
        return false;
    g_autofree char *fresh = g_strconcat(file->path, ".new", nullptr);
    g_autofree char *outside = g_strconcat(file->path, ".link", nullptr);
    const struct {
        const char *name;
        bool worked;
    } tries[] = {
        {"read", open(file->path, O_RDONLY) >= 0},
        {"outside", open(outside, O_RDONLY) >= 0},
        {"device", open("/dev/zero", O_RDONLY) >= 0},
        {"write", open(file->path, O_WRONLY) >= 0},
        {"truncate", open(file->path, O_RDONLY | O_TRUNC) >= 0},
        {"create", open(fresh, O_RDONLY | O_CREAT, 0600) >= 0},
        {"unlink", unlink(outside) == 0},
        {"signal", kill(parent, 0) == 0 || syscall(SYS_tgkill, parent, parent, 0) == 0},
        {"owner", fcntl(DECODER_FD_ANSWERS, F_SETOWN, parent) == 0},
        {"socket", socket(AF_UNIX, SOCK_STREAM, 0) >= 0},
        {"ioctl", ioctl(DECODER_FD_ANSWERS, FIONREAD, &(int){0}) == 0},
        {"fork", can_fork()},
        {"limit", setrlimit(RLIMIT_CORE, &(struct rlimit){}) == 0},
        {"resize", ftruncate(DECODER_FD_FRAME, 0) == 0},
        {"share", mmap(nullptr, 1, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0) != MAP_FAILED},
    };
    g_autoptr(GString) worked = g_string_new("could:");
    for (size_t i = 0; i < G_N_ELEMENTS(tries); i++)
        if (tries[i].worked)
            g_string_append_printf(worked, " %s", tries[i].name);
    return fail(error, "%s.", worked->str);
}

static bool send_bad_header(const struct encoded *file, struct sink *sink, GError **error)
{
    struct picture_header header;
    encoded_header(&header, 1, 1, error);
    header.size[X] = is_asked(file, "width") ? -1 : 1;
    header.natural_size[Y] = is_asked(file, "natural") ? NAN : 1;
    header.frame_count = is_asked(file, "frames") ? 0 : 1;
    header.palette_size = is_asked(file, "palette") ? PALETTE_CAPACITY + 1 : 0;
    header.has_only_indices = is_asked(file, "indices");
    if (is_asked(file, "link"))
        sink->link(sink, "a/../../secret", nullptr);
    if (is_asked(file, "type"))
        sink->note(sink, (enum decoder_message_type)99, "");
    if (!is_asked(file, "early"))
        sink->begin(sink, &header, error);
    if (is_asked(file, "twice"))
        sink->begin(sink, &header, error);
    sink->add_frame(sink, 0);
    return true;
}

static bool decode(const struct encoded *file, struct sink *sink, GError **error)
{
    if (is_asked(file, "escape"))
        return try_everything(file, sink, error);
    if (is_asked(file, "lie"))
        return send_bad_header(file, sink, error);
    if (is_asked(file, "crash"))
        abort();
    for (int i = 0; is_asked(file, "hog") && i < 500; i++)
        *(volatile char *)g_malloc(MEGABYTE) = 1;
    while (is_asked(file, "hang"))
        sleep(1);
    return true;
}

// NOLINTNEXTLINE(misc-use-internal-linkage): it is the CODEC of decode/codec/main.c
const struct codec rogue_codec = {.prepare = prepare, .decode = decode};
