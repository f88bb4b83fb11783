// The commands that talk to a running daemon.
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/memory.h"
#include "cli/export.h"
#include "cli/subcommands.h"
#include "ipc/protocol.h"

#define ANSWER_SECONDS 10
#define RELOAD_SECONDS 300

struct answer {
    FILE *stream; // just past the reply's line
    json_object *reply;
};

static void answer_finish(struct answer *answer)
{
    if (answer->stream)
        fclose(answer->stream);
    json_object_put(answer->reply);
}
#define ANSWER_SCOPED __attribute__((cleanup(answer_finish)))

static int connect_to_daemon(const struct arguments *arguments, GError **error)
{
    g_autofree char *own = protocol_default_socket();
    const char *path = g_file_test(own, G_FILE_TEST_EXISTS) ? own : protocol_service_socket;
    path = arguments->socket ? arguments->socket : path;
    struct sockaddr_un address;
    if (!protocol_address(&address, path, error))
        return -1;
    int fd = protocol_connect(&address);
    if (fd < 0)
        error_set(error, "cannot reach the daemon at %s: %s; %s", path, g_strerror(errno),
                  errno == EACCES ? "try sudo" : "is it running?");
    return fd;
}

// Prints what went wrong.
static bool ask(const struct arguments *arguments, struct answer *answer)
{
    g_autoptr(GError) error = NULL;
    int fd = connect_to_daemon(arguments, &error);
    if (fd < 0)
        return !program_failed(error);
    struct timeval patience = {
        .tv_sec = g_str_equal(arguments->command, "reload") ? RELOAD_SECONDS : ANSWER_SECONDS};
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);

    g_autoptr(json_object) request = json_object_new_object();
    protocol_add_string(request, "command", arguments->command);
    protocol_add_string(request, "display", arguments->display);
    if (g_str_equal(arguments->command, "show"))
        protocol_add_string(request, "scene", arguments->operand);
    json_object_object_add(request, "panel", json_object_new_boolean(arguments->panel));
    g_autofree char *text = protocol_format(request);
    // If this fails, the daemon has refused at once, and its reason is there to be read.
    send(fd, text, strlen(text), MSG_NOSIGNAL);

    g_autofree char *line = NULL;
    answer->stream = fdopen(fd, "r");
    ssize_t length = answer->stream ? getline(&line, &(size_t){0}, answer->stream) : -1;
    answer->reply = length > 0 ? protocol_parse(line, (size_t)length) : NULL;
    const char *failure = answer->reply ? protocol_string(answer->reply, "failure")
                                        : "parallaxctl: the daemon gave no answer";
    if (failure)
        fprintf(stderr, "%s\n", failure);
    return !failure;
}

int subcommand_tell(const struct arguments *arguments)
{
    ANSWER_SCOPED struct answer answer = {0};
    if (!ask(arguments, &answer))
        return EXIT_FAILURE;
    const char *warnings = protocol_string(answer.reply, "warnings");
    if (warnings)
        fprintf(stderr, "%s\n", warnings);
    return EXIT_SUCCESS;
}

static const char *member(json_object *object, const char *name)
{
    const char *text = json_object_get_string(json_object_object_get(object, name));
    return text ? text : "";
}

static json_object *element(json_object *object, const char *name, size_t index)
{
    json_object *array = json_object_object_get(object, name);
    return json_object_is_type(array, json_type_array) ? json_object_array_get_idx(array, index)
                                                       : NULL;
}

static void print_display(json_object *display)
{
    printf("\n%s: %sx%s at %s Hz%s\n", member(display, "name"), member(display, "width"),
           member(display, "height"), member(display, "refresh_hz"),
           g_str_equal(member(display, "powered"), "true") ? "" : ", switched off");
    if (g_str_equal(member(display, "held"), "true"))
        printf("  Held by a command, until \"parallaxctl resume\"\n");
    if (*member(display, "warning"))
        printf("  Warning: %s\n", member(display, "warning"));
    printf("  Frames:  %s shown, %s missed\n", member(display, "frames"),
           member(display, "missed"));
    printf("  Scene:   %s (%s)\n", member(display, "scene"), member(display, "color_path"));
    json_object *layer;
    for (size_t i = 0; (layer = element(display, "layers", i)); i++)
        printf("%s%s", i ? ", " : "  Layers:  ", member(layer, "name"));
    printf("\n");
}

int subcommand_status(const struct arguments *arguments)
{
    ANSWER_SCOPED struct answer answer = {0};
    if (!ask(arguments, &answer))
        return EXIT_FAILURE;
    json_object *status = answer.reply, *item;
    if (arguments->json) {
        g_autofree char *text = protocol_format(status);
        fputs(text, stdout);
        return EXIT_SUCCESS;
    }
    printf("File:    %s\nReloads: %s\n", member(status, "file"), member(status, "reloads"));
    if (!g_str_equal(member(status, "showing"), "file"))
        printf("Showing: %s\n", g_str_equal(member(status, "showing"), "card")
                                    ? "an error screen that names the problem"
                                    : "the last file that loaded");
    if (*member(status, "error"))
        printf("\nThe last load was rejected:\n%s\n", member(status, "error"));
    for (size_t i = 0; (item = element(status, "waiting", i)); i++)
        printf("\n%s\n", json_object_get_string(item));
    for (size_t i = 0; (item = element(status, "displays", i)); i++)
        print_display(item);
    return EXIT_SUCCESS;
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
    ANSWER_SCOPED struct answer answer = {0};
    g_autoptr(GError) error = NULL;
    if (!ask(arguments, &answer))
        return EXIT_FAILURE;
    return save_picture(&answer, arguments->operand, &error) ? EXIT_SUCCESS : program_failed(error);
}
