#include "service/commands.h"

#include "service/screenshot.h"
#include "service/status.h"

static void run_status(struct daemon *daemon, struct client *client,
                       G_GNUC_UNUSED json_object *request)
{
    client_reply(client, status_describe(daemon), NULL);
}

static void run_reload(struct daemon *daemon, struct client *client,
                       G_GNUC_UNUSED json_object *request)
{
    daemon_reload(daemon, client);
}

static void run_screenshot(struct daemon *daemon, struct client *client, json_object *request)
{
    for (guint i = 0; i < daemon->players->len; i++) {
        const struct player *player = daemon->players->pdata[i];
        if (player->output) {
            screenshot_send(client, player,
                            !json_object_get_boolean(json_object_object_get(request, "panel")));
            return;
        }
    }
    client_fail(client, "no display is showing anything");
}

static const struct {
    const char *name;
    void (*run)(struct daemon *daemon, struct client *client, json_object *request);
} commands[] = {
    {"status", run_status},
    {"reload", run_reload},
    {"screenshot", run_screenshot},
};

void commands_handle(void *data, struct client *client, json_object *request)
{
    const char *name = protocol_string(request, "command");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (g_strcmp0(name, commands[i].name) == 0) {
            commands[i].run(data, client, request);
            return;
        }
    client_fail(client, "the daemon knows no such command");
}
