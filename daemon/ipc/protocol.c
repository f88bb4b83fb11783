#include "ipc/protocol.h"

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

#define SOCKET_NAME "parallaxd.sock"
#define CONNECT_SECONDS 10

const char protocol_service_socket[] = "/run/parallaxd/" SOCKET_NAME;

char *protocol_default_socket(void)
{
    const char *service_folder = g_getenv("RUNTIME_DIRECTORY");
    if (service_folder)
        return g_build_filename(service_folder, SOCKET_NAME, nullptr);
    if (geteuid() == 0)
        return g_strdup(protocol_service_socket);
    return g_build_filename(g_get_user_runtime_dir(), SOCKET_NAME, nullptr);
}

bool protocol_address(struct sockaddr_un *address, const char *path, GError **error)
{
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    size_t room = sizeof address->sun_path;
    return (*path && g_strlcpy(address->sun_path, path, room) < room) ||
           fail(error, "%s: a socket's path has from 1 to %zu bytes", path, room - 1);
}

int protocol_connect(const struct sockaddr_un *address)
{
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return -1;
    // A daemon that hangs soon has a full queue, and connect would wait with it for ever.
    setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){.tv_sec = CONNECT_SECONDS},
               sizeof(struct timeval));
    if (connect(fd, (const struct sockaddr *)address, sizeof *address) == 0)
        return fd;
    int cause = errno;
    close(fd);
    errno = cause;
    return -1;
}

json_object *protocol_parse(const char *text, size_t length)
{
    json_tokener *tokener = json_tokener_new();
    if (!tokener)
        return nullptr;
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
    json_object *message = json_tokener_parse_ex(tokener, text, (int)length);
    json_tokener_free(tokener);
    if (!json_object_is_type(message, json_type_object))
        g_clear_pointer(&message, json_object_put);
    return message;
}

char *protocol_format(json_object *message)
{
    return g_strconcat(json_object_to_json_string_ext(message, JSON_C_TO_STRING_NOSLASHESCAPE),
                       "\n", nullptr);
}

const char *protocol_string(json_object *message, const char *name)
{
    json_object *member = json_object_object_get(message, name);
    return json_object_is_type(member, json_type_string) ? json_object_get_string(member) : nullptr;
}

void protocol_add_string(json_object *message, const char *name, const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : nullptr;
    json_object_object_add(message, name, valid ? json_object_new_string(valid) : nullptr);
}

void protocol_add_integer(json_object *message, const char *name, int64_t value)
{
    json_object_object_add(message, name, json_object_new_int64(value));
}
