#include "output/sdl.h"

#include <SDL.h>

#include "base/clock.h"
#include "input/sdl_keys.h"

#define SHARE_OF_DESKTOP 0.85
#define CASCADE_PIXELS 40
#define CASCADE_STEPS 8

struct sdl_output {
    struct output output;
    struct output *memory; // has the buffers, and tells of the flips
    SDL_Window *handle;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    int rotation, size[AXES]; // upright
    bool powered;
};

bool sdl_init(GError **error)
{
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1"); // coming from the editor, a click counts
    // SDL would take the bare display, or draw where nobody sees it.
    if (!g_getenv("DISPLAY") && !g_getenv("WAYLAND_DISPLAY"))
        return fail(error, "there is no desktop to open a window on; try parallaxctl render");
    SDL_SetHint(SDL_HINT_VIDEODRIVER, "x11,wayland");
    return SDL_Init(SDL_INIT_VIDEO) == 0 || fail(error, "cannot open a window: %s", SDL_GetError());
}

static void present(const struct sdl_output *sdl)
{
    const struct panel *panel = &sdl->output.panel;
    SDL_FRect place = {
        .x = (float)(sdl->size[X] - panel->width) / 2,
        .y = (float)(sdl->size[Y] - panel->height) / 2,
        .w = (float)panel->width,
        .h = (float)panel->height,
    };
    SDL_RenderClear(sdl->renderer);
    if (sdl->powered)
        SDL_RenderCopyExF(sdl->renderer, sdl->texture, nullptr, &place, -sdl->rotation, nullptr,
                          SDL_FLIP_NONE);
    SDL_RenderPresent(sdl->renderer);
}

static void take_shape(struct sdl_output *sdl)
{
    const struct output *output = &sdl->output;
    bool on_its_side = output->rotation % 180 != 0;
    sdl->rotation = output->rotation;
    sdl->size[on_its_side ? Y : X] = output->panel.width;
    sdl->size[on_its_side ? X : Y] = output->panel.height;
    SDL_Rect desktop = {.w = sdl->size[X], .h = sdl->size[Y]};
    SDL_GetDisplayUsableBounds(0, &desktop);
    double scale = MIN((double)desktop.w / sdl->size[X], (double)desktop.h / sdl->size[Y]);
    scale = MIN(SHARE_OF_DESKTOP * scale, 1);
    SDL_SetWindowSize(sdl->handle, MAX((int)(sdl->size[X] * scale), 1),
                      MAX((int)(sdl->size[Y] * scale), 1));
    SDL_RenderSetLogicalSize(sdl->renderer, sdl->size[X], sdl->size[Y]);
}

static void show_back_buffer(struct sdl_output *sdl)
{
    const struct surface *buffer = output_back_buffer(&sdl->output);
    if (sdl->rotation != sdl->output.rotation)
        take_shape(sdl);
    SDL_UpdateTexture(sdl->texture, nullptr, buffer->pixels, (int)buffer->pitch);
    sdl->powered = true;
    present(sdl);
}

// Windows of one size would hide each other.
static void cascade(SDL_Window *handle)
{
    static int opened;
    SDL_Rect desktop = {};
    SDL_GetDisplayUsableBounds(0, &desktop);
    int step = CASCADE_PIXELS * (1 + opened++ % CASCADE_STEPS);
    SDL_SetWindowPosition(handle, desktop.x + step, desktop.y + step);
}

static bool open_window(struct sdl_output *sdl)
{
    const struct output *output = &sdl->output;
    g_autofree char *title = g_strconcat(output->name, " - ", g_get_prgname(), nullptr);
    sdl->handle = SDL_CreateWindow(title, SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED, 1, 1,
                                   SDL_WINDOW_HIDDEN | SDL_WINDOW_RESIZABLE);
    sdl->renderer = SDL_CreateRenderer(sdl->handle, -1, 0);
    sdl->texture =
        SDL_CreateTexture(sdl->renderer, SDL_PIXELFORMAT_XRGB8888, SDL_TEXTUREACCESS_STREAMING,
                          output->panel.width, output->panel.height);
    if (!sdl->texture)
        return false;
    SDL_SetWindowData(sdl->handle, "owner", sdl);
    take_shape(sdl);
    cascade(sdl->handle);
    SDL_ShowWindow(sdl->handle);
    return true;
}

static bool sdl_start(struct output *output, GError **error)
{
    struct sdl_output *sdl = (struct sdl_output *)output;
    if (!sdl->handle && !open_window(sdl))
        return fail(error, "cannot open a window: %s", SDL_GetError());
    show_back_buffer(sdl);
    return true;
}

// A sign that is switched off is a black window, and not none.
static void sdl_stop(struct output *output)
{
    struct sdl_output *sdl = (struct sdl_output *)output;
    sdl->powered = false;
    if (sdl->handle || open_window(sdl))
        present(sdl);
}

static bool sdl_flip(struct output *output, const struct area *damage, GError **error)
{
    struct sdl_output *sdl = (struct sdl_output *)output;
    show_back_buffer(sdl);
    return output_flip(sdl->memory, damage, error);
}

static void sdl_dispatch(struct output *output)
{
    struct output *memory = ((struct sdl_output *)output)->memory;
    memory->on_flip = output->on_flip;
    memory->data = output->data;
    output_dispatch(memory);
}

static void sdl_finish(struct output *output)
{
    struct sdl_output *sdl = (struct sdl_output *)output;
    g_clear_pointer(&sdl->renderer, SDL_DestroyRenderer);
    g_clear_pointer(&sdl->handle, SDL_DestroyWindow);
    output_unref(sdl->memory);
}

struct output *sdl_output_create(const char *name, const struct panel *panel, GError **error)
{
    static const struct output_driver driver = {
        .start = sdl_start,
        .stop = sdl_stop,
        .flip = sdl_flip,
        .dispatch = sdl_dispatch,
        .finish = sdl_finish,
    };
    struct output *memory = output_create_in_memory(name, panel, error);
    if (!memory)
        return nullptr;
    struct sdl_output *sdl = g_atomic_rc_box_new(struct sdl_output);
    *sdl = (struct sdl_output){.output = *memory, .memory = memory};
    sdl->output.driver = &driver;
    sdl->output.name = g_strdup(name);
    return &sdl->output;
}

// SDL gives a pixel of the upright picture, which is rotated as the picture was.
static struct user_event touch(const struct sdl_output *sdl, int kind, int x, int y)
{
    struct user_event event = {
        .kind = kind,
        .time_ns = monotonic_ns(),
        .output = sdl->output.name,
        .place = PLACE_ON_PANEL,
        .at = {(x + 0.5) / sdl->size[X], (y + 0.5) / sdl->size[Y]},
    };
    for (int degrees = 0; degrees < sdl->rotation; degrees += 90) {
        double was_x = event.at[X];
        event.at[X] = 1 - event.at[Y];
        event.at[Y] = was_x;
    }
    return event;
}

static bool read_event(const SDL_Event *raw, struct user_event *event)
{
    // These kinds of event all start alike.
    const struct sdl_output *sdl =
        SDL_GetWindowData(SDL_GetWindowFromID(raw->window.windowID), "owner");
    if (!sdl)
        return false;
    if (raw->type == SDL_WINDOWEVENT)
        present(sdl);
    else if (raw->type == SDL_MOUSEMOTION)
        *event = touch(sdl, EVENT_MOVE, raw->motion.x, raw->motion.y);
    else if ((raw->type == SDL_MOUSEBUTTONDOWN || raw->type == SDL_MOUSEBUTTONUP) &&
             raw->button.button == SDL_BUTTON_LEFT)
        *event = touch(sdl, raw->button.state == SDL_PRESSED ? EVENT_PRESS : EVENT_RELEASE,
                       raw->button.x, raw->button.y);
    else if (raw->type == SDL_KEYDOWN && !raw->key.repeat)
        *event =
            (struct user_event){.kind = EVENT_KEY, .key = key_code_of(raw->key.keysym.scancode)};
    return event->place != PLACE_NONE || event->key;
}

bool sdl_poll(void (*on_event)(void *data, const struct user_event *event), void *data)
{
    for (SDL_Event raw; SDL_PollEvent(&raw);) {
        if (raw.type == SDL_QUIT ||
            (raw.type == SDL_WINDOWEVENT && raw.window.event == SDL_WINDOWEVENT_CLOSE))
            return false;
        struct user_event event = {};
        if (read_event(&raw, &event))
            on_event(data, &event);
    }
    return true;
}
