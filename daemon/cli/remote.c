// The commands that talk to a running daemon.
#include "base/memory.h"
#include "cli/export.h"
#include "cli/overwrite.h"
#include "cli/request.h"

int subcommand_tell(const struct arguments *arguments)
{
    ANSWER_SCOPED struct answer answer = {};
    g_autoptr(GError) error = nullptr;
    if (!request_send(arguments->command, arguments, &answer, &error))
        return request_failed(&answer, error);
    const char *warnings = protocol_string(answer.reply, "warnings");
    if (warnings)
        fprintf(stderr, "%s\n", warnings);
    return EXIT_SUCCESS;
}

static void print_display(json_object *display)
{
    printf("\n%s: %sx%s at %s Hz%s\n", reply_member(display, "name"),
           reply_member(display, "width"), reply_member(display, "height"),
           reply_member(display, "refresh_hz"),
           g_str_equal(reply_member(display, "powered"), "true") ? "" : ", switched off");
    if (g_str_equal(reply_member(display, "held"), "true"))
        printf("  Held by a command, until \"parallaxctl resume\"\n");
    if (*reply_member(display, "warning"))
        printf("  Warning: %s\n", reply_member(display, "warning"));
    printf("  Frames:  %s shown, %s missed\n", reply_member(display, "frames"),
           reply_member(display, "missed"));
    printf("  Scene:   %s (%s)\n", reply_member(display, "scene"),
           reply_member(display, "color_path"));
    json_object *layer;
    for (size_t i = 0; (layer = reply_element(display, "layers", i)); i++)
        printf("%s%s", i ? ", " : "  Layers:  ", reply_member(layer, "name"));
    printf("\n");
}

// Returns whether there is an error among them.
static bool print_problems(json_object *status)
{
    bool has_error = false;
    json_object *problem;
    for (size_t i = 0; (problem = reply_element(status, "problems", i)); i++) {
        printf("%s: %s\n", reply_member(problem, "severity"), reply_member(problem, "message"));
        has_error |= g_str_equal(reply_member(problem, "severity"), "error");
    }
    return has_error;
}

int subcommand_health(const struct arguments *arguments)
{
    ANSWER_SCOPED struct answer answer = {};
    g_autoptr(GError) error = nullptr;
    if (!request_send("status", arguments, &answer, &error)) {
        printf("error: %s\n", error->message);
        return EXIT_FAILURE;
    }
    bool has_error = print_problems(answer.reply);
    bool has_any = reply_element(answer.reply, "problems", 0) != nullptr;
    return has_error || (has_any && arguments->strict) ? EXIT_FAILURE : EXIT_SUCCESS;
}

int subcommand_status(const struct arguments *arguments)
{
    ANSWER_SCOPED struct answer answer = {};
    g_autoptr(GError) error = nullptr;
    if (!request_send(arguments->command, arguments, &answer, &error))
        return request_failed(&answer, error);
    json_object *status = answer.reply, *item;
    if (arguments->json) {
        g_autofree char *text = protocol_format(status);
        fputs(text, stdout);
        return EXIT_SUCCESS;
    }
    printf("File:    %s\nReloads: %s\n", reply_member(status, "file"),
           reply_member(status, "reloads"));
    if (!g_str_equal(reply_member(status, "showing"), "file"))
        printf("Showing: %s\n", g_str_equal(reply_member(status, "showing"), "card")
                                    ? "an error screen that names the problem"
                                    : "the last file that loaded");
    if (reply_element(status, "problems", 0))
        printf("\n");
    print_problems(status);
    for (size_t i = 0; (item = reply_element(status, "waiting", i)); i++)
        printf("\n%s\n", json_object_get_string(item));
    for (size_t i = 0; (item = reply_element(status, "displays", i)); i++)
        print_display(item);
    return EXIT_SUCCESS;
}

static GPtrArray *list_files(json_object *reply)
{
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    json_object *uri;
    for (size_t i = 0; (uri = reply_element(reply, "files", i)); i++) {
        char *path = g_filename_from_uri(json_object_get_string(uri), nullptr, nullptr);
        if (path)
            g_ptr_array_add(files, path);
    }
    return files;
}

static bool save_picture(const struct answer *answer, const char *path, GError **error)
{
    struct surface picture = {
        .width = json_object_get_int(json_object_object_get(answer->reply, "width")),
        .height = json_object_get_int(json_object_object_get(answer->reply, "height"))};
    picture.pitch = (size_t)picture.width * sizeof(uint32_t);
    size_t rows = (size_t)picture.height;
    MEMORY_SCOPED uint32_t *pixels = picture.pixels =
        memory_allocate((uint64_t)picture.pitch * rows, error);
    if (!pixels)
        return false;
    if (fread(pixels, picture.pitch, rows, answer->stream) != rows)
        return fail(error, "the daemon broke off");
    g_autoptr(GPtrArray) files = list_files(answer->reply);
    if (!overwrite_check(path, files, error))
        return false;
    struct export *export = export_open(path, 0, error);
    bool saved =
        export && export_add_frame(export, &picture, error) && export_commit(export, error);
    export_destroy(export);
    return saved;
}

int subcommand_screenshot(const struct arguments *arguments)
{
    if (export_format_of(arguments->operand) != EXPORT_PNG)
        program_misused("a screenshot's name ends in .png");
    ANSWER_SCOPED struct answer answer = {};
    g_autoptr(GError) error = nullptr;
    if (!request_send(arguments->command, arguments, &answer, &error))
        return request_failed(&answer, error);
    return save_picture(&answer, arguments->operand, &error) ? EXIT_SUCCESS : program_failed(error);
}
