"""Fingers, mice and keys, from the kernel's events to the screen."""

import configparser

import numpy
import pytest

from gadgets import AbsoluteMouse, Keyboard, Mouse, TouchScreen
from harness import ROOT
from kiosk import EXAMPLES, INI, SIZE, offsets, picture
from machine import wait_until

pytestmark = pytest.mark.kernel("vblank")

STRIPES = """
[layer far]
fill = blue
width = 70
gap = 141
repeat = x
depth = 50%
[layer near]
fill = yellow
width = 30
height = 50%
gap = 267
repeat = x
depth = 100%
"""
TARGET = "[layer target]\nfill = white\nleft = 40\ntop = 70\nwidth = 9\nheight = 5\n"
TAPS = f"""
[input]
drag = yes
idle = 1h
tap = show miss
key.esc = resume
key.right = next
key.btn_right = resume
[scene]
fade = 0
[scene home]
layers = far, near, target
[scene hit]
when = never
layers = hit
[scene miss]
when = never
layers = miss
[layer hit]
fill = lime
[layer miss]
fill = red
{STRIPES}{TARGET}tap = show hit
"""
COLORS = {"hit": (0, 255, 0), "miss": (255, 0, 0)}


def place(x, y, rotate=0):
    """Where the middle of an upright pixel lies on the panel, from 0 to 1."""
    upright = numpy.zeros(SIZE if rotate % 180 else SIZE[::-1], bool)
    upright[y, x] = True
    [(row, column)] = numpy.argwhere(numpy.rot90(upright, -rotate // 90))
    return (column + 0.5) / SIZE[0], (row + 0.5) / SIZE[1]


def home(near=0, far=0, display=""):
    return picture(display + STRIPES + TARGET, when={"near": near, "far": far, "target": 0})


def wait_for_scene(kiosk, name):
    wait_until(lambda: kiosk.display()["scene"] == name, f"the scene {name}")
    assert (kiosk.machine.screen() == COLORS[name]).all(axis=2).mean() > 0.7


def assert_coasts(kiosk, beyond):
    """Returns the offsets at which the layers come to rest."""
    rest = offsets(kiosk.wait_for_rest())
    assert rest["near"] > beyond and abs(rest["far"] - rest["near"] / 2) <= 1
    kiosk.wait_for_picture(home(rest["near"], rest["far"]))
    return rest


def test_drag_inertia_and_idle_return(kiosk):
    kiosk.start(TAPS)
    touch = TouchScreen(kiosk)
    touch.play(touch.down(place(500, 200)))
    frames = kiosk.wait_for_rest()["frames"]
    touch.play(touch.move(place(380, 230)))
    kiosk.wait_for_picture(home(120, 60))
    assert kiosk.wait_for_rest()["frames"] == frames + 1, "the very next frame shows it"
    touch.play(touch.up())
    assert offsets(kiosk.wait_for_rest())["near"] == 120, "a finger that rested flings nothing"

    touch.play(touch.down(place(600, 200)),
               *(f"{touch.pause(15)} {touch.move(place(x, 200))}" for x in range(550, 99, -50)),
               touch.up())
    assert_coasts(kiosk, beyond=120 + 500 + 20)
    assert kiosk.display()["scene"] == "home", "a drag is never a tap"

    touch.tap(place(300, 300))
    wait_for_scene(kiosk, "miss")
    assert kiosk.reload(TAPS.replace("1h", "3s")).returncode == 0
    touch.tap(place(300, 300))
    kiosk.wait_for_picture(home())
    kiosk.machine.press("right")
    kiosk.wait_for_color(COLORS["hit"])
    kiosk.wait_for_picture(home())


def test_a_drag_moves_only_the_layers_of_its_scene(kiosk):
    def stripes(name, top, speed):
        return (f"[layer {name}]\nfill = white\nwidth = 30\ngap = 267\nrepeat = x\ndepth = 100%\n"
                f"top = {top}\nheight = 50\nspeed = {speed}\n")

    # It counts as moving, but takes longer than the test to gain a pixel.
    creep = "0.001 px/s"
    shared = stripes("shared-still", 0, 0) + stripes("shared-moving", 60, creep)
    own = stripes("own-still", 120, 0) + stripes("own-moving", 180, creep)
    dragged = {"shared-still": 120, "shared-moving": 120}
    expected = dragged | {"own-still": 0, "own-moving": 0}
    kiosk.start(f"""
        [input]
        drag = yes
        idle = 1h
        key.right = show other
        [scene]
        fade = 0
        [scene home]
        layers = {", ".join(dragged)}
        [scene other]
        when = never
        layers = {", ".join(expected)}
        \n{shared}{own}""")
    touch = TouchScreen(kiosk)
    touch.play(touch.down(place(500, 200)), touch.move(place(380, 200)))
    kiosk.wait_for_picture(picture(shared, when=dragged))
    touch.play(touch.pause(200), touch.up())

    kiosk.machine.press("right")
    wait_until(lambda: kiosk.display()["scene"] == "other", "the other scene")
    assert offsets(kiosk.display()) == expected
    kiosk.wait_for_picture(picture(shared + own, when=expected))


def test_touch_lands_on_the_pixel_in_every_rotation(kiosk):
    def uncalibrated(at):
        """Its axes are swapped, one is mirrored, and it is larger than the panel."""
        return (1.125 - at[1]) / 1.25, (at[0] + 0.125) / 1.25

    kiosk.start(TAPS)
    devices = (
        (TouchScreen(kiosk), tuple),
        (TouchScreen(kiosk, {"LIBINPUT_CALIBRATION_MATRIX": "0 1.25 -0.125 -1.25 0 1.125"}),
         uncalibrated))
    pointer = AbsoluteMouse(kiosk)
    margin = 12
    for rotate in 0, 90, 180, 270:
        display = f"[display]\nrotate = {rotate}\nmargin = {margin}\n"
        assert kiosk.reload(display + TAPS).returncode == 0
        at_home = home(display=display)

        def check(x, y, scene, tap):
            tap(place(margin + x, margin + y, rotate))
            wait_until(lambda: (kiosk.machine.screen()[180, 320] == COLORS[scene]).all(),
                       f"a {scene} at {x}, {y}, turned by {rotate}")
            kiosk.machine.press("esc")
            kiosk.wait_for_picture(at_home)

        for touch, convert in devices:
            for x, y, scene in (40, 70, "hit"), (48, 74, "hit"), (39, 70, "miss"), (48, 75, "miss"):
                check(x, y, scene, lambda at: touch.tap(convert(at)))
        check(48, 70, "hit", lambda at: pointer.play(pointer.move(at), pointer.click()))

        start, end = (convert(place(x, 200, rotate)) for x in (100, 180))
        touch.play(touch.down(start), touch.move(end))
        kiosk.wait_for_picture(home(-80, -40, display))
        touch.play(touch.move(start), touch.pause(200), touch.up())
        kiosk.wait_for_picture(at_home)


def test_extra_fingers_cancelled_touches_and_unplugging(kiosk):
    kiosk.start(TAPS)
    touch, on_target = TouchScreen(kiosk), place(44, 72)
    touch.play(touch.down(place(500, 200)), touch.down(on_target, 1), touch.up(1),
               touch.down(place(100, 100), 2), touch.move(place(460, 200)),
               touch.move(place(600, 300), 2), touch.pause(200), touch.up(),
               touch.move(on_target, 2), touch.up(2))
    touch.play(touch.down(on_target), touch.turn_into_palm(), touch.up())
    touch.play(touch.down(on_target))
    touch.unplug()
    assert kiosk.wait_for_rest()["scene"] == "home"
    kiosk.wait_for_picture(home(40, 20))

    TouchScreen(kiosk).tap(on_target)
    wait_for_scene(kiosk, "hit")
    keyboard = Keyboard(kiosk)
    keyboard.press("RIGHT")
    wait_for_scene(kiosk, "miss")
    keyboard.unplug()
    Keyboard(kiosk).press("ESC")
    kiosk.wait_for_picture(home(40, 20))
    assert kiosk.unit("NRestarts") == "0"


def test_mice(kiosk):
    kiosk.start(TAPS)
    pointer = AbsoluteMouse(kiosk)
    pointer.play(pointer.move(place(100, 100)), pointer.move(place(400, 200)),
                 pointer.button("LEFT", True), pointer.move(place(300, 200)), pointer.pause(200),
                 pointer.button("LEFT", False), pointer.move(place(10, 10)))
    kiosk.wait_for_picture(home(100, 50))

    # libinput accelerates a mouse, so only the direction is known.
    mouse = Mouse(kiosk)
    mouse.play(mouse.button("LEFT", True), *[mouse.move((-20, 0))] * 8, mouse.button("LEFT", False))
    assert_coasts(kiosk, beyond=100 + 40)

    corner = TAPS.replace("left = 40\ntop = 70", "right = 0\ntop = 0")
    assert kiosk.reload("[display]\nrotate = 90\n" + corner).returncode == 0
    mouse.play(*[mouse.move((500, -500))] * 8, mouse.click())
    wait_for_scene(kiosk, "hit")
    mouse.play(mouse.click("RIGHT"))
    wait_until(lambda: kiosk.display()["scene"] == "home", "the right button to act")


def test_museum_example(kiosk):
    def wait_for_page(name):
        wait_until(lambda: kiosk.display()["scene"] == name, f"the scene {name}")
        # The foot of the panel that the pages' words stand on.
        wait_until(lambda: (kiosk.machine.screen()[272:280, 330:590] == (0x06, 0x23, 0x3f)).all()
                   == (name != "reef"), f"{name} on the screen")

    ini = configparser.ConfigParser(strict=False, interpolation=None, inline_comment_prefixes=";")
    ini.read(ROOT / "config/examples/museum.ini", encoding="utf-8")
    kiosk.run(f"cp {EXAMPLES}/museum.ini {INI}")
    kiosk.start()
    touch = TouchScreen(kiosk)

    def lead():
        """Both drift at the same speed, so only a drag changes this."""
        now = offsets(kiosk.display())
        return now["near-reef"] - now["shark"]

    before = lead()
    touch.play(touch.down(place(100, 200)), touch.move(place(300, 200)))
    assert wait_until(lambda: lead() - before, "the drag") == pytest.approx(-200 * 0.65, abs=2)
    touch.play(touch.pause(200), touch.up())

    # The shark is 840 x 320 in a scene three times the screen's size.
    left, top, gap = (int(ini["layer shark"][key]) for key in ("left", "top", "gap"))
    x = wait_until(lambda: 0 < (x := ((left + 380) // 3 - offsets(kiosk.display())["shark"])
                                % round((840 + gap) / 3)) < SIZE[0] and x, "the shark")
    touch.tap(place(x, (top + 150) // 3))
    wait_for_page("shark")
    touch.tap(place(440, 335))
    wait_for_page("jelly")
    kiosk.machine.press("left")
    wait_for_page("shark")
    touch.tap(place(320, 335))
    wait_for_page("reef")
    assert kiosk.unit("NRestarts") == "0"
