#include "service/load.h"

#include "base/clock.h"
#include "base/thread.h"
#include "scene/schedule.h"
#include "service/access_check.h"
#include "source/playlist_builder.h"

static struct config *read_file(struct load *load)
{
    fonts_rescan();
    config_unref(load->file);
    load->file = config_load(load->path, load->context.files, load->report);
    file_set_look(load->context.files, load->path, load->obstacles, nullptr, nullptr);
    return config_ref(load->file);
}

// Takes the text, which may be null. It stands in for the file, and goes through the same parser.
static struct config *parse_fallback(const struct load *load, GBytes *text)
{
    if (!text)
        return nullptr;
    // What is on the screen already need not be built and drawn again.
    bool is_showing = load->showing && g_bytes_equal(text, load->showing->text);
    struct config *config =
        is_showing ? config_ref(load->showing) : config_parse(load->path, text, load->report);
    g_bytes_unref(text);
    return config;
}

static struct config *read_last_good(const struct load *load)
{
    GBytes *text = fallback_read_last_good(load->context.files, load->obstacles);
    // It would fail as the file just has.
    if (text && load->file && g_bytes_equal(text, load->file->text))
        g_clear_pointer(&text, g_bytes_unref);
    return parse_fallback(load, text);
}

static struct config *read_candidate(struct load *load)
{
    switch (load->candidate) {
    case CANDIDATE_FILE:
    case CANDIDATE_PARTIAL_FILE:
        return read_file(load);
    case CANDIDATE_SHOWING:
        return config_ref(load->showing);
    case CANDIDATE_LAST_GOOD:
    case CANDIDATE_PARTIAL_LAST_GOOD:
        return read_last_good(load);
    case CANDIDATE_ERROR_SCREEN:
        return parse_fallback(
            load, fallback_error_screen(load->error, load->file ? load->file : load->showing));
    case CANDIDATE_PLAIN_ERROR_SCREEN:
        return parse_fallback(load, fallback_error_screen(load->error, nullptr));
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
    // Those of an earlier try, which a file was saved too late for.
    if (load->playlists)
        g_ptr_array_extend_and_steal(load->reusable, g_steal_pointer(&load->playlists));
    finish_candidate(load);
    load->report = report_create();
    if (load->context.cache) {
        build_context_renew(&load->context, load->report);
    } else {
        build_context_init(&load->context, 0, load->report);
        load->obstacles = file_versions_create();
        load->is_futile =
            load->old_obstacles && file_set_has_versions(load->context.files, load->old_obstacles);
    }
    if (!load->is_futile)
        load->config = read_candidate(load);
    load->is_fatal_as_read = report_is_fatal(load->report);
}

// What is showing is built again only for a display whose panel has changed.
static struct playlist *find_built(const struct load *load, const struct target *target)
{
    if (load->config != load->showing)
        return nullptr;
    for (guint i = load->reusable->len; i-- > 0;)
        if (playlist_is_for(load->reusable->pdata[i], load->config, target))
            return load->reusable->pdata[i];
    return nullptr;
}

static GPtrArray *build_playlists(struct load *load)
{
    struct build_context *context = &load->context;
    context->unix_ns = realtime_ns() + load->date_shift_ns;
    for (guint i = 0; i < load->reusable->len; i++)
        build_context_add_playlist(context, load->reusable->pdata[i]);
    GPtrArray *playlists = g_ptr_array_new_with_free_func(playlist_unref);
    for (guint i = 0; i < load->targets->len; i++) {
        const struct target *target = &g_array_index(load->targets, struct target, i);
        struct playlist *built = find_built(load, target);
        g_ptr_array_add(playlists, built ? playlist_ref(built)
                                         : playlist_build(load->config, target, context));
    }
    shortfall_report(context->shortfall, load->report);
    return playlists;
}

// Any picture can be the one that leaves no memory for a layer, or no colours for a scene.
static bool has_shared_fault(const struct playlist *playlist)
{
    for (struct layer_iterator each = {.playlist = playlist}; playlist_next_layer(&each);)
        if (layer_lacks_memory(each.layer) || (!each.layer->config && layer_is_broken(each.layer)))
            return true;
    return false;
}

static void note_obstacles(const struct load *load, const struct playlist *playlist)
{
    bool all_count = has_shared_fault(playlist);
    for (struct layer_iterator each = {.playlist = playlist}; playlist_next_layer(&each);) {
        if (!all_count && !layer_is_broken(each.layer))
            continue;
        for (guint i = 0; i < each.layer->files->len; i++)
            file_versions_put(load->obstacles,
                              &g_array_index(each.layer->files, struct file_version, i));
    }
}

static bool can_be_shown(const struct load *load)
{
    if (report_error_count(load->report) == 0)
        return true;
    if (report_is_fatal(load->report) || !fallback_is_partial(load->candidate))
        return false;
    // An error screen says more than an empty one.
    for (guint i = 0; i < load->playlists->len; i++)
        if (schedule_has_content(load->playlists->pdata[i], load->context.unix_ns))
            return true;
    return false;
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
    // A display or a host name may come with no file changing.
    bool is_fatal = report_is_fatal(load->report);
    if (is_fatal && !load->is_fatal_as_read)
        g_clear_pointer(&load->obstacles, g_array_unref);
    // It would be built only to find more problems, for which nobody is waiting.
    if (is_fatal && (load->is_retry || load->error))
        return;
    load->playlists = build_playlists(load);
    if (load->candidate == CANDIDATE_FILE && load->role == ROLE_SERVICE)
        access_check(load->file, load->report);
    for (guint i = 0; load->obstacles && i < load->playlists->len; i++)
        if (load->playlists->pdata[i])
            note_obstacles(load, load->playlists->pdata[i]);
    if (can_be_shown(load))
        catch_up_clocks(load);
    else
        g_clear_pointer(&load->playlists, g_ptr_array_unref);
    // What cannot show even in part must leave its memory to the next candidate.
    if (report_is_fatal(load->report))
        cache_drop_pixels(load->context.cache);
}

void load_finish(struct load *load)
{
    finish_candidate(load);
    build_context_finish(&load->context);
    g_clear_pointer(&load->reusable, g_ptr_array_unref);
    g_clear_pointer(&load->old_obstacles, g_array_unref);
    g_clear_pointer(&load->obstacles, g_array_unref);
    g_clear_pointer(&load->problems, g_ptr_array_unref);
    config_unref(load->showing);
    config_unref(load->file);
    g_free(load->error);
    g_free(load->warnings);
    *load = (struct load){};
}
