#include "service/access_check.h"

#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/detached.h"

#define SERVICE_USER "parallaxd"

struct user {
    bool exists;
    uid_t uid;
    gid_t gid;
};

static bool is_closed(const char *path, const struct user *user)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    int shift = user->exists && status.st_uid == user->uid   ? 6
                : user->exists && status.st_gid == user->gid ? 3
                                                             : 0;
    return !(status.st_mode >> shift & (S_ISDIR(status.st_mode) ? S_IXOTH : S_IROTH));
}

// Null if nothing is in the way.
static char *find_obstacle(const char *given, const struct user *user)
{
    static const char *const hidden[] = {"/home/", "/root/", "/run/user/", "/tmp/", "/var/tmp/"};
    g_autofree char *path = realpath(given, nullptr);
    if (!path)
        path = g_canonicalize_filename(given, nullptr);
    for (size_t i = 0; i < G_N_ELEMENTS(hidden); i++)
        if (g_str_has_prefix(path, hidden[i]))
            return g_strdup_printf("it sees nothing in %s", hidden[i]);
    for (char *end = path + strlen(path); end > path; end = strrchr(path, '/')) {
        *end = '\0';
        if (is_closed(path, user))
            return g_strdup_printf("%s is closed to the user " SERVICE_USER, path);
    }
    return nullptr;
}

struct question {
    struct user user;
    char *path, *obstacle;
};

static void question_destroy(gpointer data)
{
    struct question *question = data;
    g_free(question->path);
    g_free(question->obstacle);
    g_free(question);
}

static void answer_question(void *data)
{
    struct question *question = data;
    question->obstacle = find_obstacle(question->path, &question->user);
}

struct inspection {
    struct user user;
    struct report *report;
    bool is_stuck; // on a dead mount, which a hint is not worth waiting for twice
};

static char *ask_for_obstacle(struct inspection *inspection, const char *path)
{
    if (inspection->is_stuck)
        return nullptr;
    struct question *question = g_new(struct question, 1);
    *question = (struct question){.user = inspection->user, .path = g_strdup(path)};
    inspection->is_stuck = !detached_finish(
        detached_start(path, answer_question, question_destroy, question), nullptr);
    if (inspection->is_stuck)
        return nullptr;
    char *obstacle = g_steal_pointer(&question->obstacle);
    question_destroy(question);
    return obstacle;
}

static void check_file(void *data, struct place place, const char *path)
{
    struct inspection *inspection = data;
    g_autofree char *obstacle = ask_for_obstacle(inspection, path);
    if (obstacle)
        report_warning(
            inspection->report, place,
            "the service may not read %s, as %s; put it under /etc/parallaxd or /srv, readable by all",
            path, obstacle);
}

void access_check(const struct config *config, struct report *report)
{
    const struct passwd *user = getpwnam(SERVICE_USER);
    struct inspection inspection = {.report = report};
    if (user)
        inspection.user = (struct user){.exists = true, .uid = user->pw_uid, .gid = user->pw_gid};
    g_autofree char *obstacle = ask_for_obstacle(&inspection, config->path);
    if (!obstacle)
        config_visit_files(config, check_file, &inspection);
}
