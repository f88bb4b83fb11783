// Bytes on a control socket of the target's own: a whole line gets one line of JSON back, and
// anything less gets nothing.
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "ipc/server.h"
#include "target.h"

static sd_event *loop;
static char *folder;
static struct server *server;
static struct sockaddr_un address;

static void echo([[maybe_unused]] void *data, struct client *client, json_object *request)
{
    const char *command = protocol_string(request, "command");
    if (command)
        client_fail(client, "%s", command);
    else
        client_reply(client, nullptr, nullptr);
}

static void stop_listening(void)
{
    server_destroy(server);
    rmdir(folder);
}

static void start_listening(void)
{
    folder = g_dir_make_tmp("parallaxd-XXXXXX", nullptr);
    g_autofree char *path = g_build_filename(folder, "control", nullptr);
    g_assert_true(folder && sd_event_new(&loop) >= 0 && protocol_address(&address, path, nullptr));
    server = server_create(loop, path, echo, nullptr, nullptr);
    g_assert_true(server && atexit(stop_listening) == 0);
}

static void serve(void)
{
    while (sd_event_run(loop, 0) > 0)
        continue;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!server)
        start_listening();
    int fd = protocol_connect(&address);
    g_assert_cmpint(fd, >=, 0);
    send(fd, data, size / 2, MSG_NOSIGNAL | MSG_DONTWAIT);
    serve();
    send(fd, data + size / 2, size - size / 2, MSG_NOSIGNAL | MSG_DONTWAIT);
    shutdown(fd, SHUT_WR);
    serve();

    char line[8 * PROTOCOL_MAX_REQUEST];
    ssize_t length = recv(fd, line, sizeof line, MSG_DONTWAIT);
    close(fd);
    g_assert_true(length >= 0);
    g_assert_true((length > 0) == (size >= PROTOCOL_MAX_REQUEST || memchr(data, '\n', size)));
    if (length > 0) {
        g_assert_true(memchr(line, '\n', (size_t)length) == line + length - 1);
        g_autoptr(json_object) reply = protocol_parse(line, (size_t)length);
        g_assert_nonnull(reply);
    }
    return 0;
}
