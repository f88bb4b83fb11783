"""Runs the built programs on files that a test has made."""

import os
import re
import subprocess
import tempfile
import textwrap
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("PARALLAXD_BUILD", ROOT / "build/release")).resolve()
PARALLAXCTL = BUILD / "daemon/parallaxctl"
PARALLAXD = BUILD / "daemon/parallaxd"
CC = [*os.environ.get("CC", "cc").split(), "-std=gnu23"]

SANITIZER_REPORT = re.compile(r"(Address|Leak|Thread|UndefinedBehavior)Sanitizer|runtime error:")
SUMMARY = re.compile(r"scene \S+: (indexed|truecolor), ([\d.]+)\s(\w+) of memory")
MEGABYTES = {"bytes": 1e-6, "kB": 1e-3, "MB": 1, "GB": 1e3}


def assert_no_sanitizer_report(stderr):
    __tracebackhide__ = True
    assert not SANITIZER_REPORT.search(stderr), stderr


def emulated():
    """A script then stands in for each program."""
    return PARALLAXD.read_bytes().startswith(b"#!")


def instrumented():
    """Under a sanitizer or an emulator, a process's memory says little about the program."""
    return emulated() or re.search(rb"__[at]san_", PARALLAXD.read_bytes()) is not None


def skip_if_instrumented():
    """Goes just before a claim about memory, so that a sanitizer has seen the work."""
    if instrumented():
        pytest.skip("the memory of the sanitizer or the emulator would count")


def thread_sanitized():
    return b"__tsan_" in PARALLAXD.read_bytes()


def kernel_figure(process, name):
    """From the process's status in /proc."""
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(rf"^{name}:\s*(\d+)", status, re.MULTILINE)[1])


def ctl(*args, env=None, text=True, **options):
    """Runs parallaxctl, with `env` added to the environment; `text=False` keeps stdout as bytes.

    A crash or a sanitizer's report fails the test, whatever result the caller expects.
    """
    result = subprocess.run([PARALLAXCTL, *map(str, args)], env={**os.environ, **(env or {})},
                            capture_output=True, timeout=120, **options)
    result.stderr = result.stderr.decode(errors="replace")
    if text:
        result.stdout = result.stdout.decode(errors="replace")
    assert_no_sanitizer_report(result.stderr)
    assert result.returncode >= 0, f"ended by signal {-result.returncode}\n{result.stderr}"
    return result


def read_rgb(path):
    with Image.open(path) as image:
        return np.array(image.convert("RGB"))


class Sign:
    """A folder with an INI file and its pictures."""

    def __init__(self, path):
        self.path = path
        self.ini = path / "sign.ini"

    def write(self, text):
        self.ini.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")

    def picture(self, name, array, palette=None, **options):
        """Saves grey, RGB or RGBA values, or indices into `palette`; `options` go to Pillow."""
        image = Image.fromarray(np.asarray(array, np.uint8))
        if palette is not None:
            image.putpalette(np.asarray(palette, np.uint8).tobytes())
        image.save(self.path / name, **options)
        return self.path / name

    def render(self, size=(64, 48), frame=0, *args, **options):
        """One frame, as rows x columns x RGB."""
        output = self.path / "rendered.png"
        result = ctl("render", self.ini, "-o", output, "--size", "{}x{}".format(*size),
                     "--frame", frame, *args, **options)
        assert result.returncode == 0, result.stderr
        return read_rgb(output)

    def film(self, size, frames, *args, **options):
        """A range of frames at 50 Hz, all from one run."""
        output = self.path / "rendered.webp"
        result = ctl("render", self.ini, "-o", output, "--size", "{}x{}".format(*size),
                     "--rate", 50, "--frame", frames[0], "--frames", len(frames), *args, **options)
        assert result.returncode == 0, result.stderr
        pictures = []
        with Image.open(output) as movie:
            for picture in ImageSequence.Iterator(movie):
                pixels = np.array(picture.convert("RGB"))
                # Frames that are alike are stored as one, which lasts longer.
                pictures += [pixels] * (picture.info["duration"] // 20)
        assert len(pictures) == len(frames)
        return pictures

    def check(self, *args, **options):
        return ctl("check", self.ini, *args, **options)

    def rejection(self, *args):
        """The messages for a file that must not load."""
        result = self.check(*args)
        assert result.returncode == 1, result.stdout + result.stderr
        return result.stderr

    def summary(self, *args):
        """The colour path of the first scene, and its memory in megabytes."""
        result = self.check(*args)
        assert result.returncode == 0, result.stderr
        found = SUMMARY.search(result.stdout)
        assert found, result.stdout
        return found[1], float(found[2]) * MEGABYTES[found[3]]


def assert_same(actual, expected, tolerance=0):
    """Compares two pictures, and leaves both and their difference behind on a mismatch."""
    __tracebackhide__ = True
    actual, expected = np.asarray(actual), np.asarray(expected)
    assert actual.shape == expected.shape
    distance = np.abs(actual.astype(int) - expected).max(axis=2)
    wrong = distance > tolerance
    if not wrong.any():
        return
    folder = Path(tempfile.mkdtemp(prefix="parallaxd-mismatch-"))
    for name, pixels in ("actual", actual), ("expected", expected), ("diff", wrong * 255):
        Image.fromarray(pixels.astype(np.uint8)).save(folder / f"{name}.png")
    y, x = np.argwhere(wrong)[0]
    raise AssertionError(
        f"{wrong.sum()} of {wrong.size} pixels differ, by up to {distance.max()}; at x={x} y={y} "
        f"is {actual[y, x].tolist()} instead of {expected[y, x].tolist()}; see {folder}")
