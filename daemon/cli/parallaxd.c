#include "cli/program.h"
#include "service/daemon.h"

int main(int argc, char **argv)
{
    g_autofree char *config_path = nullptr, *socket_path = nullptr, *headless = nullptr;
    const GOptionEntry entries[] = {
        {"config", 'c', 0, G_OPTION_ARG_FILENAME, &config_path,
         "The INI file (" PARALLAXD_CONFIG ")", "FILE"},
        {"socket", 0, 0, G_OPTION_ARG_FILENAME, &socket_path, "Where to listen for parallaxctl",
         "PATH"},
        {"headless", 0, 0, G_OPTION_ARG_STRING, &headless, "Run on a display in memory",
         "WxH[@HZ]"},
        {},
    };
    g_autoptr(GOptionContext) context = g_option_context_new(nullptr);
    g_option_context_set_summary(
        context, "Shows scrolling layers on a display. SIGHUP reloads the INI file.");
    g_option_context_add_main_entries(context, entries, nullptr);
    program_parse_options(context, &argc, &argv);
    if (argc > 1)
        program_misused("\"%s\" is no option; name an INI file with -c", argv[1]);

    struct mode mode = {.refresh_mhz = 60000};
    program_parse_value("--headless", &value_mode, headless, &mode);
    if (headless && !mode.width)
        program_misused("--headless needs a size, such as 1920x1080");
    if (!socket_path)
        socket_path = protocol_default_socket();
    const struct panel panel = {
        .width = mode.width, .height = mode.height, .refresh_mhz = mode.refresh_mhz};
    struct backend memory = backend_virtual(output_create_in_memory, "headless", panel);
    struct daemon_options options = {
        .config_path = config_path ? config_path : PARALLAXD_CONFIG,
        .socket_path = socket_path,
        .backend = headless ? &memory : &kms_backend,
        .kernels = program_kernels(),
        .role = g_getenv("NOTIFY_SOCKET") ? ROLE_SERVICE : ROLE_TERMINAL,
    };
    struct daemon daemon;
    daemon_init(&daemon, &options);
    return daemon_run(&daemon);
}
