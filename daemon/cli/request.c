#include "cli/request.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define ANSWER_SECONDS 10
#define RELOAD_SECONDS 300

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

bool request_send(const char *command, const struct arguments *arguments, struct answer *answer,
                  GError **error)
{
    int fd = connect_to_daemon(arguments, error);
    if (fd < 0)
        return false;
    struct timeval patience = {.tv_sec = g_str_equal(command, "reload") ? RELOAD_SECONDS
                                                                        : ANSWER_SECONDS};
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);

    g_autoptr(json_object) request = json_object_new_object();
    protocol_add_string(request, "command", command);
    protocol_add_string(request, "display", arguments->display);
    if (g_str_equal(command, "show"))
        protocol_add_string(request, "scene", arguments->operand);
    json_object_object_add(request, "panel", json_object_new_boolean(arguments->panel));
    g_autofree char *text = protocol_format(request);
    // If this fails, the daemon has refused at once, and its reason is there to be read.
    send(fd, text, strlen(text), MSG_NOSIGNAL);

    g_autofree char *line = nullptr;
    answer->stream = fdopen(fd, "r");
    ssize_t length = answer->stream ? getline(&line, &(size_t){0}, answer->stream) : -1;
    answer->reply = length > 0 ? protocol_parse(line, (size_t)length) : nullptr;
    if (!answer->reply)
        return fail(error, "the daemon gave no answer");
    const char *failure = protocol_string(answer->reply, "failure");
    return !failure || fail(error, "%s", failure);
}

int request_failed(const struct answer *answer, const GError *error)
{
    if (!answer->reply)
        return program_failed(error);
    fprintf(stderr, "%s\n", error->message);
    return EXIT_FAILURE;
}

void answer_finish(struct answer *answer)
{
    if (answer->stream)
        fclose(answer->stream);
    json_object_put(answer->reply);
}

const char *reply_member(json_object *object, const char *name)
{
    const char *text = json_object_get_string(json_object_object_get(object, name));
    return text ? text : "";
}

json_object *reply_element(json_object *object, const char *name, size_t index)
{
    json_object *array = json_object_object_get(object, name);
    return json_object_is_type(array, json_type_array) ? json_object_array_get_idx(array, index)
                                                       : nullptr;
}
