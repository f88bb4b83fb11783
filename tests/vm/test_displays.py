"""Cards and displays that come and go, and the choice of a mode."""

import statistics
import time

import pytest

from faults import BEATS_A_SECOND, FOLDER, INTERLACED, PREFERRED, mode
from kiosk import INI, RED, SIGN, picture
from machine import wait_until

CONNECTOR = "/sys/class/drm/card0-Virtual-1"
DRIVER = "/sys/bus/pci/drivers/virtio-pci"

XGA = mode(65000, 1024, 1344, 768, 806)
# On a port that carries 4K only at 30 Hz.
TELEVISION = [
    mode(297000, 3840, 4400, 2160, 2250, type=PREFERRED),
    mode(74250, 1920, 2200, 1080, 1125, flags=INTERLACED),
    mode(148352, 1920, 2200, 1080, 1125),
    mode(148500, 1920, 2200, 1080, 1125),
    mode(74250, 1280, 1650, 720, 750),
    XGA,
]


def wait_for_mode(kiosk, width, height, rate):
    kiosk.wait_for_status(f"showing on Virtual-1, {width}x{height} at {rate}")
    kiosk.wait_for_picture(picture(SIGN, (width, height)))


def test_card_comes_late_and_returns_under_another_number(kiosk):
    slot = kiosk.run("basename $(readlink /sys/class/drm/card0/device)").stdout.strip()
    kiosk.run(f"echo {slot} > {DRIVER}/unbind")
    kiosk.start(SIGN)
    pid = kiosk.unit("MainPID")
    assert kiosk.unit("ActiveState") == "active"
    kiosk.wait_for_status("waiting for a display: there is no card")
    kiosk.run(f"echo {slot} > {DRIVER}/bind")
    kiosk.wait_for_picture(picture(SIGN))

    kiosk.run(f"echo {slot} > {DRIVER}/unbind")
    kiosk.wait_for_status("waiting for a display: there is no card")
    wait_until(lambda: "/dev/dri" not in kiosk.descriptors(), "the card to be closed")
    assert kiosk.unit("NFileDescriptorStore") == "0"
    # vgem is a card with no connectors.
    kiosk.run(f"modprobe vgem && echo {slot} > {DRIVER}/bind")
    kiosk.wait_for_picture(picture(SIGN))
    kiosk.wait_for_motion()
    listing = kiosk.run("parallaxctl outputs").stdout
    assert "card0: cannot drive a display\n/dev/dri/card1: virtio_gpu, in use" in listing
    assert kiosk.unit("MainPID") == pid


def test_display_is_off_at_start_then_replugged_and_replaced(kiosk):
    machine = kiosk.machine
    machine.unplug()
    kiosk.start(SIGN)
    pid = kiosk.unit("MainPID")
    assert kiosk.unit("ActiveState") == "active"
    kiosk.wait_for_status("waiting for a display: nothing is connected")
    machine.plug(800, 600)
    kiosk.wait_for_picture(picture(SIGN, (800, 600)))

    # With the CRTC off in between, the kernel has to do a full modeset.
    machine.unplug()
    kiosk.wait_for_crtcs(0)
    machine.plug(800, 600)
    kiosk.wait_for_picture(picture(SIGN, (800, 600)))
    machine.plug(720, 480)
    kiosk.wait_for_picture(picture(SIGN, (720, 480)))
    kiosk.wait_for_motion()
    assert kiosk.unit("MainPID") == pid
    assert kiosk.journal().count("waiting for a display") == 2


@pytest.mark.kernel("vblank")
def test_television_wakes_and_gets_a_smooth_mode(kiosk, faults):
    faults.offer()
    kiosk.start(SIGN)
    kiosk.wait_for_status("waiting for a display: Virtual-1 offers no modes")
    faults.offer(XGA)
    wait_for_mode(kiosk, 1024, 768, "60.004 Hz")
    faults.offer(*TELEVISION)
    wait_for_mode(kiosk, 1920, 1080, "60 Hz")

    assert kiosk.reload("[display]\nmode = 1920x1080@59.94\n" + SIGN).returncode == 0
    wait_for_mode(kiosk, 1920, 1080, "59.94 Hz")
    assert " 148352 1920 " in kiosk.run("cat /sys/kernel/debug/dri/0/state").stdout

    assert kiosk.reload("[display]\nmode = 1366x768\n" + SIGN).returncode == 0
    wait_for_mode(kiosk, 1920, 1080, "60 Hz")
    assert (f"{INI}:2: [display] mode: warning: Virtual-1 does not offer this mode, so it gets "
            "1920x1080@60") in kiosk.journal()


@pytest.mark.kernel("no-vblank")
def test_mode_is_given_up_only_if_the_card_keeps_refusing_it(kiosk, faults):
    faults.offer(*TELEVISION)
    faults.begin("refused-mode-once")
    kiosk.start(SIGN)
    kiosk.wait_for_status("showing")
    assert (kiosk.display()["width"], kiosk.display()["refresh_hz"]) == (1920, 60)

    faults.begin("narrow")
    kiosk.run("systemctl restart parallaxd")
    wait_for_mode(kiosk, 1280, 720, "60 Hz")
    assert "cannot set the mode: Invalid argument" in kiosk.journal()
    faults.forget()
    kiosk.announce_hot_plug()
    kiosk.run("udevadm settle; parallaxctl reload")
    assert not faults.trace("modeset", "off") and kiosk.display()["width"] == 1280


@pytest.mark.kernel("no-vblank")
def test_waits_quietly_while_another_program_holds_the_display(kiosk):
    kiosk.run("mkfifo /run/hold; modetest -M virtio_gpu -s Virtual-1:800x600 "
              "<>/run/hold >/dev/null 2>&1 &")
    wait_until(lambda: kiosk.machine.screen().shape == (600, 800, 3), "modetest")
    other = kiosk.machine.screen()
    kiosk.start(SIGN)
    pid = kiosk.unit("MainPID")
    time.sleep(20)
    kiosk.wait_for_picture(other)
    assert kiosk.run(f"journalctl --sync; journalctl -o cat _PID={pid}").stdout == \
        "waiting for a display: another program holds /dev/dri/card0\n"
    kiosk.run("echo > /run/hold")
    kiosk.wait_for_picture(picture(SIGN))
    assert kiosk.unit("MainPID") == pid


@pytest.mark.kernel("vblank")
def test_nothing_is_probed_while_one_of_two_displays_is_unplugged(kiosk, faults):
    def clock():
        return int(kiosk.display()["layers"][-1]["text"])

    def probes_over_ticks():
        goal = clock() + 4
        wait_until(lambda: clock() >= goal, "the clock to tick")
        probes = faults.trace("probe")
        faults.forget()
        return probes

    def shows_on_the_second():
        return (machine.screen(1)[-1] == (255, 0, 0)).all()

    machine = kiosk.machine
    machine.plug(800, 600, head=1)
    kiosk.start("[display a]\nconnector = Virtual-1\n[display b]\nconnector = Virtual-2\n"
                "[layer back]\nfill = red\n[layer time]\nclock = %s\nsize = 20\ntop = 0\n")
    wait_until(shows_on_the_second, "the second display")
    faults.forget()
    machine.unplug(1)
    kiosk.wait_for_crtcs(1)
    assert faults.trace("probe"), "the event is looked into"

    # On a real card, a probe can hold up the flips of the display that is left.
    wait_until(lambda: not probes_over_ticks(), "the probes to end")
    kiosk.run("systemctl reload parallaxd")
    assert not probes_over_ticks()

    machine.plug(1024, 768, head=1)
    wait_until(lambda: machine.screen(1).shape == (768, 1024, 3) and shows_on_the_second(),
               "the second display to come back")


@pytest.mark.kernel("no-vblank")
def test_a_thousand_hot_plugs_leave_nothing_behind(kiosk, faults):
    def replug(times):
        """Returns the number of beats from each event to its picture."""
        lines = kiosk.run(f"""
            exec 3<> {FOLDER}/trace
            set_status() {{
                echo $1 > {CONNECTOR}/status; beats=0
                echo change > /sys/class/drm/card0/uevent
                while read time call rest <&3; [ $call != $2 ]; do
                    [ $call != beat ] || beats=$((beats + 1))
                done
            }}
            for i in $(seq {times}); do
                set_status off off; set_status on modeset; echo $beats
            done""", timeout=1800).stdout.splitlines()
        return [int(line) for line in lines]

    def usage():
        kiosk.wait_for_rest()
        # Not RssAnon, to which the kernel adds each thread's pages late, and in batches.
        kilobytes, mappings, framebuffers = map(int, kiosk.run(f"""
            sed -n 's/^Anonymous:\\(.*\\)kB/\\1/p' /proc/{pid}/smaps_rollup
            grep -c dri /proc/{pid}/maps
            grep -c '^framebuffer' /sys/kernel/debug/dri/0/framebuffer""").stdout.split())
        return kilobytes, (mappings, framebuffers, len(kiosk.descriptors().splitlines()),
                           kiosk.unit("NFileDescriptorStore"))

    faults.offer(mode(600, 64, 100, 48, 100, type=PREFERRED))
    kiosk.run(f"rm {FOLDER}/trace; mkfifo -m 666 {FOLDER}/trace")
    kiosk.start(RED.replace("speed = 60\n", ""))
    pid = kiosk.unit("MainPID")
    faults.start_beats()
    waits = replug(20)
    assert max(waits) < 2 * BEATS_A_SECOND
    assert statistics.median(waits) < BEATS_A_SECOND / 2, "the event brings it back, not a poll"
    kilobytes, counts = usage()
    replug(500)
    assert usage()[0] < kilobytes + 64 and usage()[1] == counts
    kiosk.wait_for_color((255, 0, 0), (64, 48))
    assert kiosk.unit("MainPID") == pid
    assert len(kiosk.journal().splitlines()) < 70
