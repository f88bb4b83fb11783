"""One layer: its size, its place and its motion. Pairs are (x, y) throughout."""

import math
from fractions import Fraction

import numpy as np

from . import picture, pixels, values
from .values import round_half_up


class Axis:
    """What a layer's keys say about one direction."""

    KEYS = {"x": ("speed", "width", "left", "right"), "y": ("speed_y", "height", "top", "bottom")}

    def __init__(self, name, keys, screen, scale, rate):
        def length(key):
            return values.length(keys[key], scale, screen) if key in keys else None

        speed, size, near, far = self.KEYS[name]
        self.screen = screen
        self.speed = values.speed(keys.get(speed, "0"), scale, rate)
        self.size = length(size)
        self.gap = round_half_up(length("gap") or 0)
        self.repeats = keys["repeat"] in (name, "both") if "repeat" in keys else self.speed != 0
        self.seamless = self.repeats and self.gap == 0
        edge = near if near in keys or (far not in keys and name == "x") else far
        self.from_far_edge = edge == far
        self.centered = keys.get(edge) == "center"
        self.distance = 0 if self.centered else round_half_up(length(edge) or 0)

    def start(self, shown):
        if self.centered:
            return (self.screen - shown) // 2
        return self.screen - shown - self.distance if self.from_far_edge else self.distance

    def columns(self, shown, offset):
        """The layer's column under each of the screen's."""
        columns = np.arange(self.screen) - self.start(shown)
        if not self.repeats and self.speed == 0:
            return columns
        period = shown + (self.gap if self.repeats else self.screen)
        return (columns + offset % period) % period


class Layer:
    def __init__(self, folder, keys, screen, scale, rate):
        self.folder, self.keys, self.scale, self.rate = folder, keys, scale, rate
        self.axes = [Axis(name, keys, size, scale, rate) for name, size in zip("xy", screen)]
        self.opacity = values.share(keys.get("opacity", "100%"))

    def offsets(self, frame):
        return [math.floor(frame * axis.speed) for axis in self.axes]

    def on_screen(self, frame, offsets):
        """Premultiplied, and as large as the screen."""
        shown = self.fill() if "fill" in self.keys else self.picture(frame)
        return pixels.pick(shown, *map(Axis.columns, self.axes, shown.shape[1::-1], offsets))

    def box(self):
        return [round_half_up(axis.size or axis.screen) for axis in self.axes]

    def fill(self):
        colors = pixels.premultiply([values.color(word) for word in self.keys["fill"].split()],
                                    self.opacity)
        return pixels.gradient(colors[0], colors[-1], self.box())

    def picture(self, frame):
        source = picture.load(self.folder, self.keys, Fraction(frame) / self.rate)
        own = source.shape[1::-1]
        if "fit" in self.keys:
            choose = max if self.keys["fit"] == "cover" else min
            factor = choose(map(Fraction, self.box(), own))
            return pixels.centered(self.scaled(source, [factor, factor]), self.box())
        x, y = (axis.size and axis.size / size for axis, size in zip(self.axes, own))
        return self.scaled(source, [x or y or self.scale, y or x or self.scale])

    def scaled(self, source, factors):
        size = [max(1, round_half_up(own * factor))
                for own, factor in zip(source.shape[1::-1], factors)]
        method = "nearest" if "cycle" in self.keys else self.keys.get("filter", "auto")
        if method == "auto" and min(factors) >= 1:
            few_colors = pixels.count_colors(pixels.premultiply(source)) <= 256
            method = "nearest" if few_colors else "smooth"
        source = pixels.premultiply(source, self.opacity)
        if method == "nearest":
            return pixels.nearest(source, size)
        return pixels.smooth(source, size, [axis.seamless for axis in self.axes])
