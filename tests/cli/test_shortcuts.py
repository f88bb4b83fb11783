"""Work that is left out must not show, and must really be left out."""

import ctypes
import itertools
import os
import re
import time
from pathlib import Path

import pytest

import reference
from harness import assert_same, thread_sanitized
from samples import COLOR_PATHS, ROTATIONS, indices, palette, section, sprite
from scenes import scenes
from service import wait_until

SIZE = (150, 70)
FRAMES = range(3, 33)
BACKDROP = section("layer back", "image = art.png; repeat = both")
PARTS = {
    "band": "image = art.png; speed = 0.7 px/frame; top = 20; opacity = 60%",
    "column": "image = art.png; speed_y = -2 px/frame; left = 47",
    "flyer": "image = art.png; speed = 13 px/frame; speed_y = 5 px/frame; repeat = none",
    "sprite": "image = art.png; frames = 4; fps = 9; left = 51; top = 31",
    "cycle": "image = indexed.png; cycle = 2-6 11/s; right = 17; top = -3",
}


@pytest.fixture(autouse=True)
def art(sign):
    sign.picture("art.png", sprite(24, 13))
    sign.picture("indexed.png", indices(20, 11, 9), palette(9))


@pytest.mark.parametrize("color_mode, rotate", zip(COLOR_PATHS * 2, ROTATIONS))
@pytest.mark.parametrize("part", PARTS)
def test_partial_redraws_give_the_whole_frame(sign, part, color_mode, rotate):
    sign.write(section("display", f"rotate = {rotate}; margin = 2")
               + section("scene", f"color_mode = {color_mode}") + BACKDROP
               + section("layer part", PARTS[part])
               + section("layer front", "image = art.png; left = 60"))
    scene = reference.Scene(sign.ini, SIZE, 50)
    for frame, picture in zip(FRAMES, sign.film(SIZE, FRAMES)):
        assert_same(picture, scene.frame(frame))


@pytest.mark.parametrize("rotate", [0, 90])
def test_partial_redraws_of_text_and_tiles(sign, rotate):
    (sign.path / "map.txt").write_text("~~ ~\n ~~\n")
    sign.write(section("display", f"rotate = {rotate}") + BACKDROP
               + section("tile sea", "char = ~; image = art.png; speed = 20")
               + section("layer map", "map = map.txt; top = 3; left = 9")
               + section("layer clock", "clock = %-S; size = 14; top = 25; right = 0")
               + section("layer news", "text = news; size = 12; speed = 70; background = #0008"))
    date = ["--date", "2027-03-01T09:30:59.7"]
    film = sign.film(SIZE, FRAMES, *date)
    for frame in FRAMES[1::4]:
        assert_same(film[frame - FRAMES[0]],
                    sign.render(SIZE, frame, "--rate", 50, *date, env={"PARALLAXD_SIMD": "scalar"}))


MOVING = section("layer belt", "image = art.png; speed = 60")


def activity(process):
    """Each thread's state, and how often it has left the CPU. None if one ends meanwhile."""
    try:
        return {path: re.findall(r"(?m)^(?:State|\w+_ctxt_switches):\s*(\w+)", path.read_text())
                for path in Path(f"/proc/{process.pid}/task").glob("*/status")}
    except (FileNotFoundError, ProcessLookupError):
        return None


def sleeps_through(process, seconds):
    before, end = activity(process), time.monotonic() + seconds
    if not before or any(state != "S" for state, *_ in before.values()):
        return False
    while time.monotonic() < end:
        time.sleep(0.1)
        if activity(process) != before:
            return False
    return True


@pytest.mark.skipif(thread_sanitized(), reason="the sanitizer has a thread of its own that polls")
@pytest.mark.parametrize("text, command", [
    (BACKDROP + section("layer words", "text_file = words.txt"), ["resume"]),
    (MOVING, ["off"]),
    (section("display", "hours = 2025-01-01") + MOVING, ["resume"]),
    (section("scene", "duration = 100ms; fade = 0") + scenes(red="", blue=""), ["show", "red"]),
], ids=["still", "off", "outside hours", "held"])
@pytest.mark.slow
def test_at_rest_there_are_no_flips_and_no_wake_ups(sign, start, text, command):
    (sign.path / "words.txt").write_text("still")
    sign.write(text)
    daemon = start()
    assert daemon.ctl(*command).returncode == 0
    frames = daemon.display()["frames"]
    wait_until(lambda: sleeps_through(daemon.process, 5))
    assert daemon.display()["frames"] <= frames + 3


def test_a_clock_rests_while_the_screen_is_off_and_then_catches_up(sign, start):
    def shown():
        return int(daemon.display()["layers"][0]["text"])

    sign.write("[layer time]\nclock = %s\n")
    daemon = start()
    daemon.ask("off")
    time.sleep(1.5)  # for the tick that was planned already
    stopped = shown()
    time.sleep(1.5)
    assert shown() == stopped
    now = int(time.time())
    daemon.ask("on")
    wait_until(lambda: shown() > now)


class Openings:
    """Tells whether a file has been opened since the last look."""

    def __init__(self, path):
        libc, in_open = ctypes.CDLL(None), 0x20
        self.events = open(libc.inotify_init1(os.O_NONBLOCK), "rb")
        assert libc.inotify_add_watch(self.events.fileno(), bytes(path), in_open) >= 0

    def any(self):
        return bool(self.events.read())


def test_a_new_speed_opens_no_picture_again(sign, start):
    def reload_opens():
        sign.write(section("layer a", f"image = art.png; speed = {next(speeds)}"))
        assert "failure" not in daemon.ask("reload")
        daemon.drain()
        return openings.any()

    speeds = itertools.count(1)
    sign.write(MOVING)
    daemon, openings = start(), Openings(sign.path / "art.png")
    with openings.events:
        # A file that has only just been written may change again within its time stamp.
        wait_until(lambda: not reload_opens())
        assert not reload_opens() and not reload_opens()
        sign.picture("art.png", sprite(24, 13, seed=1))
        openings.any()
        assert reload_opens()
