#include "ipc/server.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/timer.h"

#define MAX_CLIENTS 32
#define PATIENCE_NS (5 * NS_PER_SECOND)

struct server {
    sd_event *loop;
    sd_event_source *listener;
    char *path;     // once it is ours to remove
    GQueue clients; // oldest first
    void (*on_request)(void *data, struct client *client, json_object *request);
    void *data;
};

struct client {
    struct server *server;
    sd_event_source *source;
    struct timer timeout;
    enum { CLIENT_ASKING, CLIENT_WAITING, CLIENT_LISTENING } state;
    char request[PROTOCOL_MAX_REQUEST];
    size_t received;
    GQueue parts; // of the reply, as GBytes
    size_t sent;  // of the first
};

static void client_destroy(void *data)
{
    struct client *client = data;
    g_queue_remove(&client->server->clients, client);
    sd_event_source_disable_unref(client->source);
    timer_finish(&client->timeout);
    g_queue_clear_full(&client->parts, (GDestroyNotify)g_bytes_unref);
    g_free(client);
}

static void client_send(struct client *client)
{
    size_t size;
    const char *data = g_bytes_get_data(g_queue_peek_head(&client->parts), &size);
    ssize_t count = send(sd_event_source_get_io_fd(client->source), data + client->sent,
                         size - client->sent, MSG_NOSIGNAL);
    client->sent += (size_t)MAX(count, 0);
    if (client->sent == size) {
        g_bytes_unref(g_queue_pop_head(&client->parts));
        client->sent = 0;
    }
    if (g_queue_is_empty(&client->parts) || (count < 0 && errno != EAGAIN))
        client_destroy(client);
    else
        timer_set_after(&client->timeout, PATIENCE_NS);
}

void client_reply(struct client *client, json_object *reply, GBytes *pixels)
{
    g_autoptr(json_object) message = reply ? reply : json_object_new_object();
    char *line = protocol_format(message);
    g_queue_push_tail(&client->parts, g_bytes_new_take(line, strlen(line)));
    if (pixels)
        g_queue_push_tail(&client->parts, pixels);
    client->state = CLIENT_LISTENING;
    sd_event_source_set_io_events(client->source, EPOLLOUT);
    sd_event_source_set_enabled(client->source, SD_EVENT_ON);
    client_send(client);
}

static json_object *failure(const char *text)
{
    json_object *reply = json_object_new_object();
    protocol_add_string(reply, "failure", text);
    return reply;
}

void client_fail(struct client *client, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    client_reply(client, failure(text), nullptr);
}

static void client_receive(struct client *client, int fd)
{
    ssize_t count =
        read(fd, client->request + client->received, sizeof client->request - client->received);
    if (count <= 0) {
        if (count == 0 || errno != EAGAIN)
            client_destroy(client);
        return;
    }
    client->received += (size_t)count;
    const char *end = memchr(client->request, '\n', client->received);
    if (!end && client->received < sizeof client->request)
        return;
    client->state = CLIENT_WAITING;
    timer_stop(&client->timeout);
    sd_event_source_set_enabled(client->source, SD_EVENT_OFF);
    g_autoptr(json_object) request =
        end ? protocol_parse(client->request, (size_t)(end - client->request)) : nullptr;
    if (request)
        client->server->on_request(client->server->data, client, request);
    else
        client_fail(client, "a request is one line of JSON, of at most %d bytes",
                    PROTOCOL_MAX_REQUEST);
}

static int on_client_ready([[maybe_unused]] sd_event_source *source, int fd,
                           [[maybe_unused]] uint32_t events, void *data)
{
    struct client *client = data;
    if (client->state == CLIENT_ASKING)
        client_receive(client, fd);
    else
        client_send(client);
    return 0;
}

// Clients that stall must not keep out one that has something to say.
static bool make_room(struct server *server)
{
    for (GList *link = server->clients.head; link && server->clients.length >= MAX_CLIENTS;
         link = link->next)
        if (((struct client *)link->data)->state != CLIENT_WAITING) {
            client_destroy(link->data);
            break;
        }
    return server->clients.length < MAX_CLIENTS;
}

static const char *reason_to_refuse(struct server *server, int fd)
{
    struct ucred peer;
    if (getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) != 0 ||
        (peer.uid != 0 && peer.uid != geteuid()))
        return "only root and the daemon's own user may control it";
    return make_room(server) ? nullptr : "the daemon has too many requests under way; try again";
}

static int on_connection([[maybe_unused]] sd_event_source *source, int listener,
                         [[maybe_unused]] uint32_t events, void *data)
{
    struct server *server = data;
    int fd = accept4(listener, nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (fd < 0)
        return 0;
    const char *refusal = reason_to_refuse(server, fd);
    struct client *client = g_new0(struct client, 1);
    if (sd_event_add_io(server->loop, &client->source, fd, EPOLLIN, on_client_ready, client) < 0) {
        close(fd);
        g_free(client);
        return 0;
    }
    sd_event_source_set_io_fd_own(client->source, true);
    client->server = server;
    timer_init(&client->timeout, server->loop, client_destroy, client);
    timer_set_after(&client->timeout, PATIENCE_NS);
    g_queue_push_tail(&server->clients, client);
    if (refusal)
        client_fail(client, "%s", refusal);
    return 0;
}

// A socket that a crashed daemon left is replaced. Nothing else is.
static bool clear_path(const struct sockaddr_un *address, GError **error)
{
    const char *path = address->sun_path;
    struct stat status;
    if (lstat(path, &status) != 0) {
        g_autofree char *folder = g_path_get_dirname(path);
        mkdir(folder, 0755);
        return true;
    }
    if (!S_ISSOCK(status.st_mode))
        return fail(error, "%s is there already, and is no socket", path);
    int other = protocol_connect(address);
    if (other >= 0) {
        close(other);
        return fail(error, "another parallaxd is listening on %s", path);
    }
    return (errno == ECONNREFUSED && unlink(path) == 0) ||
           fail(error, "%s: %s", path, g_strerror(errno));
}

static bool start_listening(struct server *server, const char *path, GError **error)
{
    struct sockaddr_un address;
    if (!protocol_address(&address, path, error) || !clear_path(&address, error))
        return false;
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    // Linux gives the socket's file the mode that the socket has when it is bound.
    if (fd >= 0 && fchmod(fd, 0600) == 0 &&
        bind(fd, (const struct sockaddr *)&address, sizeof address) == 0)
        server->path = g_strdup(path);
    if (server->path && listen(fd, MAX_CLIENTS) == 0 &&
        sd_event_add_io(server->loop, &server->listener, fd, EPOLLIN, on_connection, server) >= 0)
        return sd_event_source_set_io_fd_own(server->listener, true) >= 0;
    error_set(error, "cannot listen on %s: %s", path, g_strerror(errno));
    if (fd >= 0)
        close(fd);
    return false;
}

struct server *server_create(sd_event *loop, const char *path,
                             void (*on_request)(void *data, struct client *client,
                                                json_object *request),
                             void *data, GError **error)
{
    struct server *server = g_new(struct server, 1);
    *server = (struct server){.loop = loop, .on_request = on_request, .data = data};
    if (!start_listening(server, path, error))
        g_clear_pointer(&server, server_destroy);
    return server;
}

void server_destroy(struct server *server)
{
    if (!server)
        return;
    while (!g_queue_is_empty(&server->clients))
        client_destroy(g_queue_peek_head(&server->clients));
    sd_event_source_disable_unref(server->listener);
    if (server->path)
        unlink(server->path);
    g_free(server->path);
    g_free(server);
}
