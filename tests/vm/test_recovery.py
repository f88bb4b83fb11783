"""Flips that fail, a process that dies, a file that is broken and a disk that takes no more."""

import json
import time
from itertools import groupby, pairwise

import pytest

from faults import BEATS_A_SECOND, FOLDER
from kiosk import INI, RED, SIGN, picture
from machine import wait_until

LAST_GOOD = "/var/lib/parallaxd/last-good.ini"
CARD_BACKGROUND = (0x24, 0x34, 0x4d)


def strike(kiosk, faults, fault):
    """Returns the trace from a frame before the fault until motion has resumed."""
    faults.forget()
    wait_until(lambda: faults.trace("shown"), "a frame")
    faults.begin(fault)
    if fault == "bad-link":
        kiosk.announce_hot_plug()
    wait_until(lambda: not faults.is_pending(fault), f"{fault} to pass")
    count = len(faults.trace("shown"))
    wait_until(lambda: len(faults.trace("shown")) > count + 10, "motion")
    return faults.trace("shown", "modeset", "beat")


def longest_stall(trace):
    """In beats between two frames that reached the screen."""
    names = (call.name for call in trace if call.name != "modeset")
    return max(len(list(run)) for name, run in groupby(names) if name == "beat")


def stalls_of_the_guest(trace):
    """To the daemon, each of these may look like a flip that was lost."""
    times = [trace[0].seconds, *(call.seconds for call in trace if call.name == "beat")]
    return sum(later - earlier > 0.35 for earlier, later in pairwise(times))


def keeps_picture(kiosk, expected, command):
    """Watches the screen from the command until a new process shows its frames."""
    pid = kiosk.unit("MainPID")
    kiosk.run(f"""rm -f /run/back; ({command}
        while systemctl show --value -p MainPID parallaxd | grep -qxe 0 -e {pid}; do sleep 0.2; done
        systemctl start parallaxd; touch /run/back) >/dev/null 2>&1 &""")

    def is_back():
        back = kiosk.run("test -e /run/back", check=False).returncode == 0
        for _ in range(10):
            screen = kiosk.machine.screen()
            assert screen.shape == expected.shape and (screen == expected).all()
        return back

    wait_until(is_back, "a new process", 120)


def test_motion_resumes_after_a_fault_of_the_card(kiosk, faults):
    kiosk.start(SIGN)
    pid = kiosk.unit("MainPID")
    faults.start_beats()
    for fault, needed in 3 * [("busy-once", 0), ("busy-until-modeset", 1), ("lost-event-once", 1),
                              ("bad-link", 1)]:
        trace = strike(kiosk, faults, fault)
        modesets = sum(call.name == "modeset" for call in trace)
        assert longest_stall(trace) < BEATS_A_SECOND, fault
        assert needed <= modesets <= needed + stalls_of_the_guest(trace), fault
    kiosk.wait_for_picture(picture(SIGN))
    assert kiosk.unit("MainPID") == pid


@pytest.mark.kernel("vblank")
def test_vblank_counter_wraps_unseen(kiosk, faults):
    kiosk.start(SIGN)
    status = "parallaxctl status --json"
    lines = kiosk.run(f"""
        : > {FOLDER}/trace; {status}; : > {FOLDER}/wrap-once
        until grep -q 'shown 42949' {FOLDER}/trace; do sleep 0.1; done
        sleep 3; {status}""").stdout.splitlines()
    first, last = (json.loads(line)["displays"][0] for line in lines)
    shown = faults.trace("shown")
    counter = [call.numbers[0] for call in shown]
    assert max(counter) > 2**32 - 40 and counter[-1] < 2**20
    moved = last["layers"][0]["x"] - first["layers"][0]["x"]
    assert 2 < moved / last["refresh_hz"] < shown[-1].seconds - shown[0].seconds + 1
    assert abs(sum(last[count] - first[count] for count in ("frames", "missed")) - moved) <= 10


def test_last_frame_stays_through_kills_and_restarts(kiosk):
    kiosk.start(SIGN)
    expected = picture(SIGN)
    assert kiosk.unit("StartLimitIntervalUSec") == "0", "systemd never gives up"
    for _ in range(3):
        keeps_picture(kiosk, expected, "systemctl kill -s KILL parallaxd")
    keeps_picture(kiosk, expected, "systemctl restart parallaxd")
    kiosk.wait_for_motion()
    assert kiosk.unit("NFileDescriptorStore") == "1"
    framebuffers = kiosk.run("cat /sys/kernel/debug/dri/0/framebuffer").stdout
    assert framebuffers.count("allocated by = parallaxd") == 2
    kiosk.run("systemctl stop parallaxd")
    kiosk.wait_for_console()


@pytest.mark.kernel("vblank")
def test_watchdog_ends_a_hang_and_a_lasting_stall(kiosk, faults):
    kiosk.start(SIGN)
    expected = picture(SIGN)
    keeps_picture(kiosk, expected, f": > {FOLDER}/hang-once")
    keeps_picture(kiosk, expected, f": > {FOLDER}/lost-event")
    faults.end("lost-event")
    kiosk.wait_for_motion()
    journal = kiosk.journal()
    assert journal.count("Watchdog timeout") == 2
    assert 1 <= journal.count("frames are not getting through") <= 3


@pytest.mark.kernel("no-vblank")
def test_reboot_with_a_broken_file_then_missing_art(kiosk):
    machine = kiosk.machine
    machine.write("/srv/logo.svg", logo := b"""<svg xmlns="http://www.w3.org/2000/svg" width="64"
        height="36"><rect width="64" height="36" fill="lime"/></svg>""")
    kiosk.start(good := "[layer logo]\nimage = /srv/logo.svg\nfit = cover\n")
    kiosk.wait_for_color((0, 255, 0))
    wait_until(lambda: kiosk.run(f"cat {LAST_GOOD}", check=False).stdout == good, "the copy")
    machine.write(INI, RED.replace("60", "fast").encode())
    kiosk.run("systemctl enable parallaxd")
    machine.reboot()
    kiosk.wait_for_color((0, 255, 0))
    assert kiosk.status()["showing"] == "last-good"
    machine.write(INI, good.encode())
    wait_until(lambda: kiosk.status()["showing"] == "file", "the file to be tried again")

    kiosk.run("systemctl stop parallaxd; rm /srv/logo.svg; systemctl start parallaxd")
    screen = machine.screen()
    assert (screen == CARD_BACKGROUND).all(axis=2).mean() > 0.9
    assert (screen > 200).all(axis=2).sum() > 300, "its words"
    assert "/srv/logo.svg" in kiosk.display()["layers"][0]["text"]
    machine.write("/srv/logo.svg", logo)
    kiosk.wait_for_color((0, 255, 0))
    assert (kiosk.status()["showing"], kiosk.status()["error"]) == ("file", None)
    assert kiosk.unit("NRestarts") == "0"


@pytest.mark.kernel("no-vblank")
def test_writes_nothing_in_peace_and_needs_no_disk(kiosk):
    ticking = "[layer clock]\nclock = %S\ncolor = red\n"
    kiosk.start(RED + ticking)
    wait_until(lambda: kiosk.run(f"test -s {LAST_GOOD}", check=False).returncode == 0, "the copy")
    time.sleep(1)
    writes = f"grep ^write_bytes /proc/{kiosk.unit('MainPID')}/io; stat -c '%i %y' {LAST_GOOD}"
    before = kiosk.run(writes).stdout, kiosk.journal()
    kiosk.announce_hot_plug()
    time.sleep(5)
    assert (kiosk.run(writes).stdout, kiosk.journal()) == before
    kiosk.run("parallaxctl reload; sleep 1")
    assert kiosk.run(writes).stdout == before[0]

    kiosk.run("journalctl --relinquish-var")
    for color, rgb, mishap, reason in (
            ("lime", (0, 255, 0), "fill_disk", "No space left on device"),
            ("blue", (0, 0, 255), "mount -o remount,ro /", "Read-only file system")):
        kiosk.run("systemctl stop parallaxd; rm -f /filler")
        kiosk.machine.write(INI, (RED + ticking).replace("red", color).encode())
        kiosk.run(f"""fill_disk() {{ fallocate -l 4G /filler; cat /dev/zero >> /filler; true; }}
                      {mishap}""")
        kiosk.start()
        kiosk.wait_for_color(rgb)
        kiosk.run("systemctl reload parallaxd")
        kiosk.wait_for_motion()
        wait_until(lambda: reason in kiosk.journal(), "the warning")
        assert kiosk.machine.read(LAST_GOOD).decode() == RED + ticking
