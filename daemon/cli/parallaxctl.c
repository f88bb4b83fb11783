#include <string.h>

#include "base/spelling.h"
#include "cli/subcommands.h"
#include "output/listing.h"

static int subcommand_outputs([[maybe_unused]] const struct arguments *arguments)
{
    g_autoptr(GError) error = nullptr;
    return listing_print(stdout, &error) ? EXIT_SUCCESS : program_failed(error);
}

#define SCENE_OPTIONS "size rate scene display date"

static const struct command {
    const char *name;
    const char *operand; // in brackets if it may be left out
    const char *options; // between spaces
    const char *summary;
    int (*run)(const struct arguments *arguments);
} commands[] = {
    {"check", "[FILE]", SCENE_OPTIONS " json strict",
     "Load all that the daemon would, and report every problem", subcommand_check},
    {"render", "[FILE]", SCENE_OPTIONS " output frame frames panel", "Write frames to a file",
     subcommand_render},
    {"bench", "[FILE]", SCENE_OPTIONS " frame frames json", "Time a frame on this machine",
     subcommand_bench},
    {"outputs", "", "", "List cards, connectors and modes", subcommand_outputs},
    {"status", "", "json", "Say what the daemon is showing", subcommand_status},
    {"health", "", "strict", "List what is wrong now, and fail on an error", subcommand_health},
    {"metrics", "", "", "Print the status for Prometheus", subcommand_metrics},
    {"reload", "", "", "Have the daemon read its file again, and wait for the verdict",
     subcommand_tell},
    {"screenshot", "OUT.png", "panel display", "Save what the daemon is showing",
     subcommand_screenshot},
    {"show", "SCENE", "display", "Show this scene, until resume", subcommand_tell},
    {"next", "", "display", "Go on to the next scene", subcommand_tell},
    {"on", "", "display", "Keep the screen on, until resume", subcommand_tell},
    {"off", "", "display", "Keep the screen off, until resume", subcommand_tell},
    {"resume", "", "display", "Go back to the schedule", subcommand_tell},
};

static struct arguments arguments;

static const GOptionEntry options[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &arguments.output,
     "Where to render to: .png (one frame), .webp (animated), .y4m or - (video)", "OUT"},
    {"size", 0, 0, G_OPTION_ARG_STRING, &arguments.size, "The panel, before rotation (1920x1080)",
     "WxH"},
    {"rate", 0, 0, G_OPTION_ARG_STRING, &arguments.rate, "Its refresh rate (60)", "HZ"},
    {"scene", 0, 0, G_OPTION_ARG_FILENAME, &arguments.scene,
     "This scene, whatever the schedule says", "NAME"},
    {"display", 0, 0, G_OPTION_ARG_FILENAME, &arguments.display, "Only this display", "NAME"},
    {"date", 0, 0, G_OPTION_ARG_STRING, &arguments.date, "The local time at frame 0 (now)",
     "2027-03-01T09:30:00"},
    {"frame", 0, 0, G_OPTION_ARG_STRING, &arguments.frame, "The first frame (0)", "N"},
    {"frames", 0, 0, G_OPTION_ARG_STRING, &arguments.frames, "How many frames", "K"},
    {"panel", 0, 0, G_OPTION_ARG_NONE, &arguments.panel,
     "The picture as it is scanned out, not upright", nullptr},
    {"json", 0, 0, G_OPTION_ARG_NONE, &arguments.json, "Answer in JSON", nullptr},
    {"strict", 0, 0, G_OPTION_ARG_NONE, &arguments.strict, "Fail on a warning too", nullptr},
    {"socket", 0, 0, G_OPTION_ARG_FILENAME, &arguments.socket, "The daemon's control socket",
     "PATH"},
    {},
};

static const struct command *find_command(const char *name)
{
    struct spelling spelling = {.word = name};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (g_str_equal(name, commands[i].name))
            return &commands[i];
        spelling_offer(&spelling, commands[i].name);
    }
    g_autofree char *hint = spelling_hint(&spelling);
    program_misused("\"%s\" is no command%s", name, hint);
}

// The socket may be named for any command, so that an alias can carry it.
static void check_options(const struct command *command)
{
    g_auto(GStrv) allowed = g_strsplit(command->options, " ", -1);
    for (const GOptionEntry *option = options; option->long_name; option++) {
        bool given = option->arg == G_OPTION_ARG_NONE ? *(gboolean *)option->arg_data
                                                      : *(char **)option->arg_data != nullptr;
        if (given && option->arg_data != &arguments.socket &&
            !g_strv_contains((const char *const *)allowed, option->long_name))
            program_misused("%s has no option --%s", command->name, option->long_name);
    }
}

static void parse_command_line(int *argc, char ***argv)
{
    g_autoptr(GString) summary = g_string_new("Commands:");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autofree char *usage = g_strjoin(" ", commands[i].name, commands[i].operand, nullptr);
        g_string_append_printf(summary, "\n  %-20s%s", usage, commands[i].summary);
        g_auto(GStrv) names = g_strsplit(commands[i].options, " ", -1);
        for (char **name = names; *name; name++)
            g_string_append_printf(summary, "%s--%s",
                                   name == names ? "\n                        " : " ", *name);
    }
    g_autoptr(GOptionContext) context = g_option_context_new("COMMAND");
    g_option_context_set_summary(context, summary->str);
    g_option_context_set_description(context, "FILE is " PARALLAXD_CONFIG " unless it is given.");
    g_option_context_add_main_entries(context, options, nullptr);
    program_parse_options(context, argc, argv);
}

int main(int argc, char **argv)
{
    static char help[] = "--help";
    if (argc > 1 && g_str_equal(argv[1], "help"))
        argv[1] = help;
    parse_command_line(&argc, &argv);
    if (argc < 2)
        program_misused("a command is missing");
    const struct command *command = find_command(argv[1]);
    int most = *command->operand ? 3 : 2;
    if (argc > most)
        program_misused("%s does not expect \"%s\"", command->name, argv[most]);
    if (argc < most && *command->operand != '[')
        program_misused("%s needs %s", command->name, command->operand);
    check_options(command);
    arguments.command = command->name;
    arguments.operand = argc > 2 ? argv[2] : nullptr;
    return command->run(&arguments);
}
