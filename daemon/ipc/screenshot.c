#include "ipc/screenshot.h"

#include "base/worker.h"
#include "play/snapshot.h"

struct screenshot {
    struct client *client;
    bool upright;
    struct snapshot snapshot;
    bool copied;               // otherwise it has yet to be drawn
    struct playlist *playlist; // holds the config of the scenes below
    struct frame_state frame;  // with states of its own; it has no scene if the screen is off
    const struct surface *picture;
    GPtrArray *files; // of the sign, which the client must not write over
};

static void screenshot_destroy(gpointer data)
{
    struct screenshot *shot = data;
    snapshot_finish(&shot->snapshot);
    g_clear_pointer(&shot->files, g_ptr_array_unref);
    g_free(shot);
}

static void finish_picture(void *data)
{
    struct screenshot *shot = data;
    if (!shot->copied)
        snapshot_draw(&shot->snapshot, shot->frame.scene ? &shot->frame : nullptr);
    shot->picture = snapshot_picture(&shot->snapshot);
    g_clear_pointer(&shot->frame.scene, scene_state_destroy);
    g_clear_pointer(&shot->frame.fading, scene_state_destroy);
    shot->files = playlist_list_files(shot->playlist);
    playlist_unref(shot->playlist);
}

static void answer(void *data)
{
    struct screenshot *shot = data;
    const struct surface *picture = shot->picture;
    json_object *reply = json_object_new_object();
    protocol_add_integer(reply, "width", picture->width);
    protocol_add_integer(reply, "height", picture->height);
    json_object *files = json_object_new_array();
    for (guint i = 0; i < shot->files->len; i++) {
        g_autofree char *uri = g_filename_to_uri(shot->files->pdata[i], nullptr, nullptr);
        json_object_array_add(files, json_object_new_string(uri ? uri : ""));
    }
    json_object_object_add(reply, "files", files);
    client_reply(shot->client, reply,
                 g_bytes_new_with_free_func(picture->pixels,
                                            picture->pitch * (size_t)picture->height,
                                            screenshot_destroy, shot));
}

static void copy_frame(struct screenshot *shot, const struct player *player)
{
    struct frame_state frame = playback_frame(&player->playback);
    frame.scene = scene_state_copy(frame.scene, frame.tick);
    if (frame.fading)
        frame.fading = scene_state_copy(frame.fading, frame.tick);
    shot->frame = frame;
}

static void on_drawn(void *data, struct player *player)
{
    struct screenshot *shot = data;
    g_autoptr(GError) error = nullptr;
    if (!player->output)
        error_set(&error, "no display is showing anything");
    else
        snapshot_init(&shot->snapshot, player_playlist(player), shot->upright, &error);
    if (error) {
        client_fail(shot->client, "%s", error->message);
        screenshot_destroy(shot);
        return;
    }
    shot->playlist = playlist_ref(player_playlist(player));
    bool lit = player->state != PLAYER_DARK;
    shot->copied = lit && player->output->in_memory;
    if (shot->copied)
        snapshot_copy(&shot->snapshot, output_front_buffer(player->output));
    else if (lit)
        copy_frame(shot, player);
    worker_run(finish_picture, answer, shot);
}

void screenshot_send(struct client *client, struct player *player, bool upright)
{
    struct screenshot *shot = g_new(struct screenshot, 1);
    *shot = (struct screenshot){.client = client, .upright = upright};
    player_when_drawn(player, on_drawn, shot);
}
