"""Lengths, speeds and colours, in exact arithmetic. The text is taken to be valid."""

import math
from fractions import Fraction

from PIL import ImageColor

SNAP = Fraction(5, 1000)


def round_half_up(value):
    return math.floor(value + Fraction(1, 2))


def color(text):
    return ImageColor.getcolor(text, "RGBA")


def share(text):
    return Fraction(text.removesuffix("%")) / 100


def length(text, scale, screen):
    """In screen pixels, not yet rounded."""
    return share(text) * screen if text.endswith("%") else Fraction(text) * scale


def speed(text, scale, rate):
    """In screen pixels a frame."""
    if text.endswith("px/frame"):
        return Fraction(text.split()[0]) * scale
    exact = Fraction(text.split()[0]) * scale / rate
    if exact == 0:
        return exact
    size = abs(exact)
    steady = Fraction(round_half_up(size)) if size >= 1 else Fraction(1, round_half_up(1 / size))
    if abs(size - steady) > steady * SNAP:
        return exact
    return steady if exact > 0 else -steady
