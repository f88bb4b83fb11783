#include "ipc/screenshot.h"

#include "base/worker.h"
#include "play/snapshot.h"

struct screenshot {
    struct client *client;
    struct playlist *playlist;
    struct frame_state state;
    bool powered, upright;
    struct snapshot snapshot;
    GError *error;
};

static void screenshot_destroy(gpointer data)
{
    struct screenshot *shot = data;
    snapshot_finish(&shot->snapshot);
    playlist_unref(shot->playlist);
    g_clear_error(&shot->error);
    g_free(shot);
}

static void draw(void *data)
{
    struct screenshot *shot = data;
    if (snapshot_init(&shot->snapshot, shot->playlist, shot->upright, &shot->error))
        snapshot_draw(&shot->snapshot, shot->powered ? &shot->state : NULL);
}

static void answer(void *data)
{
    struct screenshot *shot = data;
    if (shot->error) {
        client_fail(shot->client, "%s", shot->error->message);
        screenshot_destroy(shot);
        return;
    }
    const struct surface *picture = &shot->snapshot.picture;
    json_object *reply = json_object_new_object();
    protocol_add_integer(reply, "width", picture->width);
    protocol_add_integer(reply, "height", picture->height);
    client_reply(shot->client, reply,
                 g_bytes_new_with_free_func(picture->pixels,
                                            picture->pitch * (size_t)picture->height,
                                            screenshot_destroy, shot));
}

void screenshot_send(struct client *client, const struct player *player, bool upright)
{
    struct screenshot *shot = g_new(struct screenshot, 1);
    const struct sequencer *sequencer = &player->sequencer;
    *shot = (struct screenshot){client, playlist_ref(sequencer->playlist), sequencer->state,
                                sequencer_is_powered(sequencer), upright};
    worker_run(player->host->loop, draw, answer, shot);
}
