"""A headless daemon, with a stand-in for systemd's notification socket."""

import json
import os
import signal
import socket
import subprocess
import tempfile
import time
from datetime import datetime
from pathlib import Path

from harness import CC, PARALLAXD, assert_no_sanitizer_report, ctl, read_rgb

TIMEOUT_S = 60


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT_S
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.01)
    return value


def relink(link, target):
    link.with_name("new link").symlink_to(target)
    link.with_name("new link").rename(link)


class Clock:
    """A system clock that a test may set, for daemons that are started with what `set` returns."""

    def __init__(self, folder):
        self.link, self.library = folder / "shift", folder / "shifted_clock.so"
        subprocess.run([*CC, "-shared", "-fPIC", "-o", self.library,
                        Path(__file__).with_name("shifted_clock.c")], check=True)

    def set(self, date):
        ahead = datetime.fromisoformat(f"{date}+00:00").timestamp() - time.time()
        relink(self.link, str(round(ahead * 1e9)))
        return {"LD_PRELOAD": f"{self.library} {os.environ.get('LD_PRELOAD', '')}",
                "CLOCK_SHIFT": str(self.link), "TZ": "UTC",
                "ASAN_OPTIONS": "verify_asan_link_order=0"}


class Daemon:
    def __init__(self, ini, mode="64x48", env=None, as_service=True, **options):
        # Short, because a socket's path is.
        self._folder = tempfile.TemporaryDirectory(prefix="parallaxd-")
        self.folder = Path(self._folder.name)
        self.socket = self.folder / "control"
        self.expected_exit_status = 0
        self._notices = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self._notices.bind(str(self.folder / "notify"))
        self._notices.settimeout(TIMEOUT_S)
        environment = {**os.environ, **(env or {})}
        if as_service:
            environment["NOTIFY_SOCKET"] = str(self.folder / "notify")
        with open(self.folder / "log", "w") as log:
            self.process = subprocess.Popen(
                [*self.command(ini, mode), "--socket", self.socket],
                env=environment, stdin=subprocess.DEVNULL, stderr=log, **options)

    def command(self, ini, mode):
        return [PARALLAXD, "-c", ini, "--headless", mode]

    def close(self):
        try:
            status = self.stop()
            assert_no_sanitizer_report(self.log())
            assert status == self.expected_exit_status, self.log()
        finally:
            self.process.kill()
            self._notices.close()
            self._folder.cleanup()

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        self.drain()
        return self.process.wait(TIMEOUT_S)

    def log(self):
        return (self.folder / "log").read_text()

    def notice(self):
        """The next message to systemd, as a dictionary."""
        return dict(line.split("=", 1) for line in self._notices.recv(65536).decode().splitlines())

    def wait_for(self, name):
        while name not in (notice := self.notice()):
            pass
        return notice

    def drain(self):
        """A full socket would hold the daemon up, as it would under a systemd that hangs."""
        self._notices.setblocking(False)
        try:
            while True:
                self._notices.recv(65536)
        except BlockingIOError:
            self._notices.settimeout(TIMEOUT_S)

    def ctl(self, *args):
        return ctl("--socket", self.socket, *args)

    def connect(self):
        client = socket.socket(socket.AF_UNIX)
        client.settimeout(TIMEOUT_S)
        client.connect(str(self.socket))
        return client

    def ask(self, command, **members):
        """Speaks the protocol directly, which is quicker than starting parallaxctl."""
        with self.connect() as client:
            client.sendall(json.dumps({"command": command, **members}).encode() + b"\n")
            return json.loads(client.makefile("rb").readline())

    def status(self):
        return self.ask("status")

    def errors(self):
        return [problem for problem in self.status()["problems"] if problem["severity"] == "error"]

    def display(self, number=0):
        return self.status()["displays"][number]

    def offsets(self):
        return {layer["name"]: (layer["x"], layer["y"]) for layer in self.display()["layers"]}

    def texts(self):
        layers = self.display()["layers"]
        return {layer["name"]: layer["text"] for layer in layers if "text" in layer}

    def scenes(self):
        return [display["scene"] for display in self.status()["displays"]]

    def wait_frames(self, count):
        goal = self.display()["frames"] + count
        wait_until(lambda: self.display()["frames"] >= goal)

    def screenshot(self, *args):
        result = self.ctl("screenshot", self.folder / "shot.png", *args)
        assert result.returncode == 0, result.stderr
        return read_rgb(self.folder / "shot.png")
