"""parallax-preview, in real windows on an X server of the tests' own."""

import os
import subprocess

import numpy as np
import pytest
from PIL import ImageGrab

from harness import BUILD
from samples import ROTATIONS, noise, section
from scenes import scenes
from service import Daemon, wait_until

PREVIEW = BUILD / "daemon/parallax-preview"
ART = noise(120, 80)
PICTURE = section("layer art", "image = art.png")

pytestmark = pytest.mark.skipif(not PREVIEW.exists(), reason="the preview was not built")


@pytest.fixture(scope="module")
def desktop():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "800x600x24",
               "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield f":{int(server.stdout.readline())}"
        server.terminate()


class Preview(Daemon):
    def __init__(self, ini, desktop, *arguments):
        self.desktop = desktop
        # OpenGL is slow to start where it is emulated, and xdotool finds only ASCII titles.
        super().__init__(ini, arguments, env={
            "DISPLAY": desktop, "SDL_RENDER_DRIVER": "software",
            "SDL_FRAMEBUFFER_ACCELERATION": "0", "LC_ALL": "C", "ASAN_OPTIONS": "detect_leaks=0"})
        self.wait_for("READY")

    def command(self, ini, arguments):
        return [PREVIEW, ini, *arguments]

    def xdotool(self, *arguments):
        return subprocess.run(["xdotool", *map(str, arguments)], capture_output=True, text=True,
                              env={**os.environ, "DISPLAY": self.desktop}).stdout

    def window(self, name="display"):
        search = ["search", "--onlyvisible", "--name", f"^{name} -"]
        return wait_until(lambda: self.xdotool(*search)).strip()

    def box(self, name="display"):
        lines = self.xdotool("getwindowgeometry", "--shell", self.window(name)).split()
        _, x, y, width, height, _ = (int(line.split("=")[1]) for line in lines)
        return x, y, x + width, y + height

    def picture(self, name="display"):
        self.drain()
        return np.array(ImageGrab.grab(self.box(name), xdisplay=self.desktop))

    def wait_for_picture(self, expected):
        wait_until(lambda: np.array_equal(self.picture(), expected))

    def wait_for_color(self, color, name="display"):
        wait_until(lambda: (self.picture(name)[5, 5] == color).all())

    def mouse(self, x, y, *more):
        self.xdotool("mousemove", "--window", self.window(), x, y, *more)


@pytest.fixture
def preview(sign, desktop):
    previews = []

    def preview(*arguments, size="120x80"):
        previews.append(Preview(sign.ini, desktop, "--size", size, *arguments))
        return previews[-1]

    sign.picture("art.png", ART)
    yield preview
    for each in previews:
        each.close()


@pytest.mark.parametrize("rotate", ROTATIONS)
def test_picture_is_upright_and_a_click_is_a_tap(sign, preview, rotate):
    sign.write(section("display", f"rotate = {rotate}")
               + section("scene main", "layers = art, button")
               + PICTURE + section("layer button", "fill = lime; left = 9; top = 5; width = 6; "
                                   "height = 4; tap = show blue")
               + section("input", "tap = show red")
               + scenes(red="when = never", blue="when = never"))
    window = preview(size="80x120" if rotate % 180 else "120x80")
    expected = ART.copy()
    expected[5:9, 9:15] = (0, 255, 0)
    window.wait_for_picture(expected)
    for x, y, scene in (9, 5, "blue"), (14, 8, "blue"), (15, 8, "red"), (9, 4, "red"):
        window.mouse(x, y, "click", "--delay", 0, 1)
        wait_until(lambda: window.scenes() != ["main"])
        assert window.scenes() == [scene]
        window.ask("resume")


def test_a_large_panel_is_shrunk_to_the_desktop(sign, preview):
    sign.write(section("display", "rotate = 90") + section("layer a", "fill = blue"))
    window = preview(size="1920x1080")
    window.wait_for_color((0, 0, 255))
    left, top, right, bottom = window.box()
    assert bottom <= 600 and (right - left) / (bottom - top) == pytest.approx(9 / 16, abs=0.01)


def test_saving_reloads_and_errors_do_not_close_it(sign, preview):
    sign.write(PICTURE)
    window = preview()
    window.wait_for_picture(ART)
    first = window.window()
    sign.picture("art.png", ART[::-1])
    window.wait_for_picture(ART[::-1])

    sign.write(section("layer art", "image = later.png"))
    wait_until(lambda: "later.png" in window.texts().get("card", ""))
    window.wait_for_picture(window.screenshot())
    assert "later.png: no such file" in window.log()
    sign.picture("later.png", ART)
    window.wait_for_picture(ART)

    sign.write(section("display", "rotate = 90")
               + section("layer art", "image = later.png; top = 0")
               + section("layer more", "image = later.png"))
    window.wait_for_picture(np.vstack([ART[:40], ART])[:, :80])
    assert window.window() == first and window.stop() == 0


def test_it_opens_on_a_file_that_is_not_there_yet(sign, preview):
    window = preview()
    assert "no such file" in window.texts()["card"]
    sign.write(PICTURE)
    window.wait_for_picture(ART)


@pytest.mark.parametrize("time, color", [
    ("05:00:00", (0, 0, 0)), ("09:00:00", (255, 0, 0)), ("11:59:59", (0, 0, 255))])
def test_date(sign, preview, time, color):
    sign.write(section("display", "hours = 07:00-20:00")
               + scenes(red="", blue="when = 2031-05-05 12:00-13:00"))
    window = preview("--date", f"2031-05-05T{time}")
    window.wait_for_color(color)
    assert window.display()["powered"] == any(color)


def test_the_mouse_drags(sign, preview):
    sign.write(section("input", "drag = yes")
               + section("layer art", "image = art.png; repeat = x; depth = 0.5"))
    window = preview()
    window.mouse(100, 40, "mousedown", 1)
    window.mouse(40, 40)
    window.wait_for_picture(np.roll(ART, -30, axis=1))
    window.xdotool("mouseup", 1)


def test_keys(sign, preview):
    keys = {"Right": "right", "Return": "enter", "space": "space", "a": "a", "1": "1", "F2": "f2",
            "Next": "pagedown", "KP_Add": "kpplus", "bracketleft": "leftbrace",
            "Shift_L": "leftshift"}
    sign.write(section("input", "; ".join(f"key.{name} = show blue" for name in keys.values()))
               + scenes(red="", blue="when = never"))
    window = preview()
    window.xdotool("windowfocus", "--sync", window.window())
    for key in keys:
        window.xdotool("key", key)
        wait_until(lambda: window.scenes() == ["blue"])
        window.ask("resume")


def test_each_display_of_every_host_has_a_window_in_sight(sign, preview):
    sign.write(section("display a", "host = one; scenes = red")
               + section("display b", "host = two; scenes = blue") + scenes(red="", blue=""))
    window = preview()
    window.wait_for_color((255, 0, 0), "a")
    window.wait_for_color((0, 0, 255), "b")


def test_without_a_desktop_it_says_so(sign):
    result = subprocess.run([PREVIEW, sign.ini], env={}, capture_output=True, text=True, timeout=60)
    assert result.returncode == 1 and "no desktop" in result.stderr


def test_without_a_date_it_disregards_hours(sign, preview):
    sign.write(section("display", "hours = 2025-01-01..2025-01-01") + scenes(red=""))
    preview().wait_for_color((255, 0, 0))


def test_saving_a_text_file_reads_no_other(sign, preview):
    for name in "saved", "open":
        (sign.path / f"{name}.txt").write_text("first")
    sign.write("".join(section(f"layer {name}", f"text_file = {name}.txt")
                       for name in ("saved", "open")))
    window = preview()
    with open(sign.path / "open.txt", "w"):
        for words in "second", "third":
            (sign.path / "saved.txt").write_text(words)
            wait_until(lambda: window.texts()["saved"] == words)
        assert window.texts()["open"] == "first"
