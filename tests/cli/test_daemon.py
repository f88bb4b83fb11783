"""The daemon's loop on a display in memory: frames, reloads, notifications and the socket."""

import json
import signal
import stat
import subprocess
import time

import numpy as np
import pytest

import reference
from harness import PARALLAXD, assert_same
from service import wait_until

TWO_LAYERS = """
    [layer back]
    image = back.png
    speed = 1 px/frame
    [layer front]
    image = back.png
    top = 40
    speed = {} px/frame
"""


@pytest.fixture(autouse=True)
def scene(sign):
    sign.picture("back.png", np.random.default_rng(1).integers(0, 256, (48, 100, 3)))
    sign.write(TWO_LAYERS.format(3))


def test_ready_follows_the_first_frame(start):
    daemon = start("320x200@59.94")
    assert daemon.ready["STATUS"] == "showing on headless, 320x200 at 59.94 Hz"
    status = json.loads(daemon.ctl("status", "--json").stdout)
    [display] = status["displays"]
    assert (status["reloads"], status["error"]) == (0, None)
    assert (display["width"], display["height"], display["refresh_hz"]) == (320, 200, 59.94)
    assert display["frames"] >= 1
    assert "320x200 at 59.94 Hz" in daemon.ctl("status").stdout


def test_layers_move_by_the_clock_even_when_frames_are_missed(start):
    daemon = start()
    daemon.wait_frames(3)
    began, before, asked = time.monotonic(), daemon.offsets(), time.monotonic()
    daemon.process.send_signal(signal.SIGSTOP)
    time.sleep(0.6)
    daemon.process.send_signal(signal.SIGCONT)
    resumed = time.monotonic()
    daemon.wait_frames(2)
    after, ended = daemon.offsets(), time.monotonic()
    moved = after["back"][0] - before["back"][0]
    assert (resumed - asked) * 60 - 1 <= moved
    assert after["back"][0] <= before["back"][0] + (ended - began) * 60 + daemon.display()["missed"]
    assert after["front"][0] == 3 * after["back"][0]
    assert daemon.display()["missed"] >= 30
    assert "setting the mode again" not in daemon.log()


def test_screenshot_is_a_frame_of_the_scene(sign, start):
    daemon = start()
    first = daemon.offsets()["back"][0]
    shot = daemon.screenshot()
    frames = range(first, min(daemon.offsets()["back"][0], first + 100) + 1)
    assert any((shot == reference.render(sign.ini, (64, 48), n)).all() for n in frames)


def test_screenshot_is_upright_unless_asked(sign, start):
    sign.write("[display]\nrotate = 90\n[layer a]\nimage = back.png\n")
    daemon = start()
    assert_same(daemon.screenshot(), reference.render(sign.ini, (64, 48)))
    assert_same(daemon.screenshot("--panel"), reference.render(sign.ini, (64, 48), panel=True))


def test_sighup_reloads_and_tells_systemd(sign, start):
    daemon = start()
    sign.write("[layer a]\nfill = #123456\n")
    daemon.process.send_signal(signal.SIGHUP)
    assert int(daemon.wait_for("RELOADING")["MONOTONIC_USEC"]) <= time.monotonic() * 1e6
    assert daemon.notice()["READY"] == "1"
    assert daemon.status()["reloads"] == 1
    assert (daemon.screenshot() == (0x12, 0x34, 0x56)).all()


def test_reload_changes_the_speed_and_not_the_place(sign, start):
    daemon = start()
    daemon.wait_frames(20)
    sign.write(TWO_LAYERS.format(-2))
    before = daemon.offsets()["back"][0]
    assert daemon.ctl("reload").returncode == 0
    after = daemon.offsets()["back"][0]
    daemon.wait_frames(5)
    (now, _), (front, _) = daemon.offsets().values()
    # It went forwards until some frame during the reload, and backwards from there.
    assert front in [3 * turn - 2 * (now - turn) for turn in range(before, after + 1)]


def test_a_layer_that_loses_its_speed_goes_to_its_stated_place(sign, start):
    daemon = start()
    daemon.wait_frames(5)
    sign.write(TWO_LAYERS.format(0))
    daemon.ask("reload")
    assert daemon.offsets()["front"] == (0, 0)


def test_rejected_file_leaves_the_old_scene_running(sign, start):
    daemon = start()
    sign.write(TWO_LAYERS.format("fast"))
    result = daemon.ctl("reload")
    message = f'{sign.ini}:7: [layer front] speed: "fast px/frame" is not a speed'
    assert result.returncode == 1 and message in result.stderr
    assert message in daemon.status()["error"] and message in daemon.log()
    assert message in daemon.wait_for("READY")["STATUS"]
    daemon.wait_frames(3)
    offsets = daemon.offsets()
    assert offsets["front"][0] == 3 * offsets["back"][0] > 0

    sign.write(TWO_LAYERS.format(3))
    assert daemon.ctl("reload").returncode == 0
    assert daemon.status()["error"] is None


def test_still_scene_is_not_flipped_but_is_reloaded(sign, start):
    sign.write("[layer a]\nfill = red\n")
    daemon = start(env={"WATCHDOG_USEC": "150000"})
    wait_until(lambda: daemon.display()["frames"] == 2)
    daemon.drain()
    for _ in range(4):
        daemon.wait_for("WATCHDOG")
    assert daemon.display()["frames"] == 2
    sign.write("[layer a]\nfill = blue\n")
    daemon.ask("reload")
    wait_until(lambda: daemon.display()["frames"] == 3)


def test_stopping(start):
    daemon = start()
    daemon.process.terminate()
    daemon.wait_for("STOPPING")
    assert daemon.process.wait(60) == 0
    assert not daemon.socket.exists()
    assert "is it running?" in daemon.ctl("status").stderr


def test_bad_file_in_a_terminal_ends_the_daemon(sign, start):
    sign.write("[layer a]\nimage = none.png\n")
    daemon = start(ready=False, as_service=False)
    daemon.expected_exit_status = 1
    assert daemon.process.wait(60) == 1
    assert f"{sign.ini}:2: [layer a] image:" in daemon.log()


def test_socket_is_private_and_is_not_stolen(sign, start):
    daemon = start(umask=0)
    assert stat.S_IMODE(daemon.socket.stat().st_mode) == 0o600
    for path, reason in (daemon.socket, "another parallaxd"), (sign.ini, "is no socket"):
        second = subprocess.run([PARALLAXD, "-c", sign.ini, "--socket", path, "--headless", "8x8"],
                                capture_output=True, text=True, timeout=60)
        assert second.returncode == 1 and reason in second.stderr
    assert sign.ini.exists() and daemon.display()["frames"] > 0


def test_names_stay_text(sign, start):
    name = 'a "%s%n" \\ <é>'
    sign.write(f"[layer {name}]\nfill = red\n")
    daemon = start()
    assert list(daemon.offsets()) == [name]
    assert name in daemon.ctl("status").stdout
