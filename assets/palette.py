"""The one palette that every picture shares. Each ramp runs from dark to light."""

from functools import cache

Ramp = tuple[int, ...]

BLACK = 0
CLEAR = 255  # White in the palette, and "transparent" in a mask.

_colours = [bytes(3)]


def _ramp(hex_colours: str) -> Ramp:
    first = len(_colours)
    _colours.extend(bytes.fromhex(colour) for colour in hex_colours.split())
    return tuple(range(first, len(_colours)))


SKY = _ramp("1c1b4d 252059 302565 3e2a71 4f307b 633682 7a3c87 924389 "
            "ab4b88 c35584 d9627e ea7377 f78870 fda06e ffb974 ffd288")
SLATE = _ramp("100e24 1a1833 252342 333154 464569 626389 9193b5 d3d3e6")
HAZE = _ramp("37295c 46316b 583a78 87507f a65e83")
BRICK = _ramp("351b35 50263e 70354a 9a4c52")
STONE = _ramp("42324b 5f4659 846169 b3867b")
TEAL = _ramp("162a40 1f4054 2e5f6d 4a9490")
LEAF = _ramp("11242e 1a3c3a 2f5d42 6b8a48")
LAMP = _ramp("b5693f e8963f ffc653 ffe9a0 fffbe6")
RED = _ramp("8f2440 d13a48 ff6152")
BLUE = _ramp("2b3f86 4169b8 72a7e0")
PINK = _ramp("ff5fb0 ffc2e2")
CYAN = _ramp("3fdcd8 c4fff4")
INK = SLATE[0]


def palette_bytes() -> bytes:
    """All 256 entries as RGB triples."""
    return b"".join(_colours).ljust(3 * CLEAR, b"\0") + b"\xff\xff\xff"


@cache
def blend(under: int, over: int, amount: float) -> int:
    """The palette entry nearest to a mix of two others."""
    mix = [a + (b - a) * amount for a, b in zip(_colours[under], _colours[over])]
    return min(range(1, len(_colours)),
               key=lambda index: sum((a - b) ** 2 for a, b in zip(mix, _colours[index])))
