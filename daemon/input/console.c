#include "input/console.h"

#include <fcntl.h>
#include <glib.h>
#include <linux/kd.h>
#include <linux/vt.h>
#include <sys/ioctl.h>
#include <sys/sysmacros.h>
#include <unistd.h>

struct console {
    int fd;
    int own, previous; // by number
    int keyboard_mode; // while it is not muted
};

struct console *console_take(void)
{
    struct vt_stat state;
    unsigned device;
    int fd = open("/dev/tty", O_RDWR | O_CLOEXEC | O_NOCTTY);
    if (fd < 0)
        return nullptr;
    if (ioctl(fd, VT_GETSTATE, &state) != 0 || ioctl(fd, TIOCGDEV, &device) != 0) {
        close(fd);
        return nullptr;
    }
    struct console *console = g_new(struct console, 1);
    *console = (struct console){.fd = fd, .own = (int)minor(device), .previous = state.v_active};
    if (ioctl(fd, KDGKBMODE, &console->keyboard_mode) != 0 || console->keyboard_mode == K_OFF)
        console->keyboard_mode = K_UNICODE;
    // A service that finds its terminal in front has been restarted. Nobody can log in there.
    if (console->previous == console->own && getsid(0) == getpid())
        console->previous = 1;
    ioctl(fd, KDSETMODE, KD_GRAPHICS);
    ioctl(fd, VT_SETMODE,
          &(struct vt_mode){.mode = VT_PROCESS,
                            .relsig = (short)CONSOLE_LEAVE_SIGNAL,
                            .acqsig = (short)CONSOLE_RETURN_SIGNAL});
    console_switch_to(console, console->own);
    return console;
}

void console_give_back(struct console *console)
{
    if (!console)
        return;
    struct vt_stat state;
    ioctl(console->fd, VT_SETMODE, &(struct vt_mode){.mode = VT_AUTO});
    ioctl(console->fd, KDSETMODE, KD_TEXT);
    console_mute_keyboard(console, false);
    if (ioctl(console->fd, VT_GETSTATE, &state) == 0 && state.v_active == console->own)
        console_switch_to(console, console->previous);
    close(console->fd);
    g_free(console);
}

void console_mute_keyboard(const struct console *console, bool muted)
{
    ioctl(console->fd, KDSKBMODE, muted ? K_OFF : console->keyboard_mode);
}

void console_switch_to(const struct console *console, int number)
{
    ioctl(console->fd, VT_ACTIVATE, number);
}

void console_allow_switch(const struct console *console, bool allowed)
{
    ioctl(console->fd, VT_RELDISP, (int)allowed);
}
