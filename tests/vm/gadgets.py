"""Input devices that a test plugs into the guest, made by guest/gadget.c."""

import itertools

from machine import wait_until

RANGE = 32768
SYNC = "SYN_REPORT=0"
SERIALS = itertools.count()


class Gadget:
    """Its methods return events for `play`. Places go from 0 to 1 across the device."""

    def __init__(self, kiosk, udev=None, wait=True):
        """`udev` has properties for a rule to give it. It waits until the service has opened it."""
        self.kiosk, name = kiosk, f"gadget{next(SERIALS)}"
        self.pipes = f"/run/{name}"
        if udev:
            rule = "".join(f', ENV{{{key}}}="{value}"' for key, value in udev.items())
            kiosk.machine.write(f"/run/udev/rules.d/90-{name}.rules",
                                f'ATTRS{{name}}=="{name}"{rule}\n'.encode())
            kiosk.run("udevadm control --reload")
        self.pid, self.node = kiosk.run(f"""
            modprobe uinput && mkfifo {self.pipes}.in {self.pipes}.out
            gadget {name} {self.CODES} 0<>{self.pipes}.in 1<>{self.pipes}.out 2>/dev/null &
            head -n 1 {self.pipes}.out""").stdout.split()
        if wait:
            self.wait_until_open()

    def wait_until_open(self):
        wait_until(lambda: self.node in self.kiosk.descriptors(), "the device to be opened")
        self.kiosk.status()  # is answered only when libinput has done with it

    def play(self, *events):
        self.kiosk.run(f"echo {' '.join(events)} > {self.pipes}.in; read done < {self.pipes}.out")

    def unplug(self):
        self.kiosk.run(f"kill {self.pid}")
        wait_until(lambda: self.node not in self.kiosk.descriptors(), "the device to be closed")

    @staticmethod
    def pause(ms):
        return f"pause={ms}"


class Keyboard(Gadget):
    CODES = " ".join(f"KEY_{key}" for key in (
        "ESC 1 2 3 4 5 6 7 8 9 0 MINUS EQUAL BACKSPACE TAB Q W E R T Y U I O P LEFTBRACE "
        "RIGHTBRACE ENTER LEFTCTRL A S LEFTALT F1 F2 DELETE LEFT RIGHT").split())

    def press(self, *keys):
        """Presses keys together and lets go."""
        self.play(*(f"KEY_{key}=1 {SYNC}" for key in keys),
                  *(f"KEY_{key}=0 {SYNC}" for key in reversed(keys)))


class TouchScreen(Gadget):
    CODES = "INPUT_PROP_DIRECT BTN_TOUCH ABS_MT_SLOT=9 ABS_MT_TRACKING_ID=99 ABS_MT_TOOL_TYPE=2 " \
        + " ".join(f"ABS_{axis}={RANGE - 1}" for axis in "X Y MT_POSITION_X MT_POSITION_Y".split())

    def down(self, at, finger=0):
        return (f"ABS_MT_SLOT={finger} ABS_MT_TRACKING_ID={finger} ABS_MT_TOOL_TYPE=0 "
                + self.move(at, finger))

    def move(self, at, finger=0):
        x, y = (round(RANGE * share) for share in at)
        return f"ABS_MT_SLOT={finger} ABS_MT_POSITION_X={x} ABS_MT_POSITION_Y={y} {SYNC}"

    def up(self, finger=0):
        return f"ABS_MT_SLOT={finger} ABS_MT_TRACKING_ID=-1 {SYNC}"

    def turn_into_palm(self, finger=0):
        """libinput cancels such a touch."""
        return f"ABS_MT_SLOT={finger} ABS_MT_TOOL_TYPE=2 {SYNC}"

    def tap(self, at):
        self.play(self.down(at), self.up())


class Mouse(Gadget):
    CODES = "REL_X REL_Y BTN_LEFT BTN_RIGHT"

    def move(self, by):
        return f"REL_X={by[0]} REL_Y={by[1]} {SYNC} pause=20"

    def button(self, name, down):
        return f"BTN_{name}={int(down)} {SYNC} pause=50"  # or libinput takes it for a bounce

    def click(self, name="LEFT"):
        return f"{self.button(name, True)} {self.button(name, False)}"


class AbsoluteMouse(Mouse):
    """As virtual machines, KVM switches and the older touch screens have."""

    CODES = f"ABS_X={RANGE - 1} ABS_Y={RANGE - 1} BTN_LEFT BTN_RIGHT"

    def move(self, at):
        return f"ABS_X={round(RANGE * at[0])} ABS_Y={round(RANGE * at[1])} {SYNC}"
