"""From a layer's files to straight RGBA, at the source's own size."""

import math
import re
from fractions import Fraction

import numpy as np
from PIL import Image

from . import values


def read(path):
    """The pixels, then the indices and the RGBA palette, or None twice."""
    with Image.open(path) as image:
        pixels = np.array(image.convert("RGBA"), np.int64)
        if image.mode != "P":
            return pixels, None, None
        swatch = image.resize((256, 1))
        swatch.putdata(range(256))
        return pixels, np.array(image), np.array(swatch.convert("RGBA"), np.int64)[0]


def mask_alpha(path):
    pixels, indices, _ = read(path)
    if indices is not None and set(np.unique(indices)) == {0, 255}:
        return 255 - indices
    return 255 - pixels[..., 0]


def cycled(palette, cycle, seconds):
    """Colours move and holes stay, since the mask alone decides what is transparent."""
    first, last, rate = re.fullmatch(r"(\d+)-(\d+) (\S+)/s", cycle).groups()
    span = slice(int(first), int(last) + 1)
    steps = math.floor(seconds * Fraction(rate))
    palette = palette.copy()
    palette[span, :3] = np.roll(palette[span, :3], steps % len(palette[span]), axis=0)
    return palette


def load(folder, keys, seconds):
    """The picture of a layer, as it is `seconds` after frame 0."""
    pixels, indices, palette = read(folder / keys["image"])
    if "cycle" in keys:
        pixels = cycled(palette, keys["cycle"], seconds)[indices]
    if "mask" in keys:
        pixels[..., 3] = mask_alpha(folder / keys["mask"])
    if "transparent" in keys:
        key = keys["transparent"]
        if key.isdigit():
            pixels[indices == int(key)] = 0
        else:
            pixels[(pixels[..., :3] == values.color(key)[:3]).all(axis=2)] = 0
    frames = np.split(pixels, int(keys.get("frames", 1)), axis=1)
    return frames[math.floor(seconds * Fraction(keys.get("fps", 10))) % len(frames)]
