#include "ipc/commands.h"

#include "base/spelling.h"
#include "ipc/screenshot.h"

struct request {
    const struct command_host *host;
    const struct status *status;
    struct client *client;
    json_object *members;
    GPtrArray *players; // that it is for
};

static void run_status(const struct request *request)
{
    client_reply(request->client, status_describe(request->status), nullptr);
}

static void run_reload(const struct request *request)
{
    request->host->reload(request->host->data, request->client);
}

void commands_answer_reload(void *client, const char *error, const char *warnings)
{
    json_object *reply = json_object_new_object();
    if (error)
        protocol_add_string(reply, "failure", error);
    else
        protocol_add_string(reply, "warnings", warnings);
    client_reply(client, reply, nullptr);
}

static void run_screenshot(const struct request *request)
{
    bool as_scanned_out =
        json_object_get_boolean(json_object_object_get(request->members, "panel"));
    for (guint i = 0; i < request->players->len; i++) {
        struct player *player = request->players->pdata[i];
        if (player->output) {
            screenshot_send(request->client, player, !as_scanned_out);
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
        const struct playlist *playlist = player_playlist(player);
        for (int scene = 0; scene < (int)playlist->scenes->len; scene++)
            spelling_offer(&spelling, scene_name(playlist_scene(playlist, scene)));
        int scene = playlist_find_scene(playlist, spelling.word);
        if (scene == NO_SCENE)
            continue;
        sequencer_hold(&player_sync(player)->sequencer, scene);
        player_wake(player);
        found = true;
    }
    g_autofree char *hint = spelling_hint(&spelling);
    if (found)
        client_reply(request->client, nullptr, nullptr);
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
    void (*tell)(struct sequencer *sequencer);
    bool before_load; // it works while there are no players yet
} commands[] = {
    {.name = "status", .run = run_status, .before_load = true},
    {.name = "reload", .run = run_reload, .before_load = true},
    {.name = "screenshot", .run = run_screenshot},
    {.name = "show", .run = run_show},
    {.name = "next", .tell = sequencer_skip},
    {.name = "on", .tell = power_on},
    {.name = "off", .tell = power_off},
    {.name = "resume", .tell = sequencer_resume},
};

static const struct command *find_command(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (g_strcmp0(name, commands[i].name) == 0)
            return &commands[i];
    return nullptr;
}

static void run(const struct command *command, const struct request *request)
{
    if (command->run) {
        command->run(request);
        return;
    }
    for (guint i = 0; i < request->players->len; i++) {
        command->tell(&player_sync(request->players->pdata[i])->sequencer);
        player_wake(request->players->pdata[i]);
    }
    client_reply(request->client, nullptr, nullptr);
}

void commands_handle(void *data, struct client *client, json_object *members)
{
    const struct command_host *host = data;
    const struct status status = host->describe(host->data);
    const struct command *command = find_command(protocol_string(members, "command"));
    const char *display = protocol_string(members, "display");
    struct spelling spelling = {.word = display ? display : ""};
    g_autoptr(GPtrArray) players = g_ptr_array_new();
    for (guint i = 0; i < status.players->len; i++) {
        struct player *player = status.players->pdata[i];
        spelling_offer(&spelling, player_label(player));
        if (!display || g_str_equal(display, player_label(player)))
            g_ptr_array_add(players, player);
    }
    const struct request request = {
        .host = host,
        .status = &status,
        .client = client,
        .members = members,
        .players = players,
    };
    g_autofree char *hint = spelling_hint(&spelling);
    if (!command)
        client_fail(client, "the daemon knows no such command");
    else if (display && players->len == 0)
        client_fail(client, "there is no display \"%s\"%s", display, hint);
    else if (players->len == 0 && !command->before_load)
        client_fail(client, "the daemon is still loading its file; try again");
    else
        run(command, &request);
}
