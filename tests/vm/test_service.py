"""The installed service on a real KMS driver."""

import json
import time
from itertools import pairwise

import pytest

from faults import PREFERRED, mode
from kiosk import INI, RED
from machine import wait_until


def test_demo_is_scanned_out_exactly_and_moves(kiosk):
    kiosk.start()
    assert kiosk.demo_frame() < kiosk.demo_frame()
    assert kiosk.unit("StatusText").startswith("showing on Virtual-1, 640x360 at 59.")
    assert kiosk.run(f"ps -o uid= -p {kiosk.unit('MainPID')}").stdout.strip() != "0"


def test_frames_come_at_the_refresh_rate_without_spinning(kiosk):
    kiosk.start(RED)
    sample = ("parallaxctl status --json; cat /proc/uptime; "
              f"grep ^voluntary /proc/{kiosk.unit('MainPID')}/status")
    lines = kiosk.run(f"{sample}; sleep 6; {sample}").stdout.splitlines()
    first, last = (json.loads(line)["displays"][0] for line in lines[::3])
    seconds = float(lines[4].split()[0]) - float(lines[1].split()[0])
    sleeps = int(lines[5].split()[1]) - int(lines[2].split()[1])
    vblanks = last["layers"][0]["x"] - first["layers"][0]["x"]
    shown, missed = (last[count] - first[count] for count in ("frames", "missed"))
    assert abs(vblanks / seconds / last["refresh_hz"] - 1) < 0.1
    assert abs(shown + missed - vblanks) <= 10 and shown > missed
    assert shown / 2 < sleeps < 6 * vblanks


def test_every_refresh_gets_a_frame(kiosk, faults):
    # At 10 Hz even an emulator on a busy host has time for each, so a gap is the daemon's doing.
    faults.offer(mode(100, 64, 100, 48, 100, type=PREFERRED))
    kiosk.start(RED)
    kiosk.wait_for_motion()
    faults.forget()
    time.sleep(6)
    wait_until(lambda: len(faults.trace("shown")) > 60, "frames")
    periods = [(later.seconds - earlier.seconds) * 10
               for earlier, later in pairwise(faults.trace("shown")[:61])]
    assert sum(period > 1.5 for period in periods) <= 2, "a stall of the host makes one gap"
    assert sum(periods) > 55


@pytest.mark.kernel("vblank")
def test_reload_waits_for_the_verdict(kiosk):
    kiosk.start(RED)
    pid = kiosk.unit("MainPID")
    assert kiosk.reload(RED.replace("red", "lime")).returncode == 0
    kiosk.wait_for_color((0, 255, 0))

    assert kiosk.reload(RED.replace("60", "fast")).returncode != 0
    assert f'{INI}:3: [layer a] speed: "fast" is not a speed' in kiosk.journal()
    assert "rejected" in kiosk.unit("StatusText")
    kiosk.wait_for_motion()
    kiosk.wait_for_color((0, 255, 0))

    kiosk.machine.write(INI, RED.replace("red", "blue").encode())
    kiosk.run(f"kill -HUP {pid}")
    kiosk.wait_for_color((0, 0, 255))
    assert (kiosk.unit("MainPID"), kiosk.unit("ActiveState")) == (pid, "active")


def test_no_frame_is_black_during_reloads(kiosk):
    kiosk.start(RED)
    kiosk.run("(seq 12 | xargs -I{} parallaxctl reload; touch /run/done) >/dev/null 2>&1 &")

    def done():
        for _ in range(20):
            assert (kiosk.machine.screen() == (255, 0, 0)).all()
        return kiosk.run("test -e /run/done", check=False).returncode == 0

    wait_until(done, "the reloads", 120)
    assert kiosk.status()["reloads"] == 12


def test_display_keys(kiosk):
    listing = kiosk.run("parallaxctl outputs").stdout
    assert "Virtual-1: connected\n    640x360@59.9 (auto)" in listing
    kiosk.start("[display]\ndevice = /dev/dri/card0\nconnector = Virtual-1\nmode = 800x600\n" + RED)
    kiosk.wait_for_color((255, 0, 0), (800, 600))
    assert kiosk.reload(RED).returncode == 0
    kiosk.wait_for_color((255, 0, 0))

    assert kiosk.reload("[display]\nconnector = Virtal-1\n" + RED).returncode != 0
    assert ':2: [display] connector: there is no connector Virtal-1; did you mean "Virtual-1"?' \
        in kiosk.status()["error"]
    kiosk.wait_for_color((255, 0, 0))


@pytest.mark.kernel("no-vblank")
def test_socket_is_closed_to_other_users(kiosk):
    kiosk.start(RED)
    result = kiosk.run("setpriv --reuid=1000 --clear-groups parallaxctl reload", check=False)
    assert result.returncode == 1 and "try sudo" in result.stderr
    assert kiosk.status()["reloads"] == 0


def test_console_is_back_and_usable_after_stop(kiosk):
    kiosk.start(RED)
    kiosk.wait_for_color((255, 0, 0))
    kiosk.run("systemctl stop parallaxd")
    assert kiosk.unit("Result") == "success"
    kiosk.wait_for_console()
    kiosk.machine.press("q")
    wait_until(lambda: "login: q" in kiosk.machine.console(), "a key to reach the console")
