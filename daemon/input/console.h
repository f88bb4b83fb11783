// The virtual terminal that this process runs on, if any. While it is taken, it is in front and
// draws no text, and the kernel asks before it switches to another.
#pragma once

#include <signal.h>
#include <stdint.h>

#define CONSOLE_LEAVE_SIGNAL ((uint32_t)SIGRTMIN) // answer with console_allow_switch
#define CONSOLE_RETURN_SIGNAL ((uint32_t)SIGRTMIN + 1)

// Null if there is none.
struct console *console_take(void);
// Takes null too.
void console_give_back(struct console *console);
// A muted console also ignores a keyboard that is not grabbed: one that was just plugged in, or any
// after a crash. It stays muted until it is given back.
void console_mute_keyboard(const struct console *console, bool muted);
void console_switch_to(const struct console *console, int number);
void console_allow_switch(const struct console *console, bool allowed);
