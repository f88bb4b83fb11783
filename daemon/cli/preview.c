#include "cli/program.h"
#include "output/sdl.h"
#include "play/input_router.h"
#include "service/daemon.h"

// SDL has no descriptor to wait on.
#define POLLING_INTERVAL_NS (8 * NS_PER_MS)

struct preview {
    struct daemon daemon;
    struct input_router input_router;
    struct timer polling;
};

static void on_event(void *data, const struct user_event *event)
{
    struct preview *preview = data;
    input_router_dispatch(&preview->input_router, preview->daemon.players, event);
}

static void poll_sdl(void *data)
{
    struct preview *preview = data;
    if (!sdl_poll(on_event, preview))
        sd_event_exit(preview->daemon.loop, EXIT_SUCCESS);
    timer_set_after(&preview->polling, POLLING_INTERVAL_NS);
}

int main(int argc, char **argv)
{
    g_autofree char *size = nullptr, *rate = nullptr, *date = nullptr, *socket_path = nullptr;
    const GOptionEntry entries[] = {
        {"size", 0, 0, G_OPTION_ARG_STRING, &size, "The panel, before rotation (1920x1080)", "WxH"},
        {"rate", 0, 0, G_OPTION_ARG_STRING, &rate, "Its refresh rate (60)", "HZ"},
        {"date", 0, 0, G_OPTION_ARG_STRING, &date, "The local time to start at (now)",
         "2027-03-01T09:30:00"},
        {"socket", 0, 0, G_OPTION_ARG_FILENAME, &socket_path, "Listen for parallaxctl there",
         "PATH"},
        {},
    };
    g_autoptr(GOptionContext) context = g_option_context_new("[FILE]");
    g_option_context_set_summary(
        context, "Shows a sign in a window for each display, and reloads it when a file is saved.");
    g_option_context_add_main_entries(context, entries, nullptr);
    program_parse_options(context, &argc, &argv);
    if (argc > 2)
        program_misused("one file at a time, and not \"%s\" as well", argv[2]);

    struct backend sdl = backend_virtual(sdl_output_create, "display", program_panel(size, rate));
    sdl.every_host = true;
    struct daemon_options options = {
        .config_path = argc > 1 ? argv[1] : PARALLAXD_CONFIG,
        .socket_path = socket_path,
        .backend = &sdl,
        .kernels = program_kernels(),
        .role = ROLE_PREVIEW,
        .first_power = date ? POWER_BY_HOURS : POWER_ON,
        .date_shift_ns = date ? program_unix_ns(date) - realtime_ns() : 0,
    };
    struct preview preview = {};
    daemon_init(&preview.daemon, &options);
    g_autoptr(GError) error = nullptr;
    if (!sdl_init(&error))
        sd_event_exit(preview.daemon.loop, program_failed(error));
    timer_init(&preview.polling, preview.daemon.loop, poll_sdl, &preview);
    timer_set_after(&preview.polling, 0);
    int status = daemon_run(&preview.daemon);
    timer_finish(&preview.polling);
    return status;
}
