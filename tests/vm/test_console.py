"""The keyboard and the console: shut to passers-by, and open to whom the file allows."""

import time

import pytest

from gadgets import Keyboard
from kiosk import INI, SIGN, picture
from machine import wait_until

# The kernel's console gets Ctrl+Alt+Del to start this, in place of a reboot.
SALUTE = "ctrl-alt-del.target"


def front_terminal(kiosk):
    return kiosk.run("cat /sys/class/tty/tty0/active").stdout.strip()


@pytest.mark.kernel("no-vblank")
def test_no_key_reaches_a_console_but_the_power_button_works(kiosk):
    machine = kiosk.machine

    def assert_untouched():
        time.sleep(0.5)
        assert front_terminal(kiosk) == "tty8"
        assert not machine.read("/dev/vcs8").strip() and machine.console().endswith("login:")
        assert kiosk.run(f"systemctl is-active {SALUTE}", check=False).stdout == "inactive\n"
        kiosk.wait_for_picture(picture(SIGN))

    machine.write(f"/etc/systemd/system/{SALUTE}", b"[Unit]\nDescription=Salute\n")
    kiosk.start(SIGN)
    pid = kiosk.unit("MainPID")
    for keys in "q", "ret", "ctrl alt delete", "ctrl alt f2", "alt f1", "alt left", "ctrl c":
        machine.press(*keys.split())
    assert_untouched()

    # The kernel listens to a new keyboard before udev has told the service of it.
    kiosk.run("udevadm control --stop-exec-queue")
    keyboard = Keyboard(kiosk, wait=False)
    for _ in "before", "after":
        for keys in "Q", "ENTER", "LEFTCTRL LEFTALT DELETE", "LEFTCTRL LEFTALT F2":
            keyboard.press(*keys.split())
        assert_untouched()
        kiosk.run("udevadm control --start-exec-queue")
        keyboard.wait_until_open()
    kiosk.run("perl -e 'ioctl STDIN, 0x5606, 1' < /dev/tty1")  # VT_ACTIVATE
    assert_untouched()
    assert kiosk.unit("MainPID") == pid

    kiosk.run("systemctl stop parallaxd")
    machine.press("ctrl", "alt", "delete")
    wait_until(lambda: kiosk.run(f"systemctl is-active {SALUTE}", check=False).returncode == 0,
               "the same keys to work now")
    kiosk.start()
    machine.press_power_button()


def test_console_switch_there_and_back(kiosk):
    machine = kiosk.machine
    kiosk.start(SIGN)
    pid = kiosk.unit("MainPID")
    assert kiosk.reload(SIGN + "[input]\nconsole = yes\n").returncode == 0
    for number in 2, 1:
        machine.press("ctrl", "alt", f"f{number}")
        wait_until(lambda: front_terminal(kiosk) == f"tty{number}", "the switch")
        wait_until(lambda: b"login:" in machine.read(f"/dev/vcs{number}"), "a login")
        kiosk.wait_for_console()
        machine.press("q")
        wait_until(lambda: b"login: q " in machine.read(f"/dev/vcs{number}"), "a key")
        # Whoever logs in will edit the file.
        ini = SIGN.replace("25%", f"{number}0%") + "[input]\nconsole = yes\n"
        assert kiosk.reload(ini).returncode == 0
        kiosk.wait_for_console()
        machine.press("ctrl", "alt", "f8")
        kiosk.wait_for_picture(picture(ini))
        kiosk.wait_for_motion()
    assert kiosk.unit("MainPID") == pid

    machine.press("ctrl", "alt", "f1")
    kiosk.wait_for_console()
    kiosk.run("systemctl stop parallaxd")
    machine.press("w")
    wait_until(lambda: "login: qw" in machine.console(), "a key to reach the console")
    kiosk.wait_for_console()


@pytest.mark.kernel("no-vblank")
def test_ctrl_c_stops_it_in_a_terminal(kiosk):
    machine = kiosk.machine

    def type_line(text):
        for key in *text, "ret":
            machine.press(key)

    machine.write(INI, SIGN.encode())
    machine.write("/usr/local/bin/go", b"#!/bin/sh\nparallaxd --socket /tmp/s; echo status $?\n")
    kiosk.run("""
        chmod +x /usr/local/bin/go; useradd -m -G video,input -s /bin/bash owner
        systemctl stop getty@tty1
        systemd-run -p TTYPath=/dev/tty1 -p TTYReset=yes agetty --autologin owner tty1 linux""")
    wait_until(lambda: machine.console().endswith("$"), "a shell")
    type_line("go")
    kiosk.wait_for_picture(picture(SIGN))
    type_line("unseen")
    machine.press("ctrl", "c")
    wait_until(lambda: "status 0" in machine.console(), "the daemon to end")
    kiosk.wait_for_console()
    type_line("whoami")
    wait_until(lambda: "whoami owner" in machine.console(), "the shell to answer")
    assert "unseen" not in machine.console()
