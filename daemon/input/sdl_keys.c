#include "input/sdl_keys.h"

#include <SDL_keyboard.h>
#include <glib.h>
#include <libevdev/libevdev.h>

int key_code_of(SDL_Scancode scancode)
{
    // Most names differ only by their case and spaces.
    static const uint16_t named_otherwise[SDL_NUM_SCANCODES] = {
        [SDL_SCANCODE_RETURN] = KEY_ENTER,
        [SDL_SCANCODE_ESCAPE] = KEY_ESC,
        [SDL_SCANCODE_PERIOD] = KEY_DOT,
        [SDL_SCANCODE_COMMA] = KEY_COMMA,
        [SDL_SCANCODE_MINUS] = KEY_MINUS,
        [SDL_SCANCODE_EQUALS] = KEY_EQUAL,
        [SDL_SCANCODE_SLASH] = KEY_SLASH,
        [SDL_SCANCODE_BACKSLASH] = KEY_BACKSLASH,
        [SDL_SCANCODE_LEFTBRACKET] = KEY_LEFTBRACE,
        [SDL_SCANCODE_RIGHTBRACKET] = KEY_RIGHTBRACE,
        [SDL_SCANCODE_SEMICOLON] = KEY_SEMICOLON,
        [SDL_SCANCODE_APOSTROPHE] = KEY_APOSTROPHE,
        [SDL_SCANCODE_GRAVE] = KEY_GRAVE,
        [SDL_SCANCODE_KP_PERIOD] = KEY_KPDOT,
        [SDL_SCANCODE_KP_PLUS] = KEY_KPPLUS,
        [SDL_SCANCODE_KP_MINUS] = KEY_KPMINUS,
        [SDL_SCANCODE_KP_MULTIPLY] = KEY_KPASTERISK,
        [SDL_SCANCODE_KP_DIVIDE] = KEY_KPSLASH,
    };
    if (named_otherwise[scancode])
        return named_otherwise[scancode];
    g_autoptr(GString) name = g_string_new("KEY_");
    g_string_ascii_up(g_string_append(name, SDL_GetScancodeName(scancode)));
    g_string_replace(name, "KEYPAD", "KP", 0);
    g_string_replace(name, " ", "", 0);
    return MAX(libevdev_event_code_from_name(EV_KEY, name->str), 0);
}
