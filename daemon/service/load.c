#include "service/load.h"

#include "base/clock.h"
#include "base/thread.h"
#include "service/access_check.h"
#include "source/playlist_builder.h"

static struct config *read_file(struct load *load)
{
    fonts_rescan();
    load->file = config_load(load->path, load->report);
    if (load->file && load->role == ROLE_SERVICE)
        access_check(load->file, load->report);
    return config_ref(load->file);
}

// Takes the text, which may be NULL. It stands in for the file, and goes through the same parser.
static struct config *parse_fallback(const struct load *load, GBytes *text)
{
    if (!text)
        return NULL;
    // What is on the screen already need not be built and drawn again.
    bool is_showing = load->showing && g_bytes_equal(text, load->showing->text);
    struct config *config =
        is_showing ? config_ref(load->showing) : config_parse(load->path, text, load->report);
    g_bytes_unref(text);
    return config;
}

static struct config *read_candidate(struct load *load)
{
    switch (load->candidate) {
    case CANDIDATE_FILE:
        return read_file(load);
    case CANDIDATE_SHOWING:
        return config_ref(load->showing);
    case CANDIDATE_LAST_GOOD:
        return parse_fallback(load, fallback_read_last_good());
    case CANDIDATE_ERROR_SCREEN:
        return parse_fallback(
            load, fallback_error_screen(load->error, load->file ? load->file : load->showing));
    case CANDIDATE_PLAIN_ERROR_SCREEN:
        return parse_fallback(load, fallback_error_screen(load->error, NULL));
    default:
        g_assert_not_reached();
    }
}

static void finish_candidate(struct load *load)
{
    g_clear_pointer(&load->playlists, g_ptr_array_unref);
    g_clear_pointer(&load->targets, g_array_unref);
    g_clear_pointer(&load->config, config_unref);
    g_clear_pointer(&load->report, report_destroy);
}

void load_read(struct load *load)
{
    assert_off_loop();
    finish_candidate(load);
    load->report = report_create();
    load->config = read_candidate(load);
}

// What is showing is built again only for a display whose panel has changed.
static struct playlist *find_built(const struct load *load, const struct target *target)
{
    if (load->config != load->showing)
        return NULL;
    for (guint i = load->reusable->len; i-- > 0;)
        if (playlist_is_for(load->reusable->pdata[i], load->config, target))
            return load->reusable->pdata[i];
    return NULL;
}

static GPtrArray *build_playlists(const struct load *load)
{
    BUILD_CONTEXT_SCOPED struct build_context context;
    build_context_init(&context, realtime_ns() + load->date_shift_ns, load->report);
    context.lenient = !load->strict || load->candidate != CANDIDATE_FILE;
    for (guint i = 0; i < load->reusable->len; i++)
        cache_add_playlist(context.cache, load->reusable->pdata[i]);
    GPtrArray *playlists = g_ptr_array_new_with_free_func(playlist_unref);
    for (guint i = 0; i < load->targets->len; i++) {
        const struct target *target = &g_array_index(load->targets, struct target, i);
        struct playlist *built = find_built(load, target);
        g_ptr_array_add(playlists, built ? playlist_ref(built)
                                         : playlist_build(load->config, target, &context));
    }
    if (report_error_count(load->report) > 0)
        g_clear_pointer(&playlists, g_ptr_array_unref);
    return playlists;
}

// The clocks on the screen went on during a slow build, and must not be set back by it.
static void catch_up_clocks(const struct load *load)
{
    const struct change_event now = {.unix_ns = realtime_ns() + load->date_shift_ns};
    g_autoptr(GHashTable) successors =
        playlists_build_successors(load->playlists, &now, load->report);
    for (guint i = 0; g_hash_table_size(successors) > 0 && i < load->playlists->len; i++) {
        struct playlist *old = load->playlists->pdata[i];
        load->playlists->pdata[i] = playlist_replace_layers(old, successors);
        playlist_unref(old);
    }
}

void load_build(struct load *load)
{
    load->playlists = build_playlists(load);
    if (load->playlists)
        catch_up_clocks(load);
}

void load_finish(struct load *load)
{
    finish_candidate(load);
    g_clear_pointer(&load->reusable, g_ptr_array_unref);
    config_unref(load->showing);
    config_unref(load->file);
    g_free(load->error);
    g_free(load->warnings);
    *load = (struct load){0};
}
