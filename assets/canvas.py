"""An indexed-colour strip whose left and right edges meet, so any drawing is seamless."""

from collections.abc import Iterator, Mapping
from math import hypot

from PIL import Image

from palette import BLACK, CLEAR, blend, palette_bytes

HEIGHT = 180
GLOW_RINGS = 3

Point = tuple[int, int]


def oval(cx: float, cy: float, rx: float, ry: float) -> Iterator[Point]:
    """The pixels of a filled ellipse."""
    for y in range(round(cy - ry), round(cy + ry) + 1):
        for x in range(round(cx - rx), round(cx + rx) + 1):
            if hypot((x - cx) / (rx + 0.4), (y - cy) / (ry + 0.4)) <= 1:
                yield x, y


class Canvas:
    def __init__(self, width: int) -> None:
        self.width = width
        self._pixels = bytearray([CLEAR]) * (width * HEIGHT)

    def at(self, x: int, y: int) -> int:
        return self._pixels[y * self.width + x % self.width] if 0 <= y < HEIGHT else CLEAR

    def dot(self, x: int, y: int, colour: int) -> None:
        if 0 <= y < HEIGHT:
            self._pixels[y * self.width + x % self.width] = colour

    def rect(self, x: int, y: int, width: int, height: int, colour: int) -> None:
        for row in range(y, y + height):
            for column in range(x, x + width):
                self.dot(column, row, colour)

    def line(self, x0: int, y0: int, x1: int, y1: int, colour: int) -> None:
        steps = max(abs(x1 - x0), abs(y1 - y0), 1)
        for step in range(steps + 1):
            self.dot(x0 + round((x1 - x0) * step / steps),
                     y0 + round((y1 - y0) * step / steps), colour)

    def ellipse(self, cx: float, cy: float, rx: float, ry: float, colour: int) -> None:
        for x, y in oval(cx, cy, rx, ry):
            self.dot(x, y, colour)

    def sprite(self, x: int, bottom: int, art: str, legend: Mapping[str, int]) -> None:
        """Stand text art on `bottom`: one word a row, with "." for a hole."""
        rows = art.split()
        for y, row in enumerate(rows, bottom - len(rows)):
            for column, symbol in enumerate(row, x):
                if symbol != ".":
                    self.dot(column, y, legend[symbol])

    def tint(self, x: int, y: int, colour: int, amount: float) -> None:
        """Shift a pixel towards `colour`. Holes stay holes: a mask has no half tones."""
        if self.at(x, y) != CLEAR:
            self.dot(x, y, blend(self.at(x, y), colour, amount))

    def wash(self, x: int, y: int, width: int, height: int, colour: int, amount: float) -> None:
        for row in range(y, y + height):
            for column in range(x, x + width):
                self.tint(column, row, colour, amount)

    def glow(self, cx: float, cy: float, rx: float, ry: float, colour: int, peak: float) -> None:
        """Light in flat rings, because dithered light shimmers when it scrolls."""
        for x, y in oval(cx, cy, rx, ry):
            ring = int(GLOW_RINGS * hypot((x - cx) / (rx + 0.5), (y - cy) / (ry + 0.5)))
            self.tint(x, y, colour, peak * (1 - ring / GLOW_RINGS))

    def picture(self) -> Image.Image:
        """The art, with index 0 in its holes, ready to be ORed on to the screen."""
        return self._image(bytes(BLACK if p == CLEAR else p for p in self._pixels))

    def mask(self) -> Image.Image:
        """Index 255 in the holes and 0 elsewhere, ready to be ANDed with the screen."""
        return self._image(bytes(CLEAR if p == CLEAR else BLACK for p in self._pixels))

    def _image(self, pixels: bytes) -> Image.Image:
        image = Image.frombytes("P", (self.width, HEIGHT), pixels)
        image.putpalette(palette_bytes())
        return image
