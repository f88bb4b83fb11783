"""Opening hours, several screens, and pictures of which little or nothing moves."""

import io
import json
import time

import numpy
import pytest
from PIL import Image

from gadgets import TouchScreen
from harness import assert_same
from kiosk import EXAMPLES, INI, SIGN, SIZE, offsets, picture
from machine import wait_until

SCHEDULE = """
[display]
hours = 08:00-20:00
[scene morning]
when = 08:00-12:00
layers = red
[scene otherwise]
layers = blue
[layer red]
fill = red
speed = 1 px/frame
[layer blue]
fill = blue
"""
RED, BLUE = (255, 0, 0), (0, 0, 255)


@pytest.mark.kernel("vblank")
def test_hours_switch_the_crtc_and_follow_the_clock(kiosk):
    def set_clock(to):
        kiosk.run(f"date -s '2027-03-01 {to}'")

    def progress():
        sample = kiosk.run("parallaxctl status --json; cat /proc/uptime")
        status, uptime = sample.stdout.splitlines()
        display = json.loads(status)["displays"][0]
        return offsets(display)["red"] / display["refresh_hz"] - float(uptime.split()[0])

    set_clock("23:00")
    kiosk.start(SCHEDULE)
    assert kiosk.machine.powered_crtcs() == 0
    set_clock("09:00")
    kiosk.wait_for_color(RED)
    before = progress()
    for to, color in ("13:00", BLUE), ("10:00", RED), ("19:59:56", BLUE):
        set_clock(to)
        kiosk.wait_for_color(color)
    kiosk.wait_for_crtcs(0)
    set_clock("07:59:58")
    kiosk.wait_for_color(RED)
    assert abs(progress() - before) < 5, "seconds of scrolling, after steps of hours"

    kiosk.run("parallaxctl off")
    kiosk.wait_for_crtcs(0)
    set_clock("23:00")
    kiosk.run("parallaxctl on")
    kiosk.wait_for_color(BLUE)
    kiosk.run("parallaxctl resume")
    kiosk.wait_for_crtcs(0)
    kiosk.machine.plug(800, 600)
    kiosk.wait_for_status("800x600")
    assert kiosk.machine.powered_crtcs() == 0

    kiosk.run("date -s '1970-01-02 03:00'")
    kiosk.wait_for_color(BLUE, (800, 600))
    assert kiosk.unit("NRestarts") == "0"


def test_two_heads_mind_their_own_business(kiosk, faults):
    machine = kiosk.machine
    first, second = "connector = Virtual-1\n", "mode = 800x600\nrotate = 90\n"
    expected = picture(SIGN), picture("[display]\n" + second + SIGN, (800, 600))
    machine.plug(1024, 768, head=1)
    kiosk.start(f"[display a]\n{first}[display b]\n{second}{SIGN}")
    assert [(display["connector"], round(display["refresh_hz"], 1))
            for display in kiosk.status()["displays"]] == [("Virtual-1", 59.9), ("Virtual-2", 60.3)]
    for head, size, other in (1, (1024, 768), 0), (0, SIZE, 1):
        kiosk.wait_for_picture(expected[head], head=head)
        faults.forget()
        machine.unplug(head)
        kiosk.wait_for_crtcs(1)
        kiosk.wait_for_motion()
        assert_same(machine.screen(other), expected[other])
        machine.plug(*size, head=head)
        kiosk.wait_for_picture(expected[head], head=head)
        assert_same(machine.screen(other), expected[other])
        assert expected[other].shape[1::-1] not in [
            call.numbers for call in faults.trace("modeset")]

    kiosk.run("parallaxctl off --display b")
    kiosk.wait_for_crtcs(1)
    assert_same(machine.screen(0), expected[0])


@pytest.mark.kernel("vblank")
def test_second_card_and_a_touch_screen_for_each_display(kiosk):
    kiosk.start("""
        [display a]
        device = card0
        [display b]
        device = card1
        [input]
        tap = next
        [scene red]
        layers = red
        [scene blue]
        when = never
        layers = blue
        [layer red]
        fill = red
        speed = 60
        [layer blue]
        fill = blue
        """)
    kiosk.run("modprobe bochs")
    kiosk.wait_for_picture(numpy.full((600, 800, 3), RED), card="spare")
    TouchScreen(kiosk, {"WL_OUTPUT": kiosk.display(1)["connector"]}).tap((0.5, 0.5))
    kiosk.wait_for_picture(numpy.full((600, 800, 3), BLUE), card="spare")
    kiosk.wait_for_color(RED)
    TouchScreen(kiosk).tap((0.5, 0.5))
    kiosk.wait_for_color(BLUE)
    assert (kiosk.machine.screen(card="spare") == BLUE).all()
    assert kiosk.unit("NFileDescriptorStore") == "2"


@pytest.mark.kernel("no-vblank")
def test_menus_example(kiosk):
    def board(head):
        """The part of the screen that holds the menu."""
        screen = kiosk.machine.screen(head)
        assert (screen == (0xe3, 0xb2, 0x61)).all(axis=2).sum() > 100, "its title"
        return screen[30:330, 30:370]

    kiosk.machine.plug(*SIZE, head=1)
    kiosk.run(f"date -s '2027-03-01 09:00'; sed s/HDMI-A/Virtual/ {EXAMPLES}/menus.ini > {INI}")
    kiosk.start()
    assert [(display["connector"], display["scene"]) for display in kiosk.status()["displays"]] \
        == [("Virtual-1", "drinks"), ("Virtual-2", "breakfast")]
    drinks, breakfast = board(0), board(1)
    assert (drinks != breakfast).mean() > 0.05
    kiosk.run("date -s '2027-03-01 12:00'")
    wait_until(lambda: (kiosk.machine.screen(1)[30:330, 30:370] != breakfast).mean() > 0.05,
               "the other menu")
    assert kiosk.display(1)["scene"] == "kitchen"
    assert_same(board(0), drinks)


def test_only_a_ticker_is_sent_and_a_still_scene_not_at_all(kiosk, faults):
    # The newer kernel's bochs driver copies only what it is told has changed. The older one takes
    # no damage, and gets plain flips.
    machine, size = kiosk.machine, (800, 600)
    still = "[display]\ndevice = card1\n" + SIGN.replace("speed = 1 px/frame\n", "")
    # Each column tells its number, so the screen tells how far the band has moved.
    band = numpy.random.default_rng(1).integers(0, 256, (20, 1000, 3), numpy.uint8)
    band[0, :, 0], band[0, :, 1] = divmod(numpy.arange(1000), 256)
    Image.fromarray(band).save(file := io.BytesIO(), "PNG")
    machine.write("/srv/band.png", file.getvalue())
    kiosk.run("modprobe bochs")
    kiosk.start(still + "[layer ticker]\nimage = /srv/band.png\ntop = 300\nspeed = 3 px/frame\n")
    expected, seen = picture(still, size), set()

    def has_seen_enough():
        screen = machine.screen(card="spare")
        offset = int(screen[300, 0, 0]) * 256 + int(screen[300, 0, 1])
        expected[300:320] = numpy.roll(band, -offset, axis=1)[:, :size[0]]
        assert_same(screen[:300], expected[:300])
        assert_same(screen[320:], expected[320:])
        # That driver copies into the memory that is being scanned, so a dump may be torn.
        if numpy.array_equal(screen, expected):
            seen.add(offset)
        return len(seen) == 30

    def assert_only_the_band_is_sent():
        faults.forget()
        kiosk.wait_for_motion()
        flip = ("damage", (0, 300, 800, 320)) if machine.has_vblank else ("flip", ())
        flips = [call[1:] for call in faults.trace("flip", "damage")]
        assert flips.count(flip) > 0.7 * len(flips) > 10

    wait_until(has_seen_enough, "the ticker to move")
    assert_only_the_band_is_sent()

    assert kiosk.reload(still + "[layer words]\ntext = News\nsize = 12\nbackground = black\n"
                        "top = 300\nheight = 20\nspeed = 120\n").returncode == 0
    assert_only_the_band_is_sent()
    screen = machine.screen(card="spare")
    expected[300:320] = screen[300:320, :, :1]
    assert_same(screen, expected)
    assert 0.02 < screen[300:320].mean() / 255 < 0.3, "white words on black"

    assert kiosk.reload(still).returncode == 0
    kiosk.wait_for_picture(picture(still, size), card="spare")
    kiosk.wait_for_rest()
    faults.forget()
    time.sleep(3)
    assert not faults.trace("flip", "damage", "modeset")
