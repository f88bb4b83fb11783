#include "service/access_check.h"

#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define SERVICE_USER "parallaxd"

static bool is_closed(const char *path, const struct passwd *user)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    int shift = user && status.st_uid == user->pw_uid   ? 6
                : user && status.st_gid == user->pw_gid ? 3
                                                        : 0;
    return !(status.st_mode >> shift & (S_ISDIR(status.st_mode) ? S_IXOTH : S_IROTH));
}

// NULL if nothing is in the way.
static char *find_obstacle(const char *given, const struct passwd *user)
{
    static const char *const hidden[] = {"/home/", "/root/", "/run/user/", "/tmp/", "/var/tmp/"};
    g_autofree char *path = realpath(given, NULL);
    if (!path)
        path = g_canonicalize_filename(given, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(hidden); i++)
        if (g_str_has_prefix(path, hidden[i]))
            return g_strdup_printf("it sees nothing in %s", hidden[i]);
    for (char *end = path + strlen(path); end > path; end = strrchr(path, '/')) {
        *end = '\0';
        if (is_closed(path, user))
            return g_strdup_printf("%s is closed to the user " SERVICE_USER, path);
    }
    return NULL;
}

struct inspection {
    const struct passwd *user; // NULL if there is none
    struct report *report;
};

static void check_file(void *data, struct place place, const char *path)
{
    const struct inspection *inspection = data;
    g_autofree char *obstacle = find_obstacle(path, inspection->user);
    if (obstacle)
        report_warning(
            inspection->report, place,
            "the service may not read %s, as %s; put it under /etc/parallaxd or /srv, readable by all",
            path, obstacle);
}

void access_check(const struct config *config, struct report *report)
{
    struct inspection inspection = {.user = getpwnam(SERVICE_USER), .report = report};
    g_autofree char *obstacle = find_obstacle(config->path, inspection.user);
    if (!obstacle)
        config_visit_files(config, check_file, &inspection);
}
