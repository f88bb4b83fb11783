"""A headless daemon, with a stand-in for systemd's notification socket."""

import json
import os
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

from harness import PARALLAXD, assert_no_sanitizer_report, ctl, read_rgb

TIMEOUT_S = 60


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT_S
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.01)
    return value


class Daemon:
    def __init__(self, ini, mode="64x48", env=None, as_service=True, **options):
        # Short, because a socket's path is.
        self._folder = tempfile.TemporaryDirectory(prefix="parallaxd-")
        self.folder = Path(self._folder.name)
        self.socket = self.folder / "control"
        self._notices = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self._notices.bind(str(self.folder / "notify"))
        self._notices.settimeout(TIMEOUT_S)
        environment = {**os.environ, **(env or {})}
        if as_service:
            environment["NOTIFY_SOCKET"] = str(self.folder / "notify")
        with open(self.folder / "log", "w") as log:
            self.process = subprocess.Popen(
                [PARALLAXD, "-c", ini, "--socket", self.socket, "--headless", mode],
                env=environment, stdin=subprocess.DEVNULL, stderr=log, **options)

    def close(self):
        try:
            self.stop()
            assert_no_sanitizer_report(self.log())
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

    def display(self, number=0):
        return self.status()["displays"][number]

    def offsets(self):
        return {layer["name"]: (layer["x"], layer["y"]) for layer in self.display()["layers"]}

    def wait_frames(self, count):
        goal = self.display()["frames"] + count
        wait_until(lambda: self.display()["frames"] >= goal)

    def screenshot(self, *args):
        result = self.ctl("screenshot", self.folder / "shot.png", *args)
        assert result.returncode == 0, result.stderr
        return read_rgb(self.folder / "shot.png")
