#include "preview/window.h"

#include <SDL.h>

#include "base/clock.h"
#include "preview/keys.h"

#define SHARE_OF_DESKTOP 0.85
#define CASCADE_PIXELS 40
#define CASCADE_STEPS 8

struct window {
    struct output output;
    struct output *memory; // has the buffers, and tells of the flips
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    int rotation, size[AXES]; // upright
    bool powered;
};

bool windows_init(GError **error)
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

static void present(const struct window *window)
{
    const struct panel *panel = &window->output.panel;
    SDL_FRect place = {(float)(window->size[X] - panel->width) / 2,
                       (float)(window->size[Y] - panel->height) / 2, (float)panel->width,
                       (float)panel->height};
    SDL_RenderClear(window->renderer);
    if (window->powered)
        SDL_RenderCopyExF(window->renderer, window->texture, NULL, &place, -window->rotation, NULL,
                          SDL_FLIP_NONE);
    SDL_RenderPresent(window->renderer);
}

static void take_shape(struct window *window)
{
    const struct output *output = &window->output;
    bool on_its_side = output->rotation % 180 != 0;
    window->rotation = output->rotation;
    window->size[on_its_side ? Y : X] = output->panel.width;
    window->size[on_its_side ? X : Y] = output->panel.height;
    SDL_Rect desktop = {0, 0, window->size[X], window->size[Y]};
    SDL_GetDisplayUsableBounds(0, &desktop);
    double scale = MIN((double)desktop.w / window->size[X], (double)desktop.h / window->size[Y]);
    scale = MIN(SHARE_OF_DESKTOP * scale, 1);
    SDL_SetWindowSize(window->window, MAX((int)(window->size[X] * scale), 1),
                      MAX((int)(window->size[Y] * scale), 1));
    SDL_RenderSetLogicalSize(window->renderer, window->size[X], window->size[Y]);
}

static void show_back_buffer(struct window *window)
{
    const struct surface *buffer = output_back_buffer(&window->output);
    if (window->rotation != window->output.rotation)
        take_shape(window);
    SDL_UpdateTexture(window->texture, NULL, buffer->pixels, (int)buffer->pitch);
    window->powered = true;
    present(window);
}

// Windows of one size would hide each other.
static void cascade(SDL_Window *window)
{
    static int opened;
    SDL_Rect desktop = {0};
    SDL_GetDisplayUsableBounds(0, &desktop);
    int step = CASCADE_PIXELS * (1 + opened++ % CASCADE_STEPS);
    SDL_SetWindowPosition(window, desktop.x + step, desktop.y + step);
}

static bool open_window(struct window *window)
{
    const struct output *output = &window->output;
    g_autofree char *title = g_strconcat(output->name, " - ", g_get_prgname(), NULL);
    window->window = SDL_CreateWindow(title, SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED, 1, 1,
                                      SDL_WINDOW_HIDDEN | SDL_WINDOW_RESIZABLE);
    window->renderer = SDL_CreateRenderer(window->window, -1, 0);
    window->texture =
        SDL_CreateTexture(window->renderer, SDL_PIXELFORMAT_XRGB8888, SDL_TEXTUREACCESS_STREAMING,
                          output->panel.width, output->panel.height);
    if (!window->texture)
        return false;
    SDL_SetWindowData(window->window, "owner", window);
    take_shape(window);
    cascade(window->window);
    SDL_ShowWindow(window->window);
    return true;
}

static bool window_start(struct output *output, GError **error)
{
    struct window *window = (struct window *)output;
    if (!window->window && !open_window(window))
        return fail(error, "cannot open a window: %s", SDL_GetError());
    show_back_buffer(window);
    return true;
}

// A sign that is switched off is a black window, and not none.
static void window_stop(struct output *output)
{
    struct window *window = (struct window *)output;
    window->powered = false;
    if (window->window || open_window(window))
        present(window);
}

static bool window_flip(struct output *output, const struct area *damage)
{
    struct window *window = (struct window *)output;
    show_back_buffer(window);
    return output_flip(window->memory, damage);
}

static void window_dispatch(struct output *output)
{
    struct output *memory = ((struct window *)output)->memory;
    memory->on_flip = output->on_flip;
    memory->data = output->data;
    output_dispatch(memory);
}

static void window_finish(struct output *output)
{
    struct window *window = (struct window *)output;
    g_clear_pointer(&window->renderer, SDL_DestroyRenderer);
    g_clear_pointer(&window->window, SDL_DestroyWindow);
    output_unref(window->memory);
}

struct output *window_create(const char *name, const struct panel *panel, GError **error)
{
    static const struct output_driver driver = {window_start, window_stop, window_flip,
                                                window_dispatch, window_finish};
    struct output *memory = output_create_in_memory(name, panel, error);
    if (!memory)
        return NULL;
    struct window *window = g_atomic_rc_box_new(struct window);
    *window = (struct window){*memory, memory};
    window->output.driver = &driver;
    window->output.name = g_strdup(name);
    return &window->output;
}

// SDL gives a pixel of the upright picture, which is turned as the picture was.
static struct deed touch(const struct window *window, int kind, int x, int y)
{
    struct deed deed = {kind,
                        monotonic_ns(),
                        window->output.name,
                        PLACE_ON_PANEL,
                        {(x + 0.5) / window->size[X], (y + 0.5) / window->size[Y]}};
    for (int degrees = 0; degrees < window->rotation; degrees += 90) {
        double was_x = deed.at[X];
        deed.at[X] = 1 - deed.at[Y];
        deed.at[Y] = was_x;
    }
    return deed;
}

static bool read_event(const SDL_Event *event, struct deed *deed)
{
    // These kinds of event all start alike.
    const struct window *window =
        SDL_GetWindowData(SDL_GetWindowFromID(event->window.windowID), "owner");
    if (!window)
        return false;
    if (event->type == SDL_WINDOWEVENT)
        present(window);
    else if (event->type == SDL_MOUSEMOTION)
        *deed = touch(window, DEED_MOVE, event->motion.x, event->motion.y);
    else if ((event->type == SDL_MOUSEBUTTONDOWN || event->type == SDL_MOUSEBUTTONUP) &&
             event->button.button == SDL_BUTTON_LEFT)
        *deed = touch(window, event->button.state == SDL_PRESSED ? DEED_PRESS : DEED_RELEASE,
                      event->button.x, event->button.y);
    else if (event->type == SDL_KEYDOWN && !event->key.repeat)
        *deed = (struct deed){DEED_KEY, .key = key_code_of(event->key.keysym.scancode)};
    return deed->place != PLACE_NONE || deed->key;
}

bool windows_dispatch(void (*on_deed)(void *data, const struct deed *deed), void *data)
{
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_QUIT ||
            (event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_CLOSE))
            return false;
        struct deed deed = {0};
        if (read_event(&event, &deed))
            on_deed(data, &deed);
    }
    return true;
}
