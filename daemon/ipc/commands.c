#include "ipc/commands.h"

#include "base/spelling.h"
#include "ipc/screenshot.h"
#include "ipc/status.h"
#include "service/loader.h"

struct request {
    struct daemon *daemon;
    struct client *client;
    json_object *members;
    GPtrArray *players; // that it is for
};

static void run_status(const struct request *request)
{
    client_reply(request->client, status_describe(request->daemon), NULL);
}

static void run_reload(const struct request *request)
{
    loader_reload_for(request->daemon->loader, request->client);
}

static void run_screenshot(const struct request *request)
{
    for (guint i = 0; i < request->players->len; i++) {
        const struct player *player = request->players->pdata[i];
        if (player->output) {
            screenshot_send(
                request->client, player,
                !json_object_get_boolean(json_object_object_get(request->members, "panel")));
            return;
        }
    }
    client_fail(request->client, "no display is showing anything");
}

static void run_show(const struct request *request)
{
    const char *name = protocol_string(request->members, "scene");
    struct spelling spelling = {.word = name ? name : ""};
    bool found = false;
    for (guint i = 0; i < request->players->len; i++) {
        struct player *player = request->players->pdata[i];
        const struct playlist *playlist = player->sequencer.playlist;
        for (int scene = 0; scene < (int)playlist->scenes->len; scene++)
            spelling_offer(&spelling, scene_name(playlist_scene(playlist, scene)));
        int scene = playlist_find_scene(playlist, spelling.word);
        if (scene == NO_SCENE)
            continue;
        sequencer_hold(player_direct(player), scene);
        player_wake(player);
        found = true;
    }
    g_autofree char *hint = spelling_hint(&spelling);
    if (found)
        client_reply(request->client, NULL, NULL);
    else
        client_fail(request->client, "there is no scene \"%s\" to show%s", spelling.word, hint);
}

static void power_on(struct sequencer *sequencer)
{
    sequencer->power = POWER_ON;
}

static void power_off(struct sequencer *sequencer)
{
    sequencer->power = POWER_OFF;
}

static const struct command {
    const char *name;
    void (*run)(const struct request *request); // or
    void (*direct)(struct sequencer *sequencer);
} commands[] = {
    {"status", run_status},
    {"reload", run_reload},
    {"screenshot", run_screenshot},
    {"show", run_show},
    {"next", .direct = sequencer_skip},
    {"on", .direct = power_on},
    {"off", .direct = power_off},
    {"resume", .direct = sequencer_resume},
};

static void run(const struct command *command, const struct request *request)
{
    if (command->run) {
        command->run(request);
        return;
    }
    for (guint i = 0; i < request->players->len; i++) {
        command->direct(player_direct(request->players->pdata[i]));
        player_wake(request->players->pdata[i]);
    }
    client_reply(request->client, NULL, NULL);
}

void commands_handle(void *data, struct client *client, json_object *members)
{
    struct daemon *daemon = data;
    const struct command *command = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (g_strcmp0(protocol_string(members, "command"), commands[i].name) == 0)
            command = &commands[i];
    const char *display = protocol_string(members, "display");
    struct spelling spelling = {.word = display ? display : ""};
    g_autoptr(GPtrArray) players = g_ptr_array_new();
    for (guint i = 0; i < daemon->players->len; i++) {
        struct player *player = daemon_player(daemon, i);
        spelling_offer(&spelling, player_label(player));
        if (!display || g_str_equal(display, player_label(player)))
            g_ptr_array_add(players, player);
    }
    g_autofree char *hint = spelling_hint(&spelling);
    if (!command)
        client_fail(client, "the daemon knows no such command");
    else if (display && players->len == 0)
        client_fail(client, "there is no display \"%s\"%s", display, hint);
    else if (command->run != run_status && command->run != run_reload && players->len == 0)
        client_fail(client, "the daemon is still loading its file; try again");
    else
        run(command, &(struct request){daemon, client, members, players});
}
