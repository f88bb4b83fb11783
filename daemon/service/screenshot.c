#include "service/screenshot.h"

#include "scene/snapshot.h"
#include "service/worker.h"

struct screenshot {
    struct client *client;
    struct scene *scene;
    int64_t tick;
    bool upright;
    struct snapshot snapshot;
    GError *error;
};

static void screenshot_destroy(gpointer data)
{
    struct screenshot *shot = data;
    snapshot_finish(&shot->snapshot);
    scene_unref(shot->scene);
    g_clear_error(&shot->error);
    g_free(shot);
}

static void draw(void *data)
{
    struct screenshot *shot = data;
    if (snapshot_init(&shot->snapshot, shot->scene, shot->upright, &shot->error))
        snapshot_draw(&shot->snapshot, shot->tick);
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
    json_object_object_add(reply, "width", json_object_new_int(picture->width));
    json_object_object_add(reply, "height", json_object_new_int(picture->height));
    client_reply(shot->client, reply,
                 g_bytes_new_with_free_func(picture->pixels,
                                            picture->pitch * (size_t)picture->height,
                                            screenshot_destroy, shot));
}

void screenshot_send(struct client *client, const struct player *player, bool upright)
{
    struct screenshot *shot = g_new(struct screenshot, 1);
    *shot = (struct screenshot){client, scene_ref(player->scene), player->tick, .upright = upright};
    worker_run(player->loop, draw, answer, shot);
}
