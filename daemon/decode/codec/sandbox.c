#include "decode/codec/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/landlock.h>
#include <sched.h>
#include <seccomp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "decode/protocol.h"

#define ARGUMENT_IS(number, value) SCMP_CMP(number, SCMP_CMP_EQ, (scmp_datum_t)(value))
#define ARGUMENT_BITS(number, mask, bits) SCMP_CMP(number, SCMP_CMP_MASKED_EQ, mask, bits)

// Between spaces. Those that an architecture lacks are passed over.
static const char computing_calls[] =
    "brk munmap mremap mprotect madvise read close futex futex_time64 exit exit_group "
    "restart_syscall rt_sigaction rt_sigprocmask rt_sigreturn sigreturn sigaltstack getpid gettid "
    "getrandom clock_gettime clock_gettime64 gettimeofday clock_nanosleep clock_nanosleep_time64 "
    "nanosleep sched_yield sched_getaffinity set_robust_list rseq sysinfo";
static const char reading_calls[] =
    "pread64 lseek _llseek fstat fstat64 newfstatat fstatat64 stat stat64 lstat lstat64 statx "
    "fstatfs fstatfs64 access faccessat faccessat2 readlink readlinkat getdents64 getcwd getuid "
    "getuid32 geteuid geteuid32 getgid getgid32 getegid getegid32 uname";

void sandbox_tie_to_parent(void)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){});
    int fd = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    if (fd >= 0) {
        dprintf(fd, "1000");
        close(fd);
    }
}

static void allow_folder(int ruleset, const char *folder)
{
    const struct landlock_path_beneath_attr rule = {
        .allowed_access = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR,
        .parent_fd = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC),
    };
    if (rule.parent_fd < 0)
        return;
    syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    close(rule.parent_fd);
}

// seccomp cannot tell one path from another. On a kernel without Landlock, all can be read.
static void confine_reading(const GPtrArray *folders)
{
    const struct landlock_ruleset_attr handled = {
        .handled_access_fs = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR,
    };
    int ruleset = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    if (ruleset < 0)
        return;
    for (guint i = 0; i < folders->len; i++)
        allow_folder(ruleset, folders->pdata[i]);
    syscall(SYS_landlock_restrict_self, ruleset, 0);
    close(ruleset);
}

// A rule that cannot be added leaves its call forbidden.
static void allow_all(scmp_filter_ctx filter, const char *names)
{
    g_auto(GStrv) list = g_strsplit(names, " ", -1);
    for (char **name = list; *name; name++)
        seccomp_rule_add(filter, SCMP_ACT_ALLOW, seccomp_syscall_resolve_name(*name), 0);
}

static void allow_if(scmp_filter_ctx filter, int call, struct scmp_arg_cmp condition)
{
    seccomp_rule_add(filter, SCMP_ACT_ALLOW, call, 1, condition);
}

static void allow_computing(scmp_filter_ctx filter)
{
    allow_all(filter, computing_calls);
    allow_if(filter, SCMP_SYS(write), ARGUMENT_IS(0, DECODER_FD_MESSAGES));
    allow_if(filter, SCMP_SYS(write), ARGUMENT_IS(0, DECODER_FD_OUTPUT));
    allow_if(filter, SCMP_SYS(write), ARGUMENT_IS(0, DECODER_FD_LOG));
    allow_if(filter, SCMP_SYS(writev), ARGUMENT_IS(0, DECODER_FD_LOG));
    allow_if(filter, SCMP_SYS(tgkill), ARGUMENT_IS(0, getpid())); // for abort()

    // Anonymous memory that is shared, or that grows down, would not count towards the cap.
    const int mapping_calls[] = {SCMP_SYS(mmap), SCMP_SYS(mmap2)};
    for (size_t i = 0; i < G_N_ELEMENTS(mapping_calls); i++) {
        allow_if(filter, mapping_calls[i], ARGUMENT_BITS(3, MAP_SHARED | MAP_GROWSDOWN, 0));
        allow_if(filter, mapping_calls[i], ARGUMENT_BITS(3, MAP_ANONYMOUS | MAP_GROWSDOWN, 0));
    }

    // Threads, but no processes. The flags of clone3 cannot be seen, so the C library is sent on.
    allow_if(filter, SCMP_SYS(clone), ARGUMENT_BITS(0, CLONE_THREAD, CLONE_THREAD));
    seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(clone3), 0);
}

static void allow_reading(scmp_filter_ctx filter)
{
    const scmp_datum_t writing = O_ACCMODE | O_CREAT | O_TRUNC;
    allow_all(filter, reading_calls);
    allow_if(filter, SCMP_SYS(open), ARGUMENT_BITS(1, writing, O_RDONLY));
    allow_if(filter, SCMP_SYS(openat), ARGUMENT_BITS(2, writing, O_RDONLY));
    // Other commands can have signals sent to any process.
    const int commands[] = {F_GETFD, F_SETFD, F_GETFL};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        allow_if(filter, SCMP_SYS(fcntl), ARGUMENT_IS(1, commands[i]));
        allow_if(filter, SCMP_SYS(fcntl64), ARGUMENT_IS(1, commands[i]));
    }
}

bool sandbox_enter(const GPtrArray *folders, GError **error)
{
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    // An emulator such as qemu-user has no seccomp to offer.
    if (prctl(PR_GET_SECCOMP) < 0 && errno == EINVAL)
        return true;
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(EPERM));
    if (!filter)
        return fail(error, "its decoder cannot make a sandbox");
    allow_computing(filter);
    if (folders->len > 0) {
        confine_reading(folders);
        allow_reading(filter);
    }
    int result = seccomp_load(filter);
    seccomp_release(filter);
    return result == 0 ||
           fail(error, "its decoder cannot enter its sandbox: %s", g_strerror(-result));
}
