"""Seeded art for the pixel tests, and the comparison that most of them end with."""

import numpy as np

import reference
from harness import assert_same

SIZE = (67, 41)
COLOR_PATHS = ["indexed", "truecolor"]
ROTATIONS = [0, 90, 180, 270]


def noise(width, height, channels=3, seed=0):
    return np.random.default_rng(seed).integers(0, 256, (height, width, channels), np.uint8)


def palette(count=256, seed=0):
    """Colours that all differ."""
    colors = noise(count, 1, seed=seed)[0]
    colors[:, 0] = np.random.default_rng(seed).permutation(256)[:count]
    return colors


def indices(width, height, count=256, seed=0):
    """Uses every index below `count`, where there is room."""
    shuffled = np.random.default_rng(seed).permutation(width * height)
    return (shuffled % count).astype(np.uint8).reshape(height, width)


def sprite(width, height, count=12, seed=0):
    """RGBA of few colours, with hard-edged holes that hide a colour of their own."""
    colors = np.c_[palette(count, seed), np.where(np.arange(count) % 3, 255, 0)]
    return colors[indices(width, height, count, seed)].astype(np.uint8)


def enlarged(picture, factor):
    return np.repeat(np.repeat(picture, factor, axis=0), factor, axis=1)


def quadrants(width, height):
    """Four flat colours, which survive lossy formats and tell every turn and flip apart."""
    colors = np.array([[(200, 40, 40), (40, 180, 60)], [(50, 60, 210), (0, 0, 0)]], np.uint8)
    return colors.repeat(height // 2, axis=0).repeat(width // 2, axis=1)


def section(title, keys=""):
    """INI text from keys on one line: section("layer a", "image = a.png; left = 3")."""
    return "\n".join([f"[{title}]", *(key.strip() for key in keys.split(";")), ""])


def write_layer(sign, keys, scene="", display=""):
    sign.write(section("display", display) + section("scene", scene) + section("layer art", keys))


def assert_as_reference(sign, size=SIZE, frames=(0,), rate=60, panel=False, tolerance=0):
    __tracebackhide__ = True
    for frame in frames:
        assert_same(sign.render(size, frame, "--rate", rate, *["--panel"] * panel),
                    reference.render(sign.ini, size, frame, rate, panel), tolerance)


def assert_names(sign, message, key, *words):
    """The message points at the line of the INI file that starts with `key`, and has the words."""
    __tracebackhide__ = True
    lines = sign.ini.read_text().splitlines()
    number = next(i for i, line in enumerate(lines, 1) if line.startswith(key))
    message = message.replace(f"{sign.path}/", "")
    for word in f"{sign.ini.name}:{number}:", *words:
        assert word in message


def prose(size, seed=0):
    generator = np.random.default_rng(seed)
    letters = list("etaoinshrdlufwjVAT.é€")
    words = " ".join("".join(generator.choice(letters, generator.integers(1, 9)))
                     for _ in range(size // 4))
    return words.encode()[:size].decode(errors="ignore").strip()
