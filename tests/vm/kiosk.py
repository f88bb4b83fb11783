"""A guest with parallaxd installed, and ways to judge what it shows."""

import functools
import json
import tempfile
import time
from pathlib import Path

import numpy

import reference
from harness import assert_same
from machine import wait_until

INI = "/etc/parallaxd/parallaxd.ini"
EXAMPLES = "/usr/local/share/parallaxd/examples"
SIZE = (640, 360)

RED = "[layer a]\nfill = red\nspeed = 60\n"
# Every frame is drawn, and all are alike; but a picture for one size or turn fits no other.
SIGN = """
[layer sky]
fill = navy orange
speed = 1 px/frame
[layer box]
fill = white
width = 25%
height = 50%
"""


class Kiosk:
    def __init__(self, machine):
        self.machine = machine
        self.run = machine.run

    def start(self, ini=None):
        if ini:
            self.machine.write(INI, ini.encode())
        self.run("systemctl start parallaxd")

    def reload(self, ini):
        self.machine.write(INI, ini.encode())
        return self.run("systemctl reload parallaxd", check=False)

    def status(self):
        return json.loads(self.run("parallaxctl status --json").stdout)

    def display(self, number=0):
        return wait_until(lambda: self.status()["displays"], "a display")[number]

    def unit(self, name):
        return self.run(f"systemctl show --value -p {name} parallaxd").stdout.strip()

    def journal(self):
        return self.run("journalctl --sync; journalctl -o cat -u parallaxd").stdout

    def descriptors(self):
        """What the service has open, a line each."""
        return self.run(
            "read pid < /sys/fs/cgroup/system.slice/parallaxd.service/cgroup.procs; "
            "readlink /proc/$pid/fd/*", check=False).stdout

    def announce_hot_plug(self):
        self.run("echo change > /sys/class/drm/card0/uevent")

    def wait_for_status(self, text):
        wait_until(lambda: text in self.unit("StatusText"), f"the status to say {text}")

    def wait_for_crtcs(self, count):
        wait_until(lambda: self.machine.powered_crtcs() == count, f"{count} CRTCs to be on")

    def wait_for_picture(self, expected, **where):
        try:
            wait_until(lambda: numpy.array_equal(self.machine.screen(**where), expected), "it")
        except TimeoutError:
            assert_same(self.machine.screen(**where), expected)

    def wait_for_rest(self):
        """Returns the display's status once it has shown no frame for a while."""
        def resting():
            before = self.display()
            time.sleep(0.5)
            return self.display()["frames"] == before["frames"] and before

        return wait_until(resting, "the frames to stop")

    def wait_for_color(self, color, size=SIZE, head=0):
        def filled():
            screen = self.machine.screen(head)
            return screen.shape[1::-1] == size and (screen == color).all()

        wait_until(filled, f"a screen of {size} in {color}")

    def wait_for_motion(self):
        frames = self.display()["frames"]
        wait_until(lambda: self.display()["frames"] > frames + 20, "frames")

    def wait_for_console(self):
        def is_grey_text_on_black():
            screen = self.machine.screen()
            grey = (screen[..., 0] == screen[..., 2]).mean() > 0.99
            return grey and screen[:screen.shape[0] // 3].any() and (screen == 0).mean() > 0.8

        wait_until(is_grey_text_on_black, "the console")

    def demo_frame(self):
        """The number of the demo's frame that is on the screen, which it matches exactly."""
        first = self.display()["layers"][0]["x"]
        self.machine.pause()
        screen = self.machine.screen()
        self.machine.resume()
        last = self.display()["layers"][0]["x"]
        # At this size the clouds move two pixels a frame.
        for frame in range(max(first // 2 - 20, 0), last // 2 + 1):
            if numpy.array_equal(screen, demo().frame(frame)):
                return frame
        raise AssertionError(f"the screen is none of the frames {first // 2} to {last // 2}")


def picture(ini, size=SIZE, when=0):
    """What the panel must scan out for this text: at a frame, or at the layers' offsets."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "sign.ini"
        path.write_text(ini)
        return reference.render(path, size, when, panel=True)


def offsets(display):
    return {layer["name"]: layer["x"] for layer in display["layers"]}


@functools.cache
def demo():
    return reference.Scene(reference.DEMO, SIZE)
