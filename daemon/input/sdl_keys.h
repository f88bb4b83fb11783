// SDL's keys, by the kernel's codes that an INI file's names stand for.
#pragma once

#include <SDL_scancode.h>

// 0 for a key that has none.
int key_code_of(SDL_Scancode scancode);
