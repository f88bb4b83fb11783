"""What `render` and `bench` tell a person."""

import json
import os
import pty
import re
import signal
import subprocess
import time

import pytest

from harness import PARALLAXCTL
from service import wait_until


@pytest.fixture(autouse=True)
def scene(sign):
    sign.write("[layer a]\nfill = red blue\nwidth = 9\ngap = 9\nspeed = 1 px/frame\n")


@pytest.mark.parametrize("on_terminal", [True, False])
def test_a_long_render_shows_progress_on_a_terminal(sign, on_terminal):
    reader, writer = pty.openpty() if on_terminal else os.pipe()
    command = [PARALLAXCTL, "render", sign.ini, "-o", "-", "--size", "320x200", "--frames", "9"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=writer) as process:
        process.stdout.read(1)
        time.sleep(0.6)  # it waits for its reader
        process.stdout.read()
    os.write(writer, b"end")
    said = b""
    while not said.endswith(b"end"):
        said += os.read(reader, 4096)
    os.close(reader)
    os.close(writer)
    progress = rb"(\r\033\[KFrame \d of 9, \d+ s left)+\r\033\[K"
    assert process.returncode == 0 and re.fullmatch(progress * on_terminal + b"end", said)


@pytest.mark.parametrize("size, rate, verdict", [
    ("64x48", 1, "holds 1 Hz"), ("8000x4000", 1000, "does not hold 1000 Hz")])
def test_bench_says_whether_the_rate_holds(ctl, sign, size, rate, verdict):
    command = ["bench", sign.ini, "--size", size, "--rate", rate, "--frames", 2]
    assert f"This machine {verdict}" in ctl(*command).stdout
    result = json.loads(ctl(*command, "--json").stdout)
    assert (result["frames"], result["holds_rate"]) == (2, rate == 1)


def test_an_interrupted_render_leaves_no_file(sign):
    sign.write("[layer a]\nfill = red\n")
    command = [PARALLAXCTL, "render", sign.ini, "-o", sign.path / "long.webp", "--frames=100000"]
    with subprocess.Popen(command) as process:
        wait_until(lambda: list(sign.path.glob("long.*")))
        process.send_signal(signal.SIGINT)
    assert process.returncode == -signal.SIGINT
    assert list(sign.path.iterdir()) == [sign.ini]
