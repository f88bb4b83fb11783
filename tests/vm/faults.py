"""Works guest/faults.c, which sits between the service and libdrm."""

import struct
from typing import NamedTuple

FOLDER = "/run/faults"
PREFERRED, INTERLACED = 1 << 3, 1 << 4
BEATS_A_SECOND = 10


def mode(khz, width, total_width, height, total_height, type=0, flags=0):
    """A struct drm_mode_modeinfo."""
    return struct.pack("I10H3I32s", khz, width, width + 8, width + 16, total_width, 0,
                       height, height + 2, height + 4, total_height, 0, 0, flags, type, b"made up")


class Call(NamedTuple):
    seconds: float  # since boot
    name: str
    numbers: tuple


class Faults:
    def __init__(self, machine):
        """Make it before systemd first reads the unit."""
        self.machine = machine
        machine.run(f"""
            install -d -m 777 {FOLDER} && install -m 666 /dev/null {FOLDER}/trace
            mkdir -p /run/systemd/system/parallaxd.service.d && cd /run/systemd/system/*xd.service.d
            printf '%s\\n' [Service] ReadWritePaths={FOLDER} \\
                Environment=LD_PRELOAD=/usr/local/lib/faults.so > faults.conf""")

    def begin(self, fault):
        self.machine.run(f": > {FOLDER}/{fault}")

    def end(self, fault):
        self.machine.run(f"rm {FOLDER}/{fault}")

    def is_pending(self, fault):
        return self.machine.run(f"test -e {FOLDER}/{fault}", check=False).returncode == 0

    def offer(self, *modes):
        """Every connector lists these from now on. No event tells of it."""
        self.machine.write(f"{FOLDER}/offer", b"".join(modes))
        self.machine.run(f"cd {FOLDER} && chmod 644 offer && mv offer modes")

    def start_beats(self):
        """Puts a "beat" in the trace at a steady rate, to measure time by.

        However long a busy host stalls the guest, it adds only one.
        """
        self.machine.run(f"""mkfifo /run/silence; trap '' PIPE; bash -c '
            while :; do
                read -t {1 / BEATS_A_SECOND} <> /run/silence
                read now rest < /proc/uptime; echo $now beat >> {FOLDER}/trace
            done' >/dev/null 2>&1 &""")

    def forget(self):
        self.begin("trace")

    def trace(self, *names):
        """The calls of those names that succeeded since `forget`."""
        lines = self.machine.read(f"{FOLDER}/trace").decode().split("\n")[:-1]
        return [Call(float(seconds), name, tuple(map(int, numbers)))
                for seconds, name, *numbers in map(str.split, lines) if name in names]
