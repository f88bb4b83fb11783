#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "cli/export.h"
#include "cli/offline.h"
#include "cli/overwrite.h"
#include "play/snapshot.h"

#define CLIP_SECONDS 5
#define PROGRESS_INTERVAL_NS (500 * NS_PER_MS)

struct progress {
    int64_t total, start_ns, shown_ns;
};

static volatile sig_atomic_t interruption;

static void on_interruption(int number)
{
    interruption = number;
}

// So that no half-written file is left behind. A second signal ends the program at once.
static void catch_interruptions(void)
{
    const struct sigaction action = {.sa_handler = on_interruption, .sa_flags = (int)SA_RESETHAND};
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
}

static void show_progress(struct progress *progress, int64_t done)
{
    int64_t now_ns = monotonic_ns();
    if (now_ns - progress->shown_ns < PROGRESS_INTERVAL_NS || !isatty(STDERR_FILENO))
        return;
    progress->shown_ns = now_ns;
    double seconds_each = (double)(now_ns - progress->start_ns) / NS_PER_SECOND / (double)done;
    fprintf(stderr, "\r\033[KFrame %" G_GINT64_FORMAT " of %" G_GINT64_FORMAT ", %.0f s left", done,
            progress->total, seconds_each * (double)(progress->total - done));
}

static bool render(struct offline *offline, const struct arguments *arguments, int64_t first,
                   int64_t count, GError **error)
{
    const struct sequencer *sequencer = &offline->playback.sequencer;
    struct progress progress = {.total = count, .start_ns = monotonic_ns()};
    progress.shown_ns = progress.start_ns;
    struct snapshot snapshot;
    struct export *export = nullptr;
    if (snapshot_init(&snapshot, sequencer->playlist, !arguments->panel, error))
        export =
            export_open(arguments->output, sequencer->playlist->target.panel.refresh_mhz, error);
    bool written = export != nullptr;
    for (int64_t i = 0; written && i < count; i++) {
        offline_seek(offline, first + i);
        struct frame_state state = playback_frame(&offline->playback);
        snapshot_draw(&snapshot, sequencer_is_powered(sequencer) ? &state : nullptr);
        if (i == 0 && !sequencer_is_powered(sequencer))
            fprintf(stderr, "The picture is black: this time is outside the display's hours.\n");
        written = export_add_frame(export, snapshot_picture(&snapshot), error) && !interruption;
        show_progress(&progress, i + 1);
    }
    written = written && export_commit(export, error);
    if (progress.shown_ns != progress.start_ns)
        fputs("\r\033[K", stderr);
    export_destroy(export);
    snapshot_finish(&snapshot);
    return written;
}

int subcommand_render(const struct arguments *arguments)
{
    enum export_format format =
        arguments->output ? export_format_of(arguments->output) : EXPORT_UNKNOWN;
    if (format == EXPORT_UNKNOWN)
        program_misused("render needs -o with a name that ends in .png, .webp or .y4m, or -o -");
    if (g_str_equal(arguments->output, "-") && isatty(STDOUT_FILENO))
        program_misused("-o - writes video; pipe it into a player or a file");
    int64_t clip = ratio_round(ratio_of(
        (int64_t)CLIP_SECONDS * program_panel(nullptr, arguments->rate).refresh_mhz, 1000));
    int64_t first = offline_count("--frame", arguments->frame, 0, 0);
    int64_t count =
        offline_count("--frames", arguments->frames, 1, format == EXPORT_PNG ? 1 : MAX(clip, 1));
    if (format == EXPORT_PNG && count > 1)
        program_misused("a PNG file holds one frame; render to .webp or .y4m");
    OFFLINE_SCOPED struct offline offline;
    if (!offline_init(&offline, arguments, REACH_WALL_OR_DISPLAY))
        return EXIT_FAILURE;
    g_autoptr(GError) error = nullptr;
    g_autoptr(GPtrArray) files = playlist_list_files(offline_playlist(&offline));
    if (!overwrite_check(arguments->output, files, &error))
        return program_failed(error);
    catch_interruptions();
    bool rendered = render(&offline, arguments, first, count, &error);
    if (interruption)
        raise(interruption);
    return rendered ? EXIT_SUCCESS : program_failed(error);
}
