"""From an INI file with one scene of pictures and fills to the panel's pixels."""

import configparser
from fractions import Fraction
from pathlib import Path

import numpy as np

from . import pixels, values
from .layer import Layer
from .values import round_half_up


def read_ini(path):
    parser = configparser.ConfigParser(inline_comment_prefixes=";", interpolation=None)
    parser.read_string(path.read_text(encoding="utf-8"))
    return {name: dict(parser[name]) for name in parser.sections()}


def scale_and_screen(keys, area):
    """Screen pixels per scene pixel, and the size that the layers see."""
    factors = [size / Fraction(keys[key])
               for key, size in zip(("width", "height"), area) if key in keys]
    if len(factors) < 2:
        return factors[0] if factors else Fraction(keys.get("scale", 1)), area
    scale = Fraction(int(min(factors))) or min(factors)
    return scale, [round_half_up(Fraction(keys[key]) * scale) for key in ("width", "height")]


class Scene:
    def __init__(self, ini, panel, rate=60):
        ini = Path(ini)
        sections = read_ini(ini)
        display, keys = sections.get("display", {}), sections.get("scene", {})
        self.turns = int(display.get("rotate", 0)) // 90
        self.upright = panel[::-1] if self.turns % 2 else panel
        self.area = [size - 2 * round_half_up(values.length(display.get("margin", "0"), 1, size))
                     for size in self.upright]
        scale, self.screen = scale_and_screen(keys, self.area)
        self.background = values.color(keys.get("background", "black"))[:3]
        self.layers = {
            name.split()[1]: Layer(ini.parent, layer, self.screen, scale, Fraction(str(rate)))
            for name, layer in sections.items() if name.startswith("layer ")}

    def frame(self, when=0, panel=False):
        """`when` is a frame number, or the offset of each layer by name, as x or as (x, y)."""
        screen = np.full((*self.screen[::-1], 3), self.background)
        for name, layer in self.layers.items():
            if isinstance(when, dict):
                offsets = (when[name], 0) if np.isscalar(when[name]) else when[name]
                screen = pixels.blend(screen, layer.on_screen(0, offsets))
            else:
                screen = pixels.blend(screen, layer.on_screen(when, layer.offsets(when)))
        upright = surround(surround(screen, self.area, self.background), self.upright, 0)
        return np.rot90(upright, -self.turns if panel else 0).astype(np.uint8)


def surround(picture, size, color):
    height, width = picture.shape[:2]
    left, top = (size[0] - width) // 2, (size[1] - height) // 2
    result = np.full((size[1], size[0], 3), color)
    result[top:top + height, left:left + width] = picture
    return result
