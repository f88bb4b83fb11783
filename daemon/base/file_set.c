#include "base/file_set.h"

#include <pthread.h>
#include <string.h>

#include "base/clock.h"
#include "base/detached.h"
#include "base/memory.h"

#define MAX_LINKS 40

// What the threads that look at files share. A stuck one may outlive the set.
struct knowledge {
    pthread_mutex_t mutex;  // never held during a call to the file system
    GHashTable *real_paths; // by a path whose folder is real
    GHashTable *digests;    // by the bytes of a stamp
};

struct finding {
    struct knowledge *knowledge;
    struct file_version version;
    char *real_folder, *real_path;
    GError *error;
};

struct entry {
    struct detached *call; // that has the finding, or null
    struct finding *finding;
};

struct file_set {
    int64_t began_ns;
    struct knowledge *knowledge;
    pthread_mutex_t mutex; // guards the entries
    GHashTable *entries;   // by path
};

static void version_finish(gpointer version)
{
    g_free(((struct file_version *)version)->path);
}

GArray *file_versions_create(void)
{
    GArray *versions = g_array_new(FALSE, FALSE, sizeof(struct file_version));
    g_array_set_clear_func(versions, version_finish);
    return versions;
}

void file_versions_put(GArray *versions, const struct file_version *version)
{
    struct file_version copy = *version;
    copy.path = g_strdup(version->path);
    for (guint i = versions->len; i-- > 0;)
        if (g_str_equal(g_array_index(versions, struct file_version, i).path, copy.path))
            g_array_remove_index(versions, i);
    g_array_append_val(versions, copy);
}

static void knowledge_finish(gpointer data)
{
    struct knowledge *knowledge = data;
    g_hash_table_unref(knowledge->real_paths);
    g_hash_table_unref(knowledge->digests);
    pthread_mutex_destroy(&knowledge->mutex);
}

static void learn_digest(struct knowledge *knowledge, const struct file_stamp *stamp,
                         struct digest digest)
{
    if (stamp->changed_ns == 0)
        return;
    pthread_mutex_lock(&knowledge->mutex);
    g_hash_table_insert(knowledge->digests, g_bytes_new(stamp, sizeof *stamp),
                        g_memdup2(&digest, sizeof digest));
    pthread_mutex_unlock(&knowledge->mutex);
}

static bool recall_digest(struct knowledge *knowledge, struct file_version *version)
{
    g_autoptr(GBytes) key = g_bytes_new(&version->stamp, sizeof version->stamp);
    pthread_mutex_lock(&knowledge->mutex);
    const struct digest *known = g_hash_table_lookup(knowledge->digests, key);
    if (known)
        version->digest = *known;
    pthread_mutex_unlock(&knowledge->mutex);
    return known != nullptr;
}

// The first answer for a path stands. With a null answer it only asks.
static const char *settle_real_path(struct knowledge *knowledge, const char *path,
                                    const char *answer)
{
    pthread_mutex_lock(&knowledge->mutex);
    if (answer && !g_hash_table_contains(knowledge->real_paths, path))
        g_hash_table_insert(knowledge->real_paths, g_strdup(path), g_strdup(answer));
    const char *settled = g_hash_table_lookup(knowledge->real_paths, path);
    pthread_mutex_unlock(&knowledge->mutex);
    return settled;
}

// What cannot be resolved is left as it is, to fail when it is opened.
static char *resolve(struct knowledge *knowledge, const char *folder, const char *path,
                     int *links_left)
{
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    char *real = g_strdup(g_path_is_absolute(path) ? "/" : folder);
    for (char **name = names; *name; name++) {
        if (!**name || g_str_equal(*name, "."))
            continue;
        g_autofree char *parent = real, *step = g_build_filename(parent, *name, nullptr);
        const char *settled = settle_real_path(knowledge, step, nullptr);
        // The links in /proc lead to more than their text says.
        bool follows = !settled && *links_left > 0 && !g_str_has_prefix(step, "/proc/");
        g_autofree char *target = follows ? g_file_read_link(step, nullptr) : nullptr;
        *links_left -= target != nullptr;
        g_autofree char *found = target ? resolve(knowledge, parent, target, links_left) : nullptr;
        real = g_strdup(settle_real_path(knowledge, step, found ? found : step));
    }
    return real;
}

static void find(void *data)
{
    struct finding *finding = data;
    struct file_version *version = &finding->version;
    g_autofree char *folder = g_path_get_dirname(version->path);
    int links_left = MAX_LINKS;
    finding->real_path = resolve(finding->knowledge, ".", version->path, &links_left);
    finding->real_folder = resolve(finding->knowledge, ".", folder, &links_left);
    version->readable =
        file_stamp(finding->real_path, &version->stamp, &finding->error) &&
        (recall_digest(finding->knowledge, version) ||
         file_digest(finding->real_path, &version->stamp, &version->digest, &finding->error));
    if (version->readable)
        learn_digest(finding->knowledge, &version->stamp, version->digest);
}

static struct finding *finding_create(const struct file_set *set, const char *path)
{
    struct finding *finding = g_new(struct finding, 1);
    *finding = (struct finding){
        .knowledge = g_atomic_rc_box_acquire(set->knowledge),
        .version.path = g_strdup(path),
    };
    return finding;
}

static void finding_destroy(gpointer data)
{
    struct finding *finding = data;
    g_atomic_rc_box_release_full(finding->knowledge, knowledge_finish);
    version_finish(&finding->version);
    g_free(finding->real_folder);
    g_free(finding->real_path);
    g_clear_error(&finding->error);
    g_free(finding);
}

static void entry_destroy(gpointer data)
{
    struct entry *entry = data;
    if (!entry->call || detached_finish(entry->call, nullptr))
        finding_destroy(entry->finding);
    g_free(entry);
}

static void inherit_digest(gpointer stamp, gpointer digest, gpointer knowledge)
{
    learn_digest(knowledge, g_bytes_get_data(stamp, nullptr), *(const struct digest *)digest);
}

struct file_set *file_set_create(struct file_set *before)
{
    struct knowledge *knowledge = g_atomic_rc_box_new(struct knowledge);
    *knowledge = (struct knowledge){
        .mutex = PTHREAD_MUTEX_INITIALIZER,
        .real_paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .digests = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref,
                                         g_free),
    };
    if (before) {
        pthread_mutex_lock(&before->knowledge->mutex);
        g_hash_table_foreach(before->knowledge->digests, inherit_digest, knowledge);
        pthread_mutex_unlock(&before->knowledge->mutex);
    }
    struct file_set *set = g_new(struct file_set, 1);
    *set = (struct file_set){
        .began_ns = monotonic_ns(),
        .knowledge = knowledge,
        .mutex = PTHREAD_MUTEX_INITIALIZER,
        .entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, entry_destroy),
    };
    return set;
}

void file_set_destroy(struct file_set *set)
{
    if (!set)
        return;
    g_hash_table_unref(set->entries);
    g_atomic_rc_box_release_full(set->knowledge, knowledge_finish);
    pthread_mutex_destroy(&set->mutex);
    g_free(set);
}

int64_t file_set_began_ns(const struct file_set *set)
{
    return set->began_ns;
}

void file_set_remember(struct file_set *set, const GArray *versions)
{
    for (guint i = 0; i < versions->len; i++) {
        const struct file_version *version = &g_array_index(versions, struct file_version, i);
        if (version->readable)
            learn_digest(set->knowledge, &version->stamp, version->digest);
    }
}

// Called with the mutex held, as are the next two.
static struct entry *open_entry(struct file_set *set, const char *path)
{
    struct entry *entry = g_hash_table_lookup(set->entries, path);
    if (entry)
        return entry;
    entry = g_new(struct entry, 1);
    entry->finding = finding_create(set, path);
    entry->call = detached_start(path, find, finding_destroy, entry->finding);
    g_hash_table_insert(set->entries, g_strdup(path), entry);
    detached_pause(entry->call);
    return entry;
}

static void set_error(struct finding *finding, GError *error)
{
    finding->error = error;
    finding->version.readable = false;
    finding->version.digest = digest_of(error->message, strlen(error->message));
}

static struct finding *await_finding(struct file_set *set, const char *path)
{
    struct entry *entry = open_entry(set, path);
    GError *error = nullptr;
    if (entry->call && !detached_finish(g_steal_pointer(&entry->call), &error))
        entry->finding = finding_create(set, path);
    if (error || entry->finding->error)
        set_error(entry->finding, error ? error : entry->finding->error);
    return entry->finding;
}

void file_set_expect(struct file_set *set, const char *path)
{
    pthread_mutex_lock(&set->mutex);
    open_entry(set, path);
    pthread_mutex_unlock(&set->mutex);
}

bool file_set_look(struct file_set *set, const char *path, GArray *versions, struct digest *digest,
                   GError **error)
{
    pthread_mutex_lock(&set->mutex);
    const struct finding *finding = await_finding(set, path);
    bool readable = finding->version.readable;
    if (!readable)
        g_propagate_error(error, g_error_copy(finding->error));
    if (digest)
        *digest = finding->version.digest;
    if (versions)
        file_versions_put(versions, &finding->version);
    pthread_mutex_unlock(&set->mutex);
    return readable;
}

// The file may have been saved, or its mount have died, since it was looked at.
static void correct_finding(struct file_set *set, const char *path, GBytes *contents,
                            const GError *error)
{
    struct digest digest = {};
    if (contents)
        digest = digest_of(g_bytes_get_data(contents, nullptr), g_bytes_get_size(contents));
    pthread_mutex_lock(&set->mutex);
    struct finding *finding = await_finding(set, path);
    if (contents && !digest_equal(digest, finding->version.digest)) {
        finding->version.digest = digest;
        finding->version.stamp.changed_ns = 0;
    } else if (!contents && !finding->error) {
        set_error(finding, g_error_copy(error));
    }
    pthread_mutex_unlock(&set->mutex);
}

GBytes *file_set_read(struct file_set *set, const char *path, uint64_t limit, GArray *versions,
                      GError **error)
{
    if (!file_set_look(set, path, versions, nullptr, error))
        return nullptr;
    pthread_mutex_lock(&set->mutex);
    const struct finding *finding = await_finding(set, path);
    g_autofree char *real_path = g_strdup(finding->real_path);
    bool is_too_large = finding->version.stamp.size > limit;
    pthread_mutex_unlock(&set->mutex);

    GError *cause = nullptr;
    GBytes *contents = file_read(real_path, limit, &cause);
    // Those two are the reader's trouble, and not the file's.
    if (contents || !(is_too_large || memory_shortfall(cause)))
        correct_finding(set, path, contents, cause);
    if (cause)
        g_propagate_error(error, cause);
    file_set_look(set, path, versions, nullptr, nullptr);
    return contents;
}

bool file_set_has_versions(struct file_set *set, const GArray *versions)
{
    file_set_remember(set, versions);
    for (guint i = 0; i < versions->len; i++)
        file_set_expect(set, g_array_index(versions, struct file_version, i).path);
    for (guint i = 0; i < versions->len; i++) {
        const struct file_version *version = &g_array_index(versions, struct file_version, i);
        struct digest digest;
        file_set_look(set, version->path, nullptr, &digest, nullptr);
        if (!digest_equal(digest, version->digest))
            return false;
    }
    return true;
}

char *file_set_locate(struct file_set *set, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    pthread_mutex_lock(&set->mutex);
    const char *folder = await_finding(set, path)->real_folder;
    g_autofree char *located = folder ? g_build_filename(folder, name, nullptr) : g_strdup(path);
    pthread_mutex_unlock(&set->mutex);
    return g_canonicalize_filename(located, nullptr);
}
