#!/usr/bin/python3
"""Draw the tiles of a space station: indexed PNGs and a C64 character set.

The map that arranges them, tiles/map.txt, is edited by hand and is not written here.
"""

from argparse import ArgumentParser
from math import hypot, sin, tau
from pathlib import Path
from random import Random

from PIL import Image

from canvas import HEIGHT, Canvas, oval
from palette import BLUE, BRICK, CYAN, HAZE, INK, LAMP, PINK, RED, SKY, SLATE, TEAL, Ramp

SEED = 1986
CELL = 8
LOAD_ADDRESS = 0x3800

# One word a row. A digit is a bit pair, so these characters are four wide pixels across.
GIRDER = """22222222 11111111 31000013 21000012 02100120 02100120 00211200 00022000
            00022000 00211200 02100120 02100120 21000012 21000012 22222222 11111111"""
PIPE = "0000 2222 3333 2222 2222 1111 1111 0000"
JOINT = "0220 2332 3333 2332 2222 1221 1221 0110"

# Hires characters. Those of the signs spell "fixedslow05%" and lack their blank margins.
HAZARD = "........ ####.... .####... ..####.. ...####. ....#### #....### ........"
LETTERS = """
    ###### .####. ##..## ###### #####. .##### ##.... .####. ##...# .####. ###### ##...#
    ##.... ..##.. .####. ##.... ##..## ##.... ##.... ##..## ##...# ##..## ##.... ##..#.
    #####. ..##.. ..##.. #####. ##..## .####. ##.... ##..## ##.#.# ##.### #####. ...#..
    ##.... ..##.. ..##.. ##.... ##..## ....## ##.... ##..## ##.#.# ###.## ....## ..#...
    ##.... ..##.. .####. ##.... ##..## ....## ##.... ##..## ###### ##..## ....## .#..##
    ##.... .####. ##..## ###### #####. #####. ###### .####. .##.#. .####. #####. #...##
"""

ASTRONAUT = """
    .....kkkkkk..... ....kwwwwwwk.... ...kwwwwwwwwk... ...kwwkkkkkkkk.. ...kwkoyyYYyok..
    ...kgkooyyYyok.. ...kgkooooyyok.. ...kggkkkkkkk... .kkkkggggggk.... kddkwwwwwwwwk...
    kdrkwwgwwwwwk... kddkwwgwrwcwk... kddkwwgwwwwwkkk. kddkgwwwwwwwwrrk kddkggggggggkrrk
    .kkkdddddyddkkk. ...kwwwwwwwwk... ...kgwwkkgwwk... ...kgwwkkgwwk... ...kgwwkkgwwk...
    ...krrrkkrrrk... ...kgwwwkgwwwk.. ...kddddkddddk..
"""
SUIT = {"k": INK, "w": SLATE[7], "g": SLATE[6], "d": SLATE[5], "r": RED[2], "c": CYAN[0],
        "o": LAMP[0], "y": LAMP[2], "Y": LAMP[4]}


def charset() -> bytes:
    """Codes 0-3 are the girder, 4-5 the pipe, 6 the hazard stripe and 7-18 the letters."""
    girder = GIRDER.split()
    pairs = [row[left:left + 4] for top in (0, CELL) for left in (0, 4)
             for row in girder[top:top + CELL]] + PIPE.split() + JOINT.split()
    bits = HAZARD.split()
    for letter in zip(*(line.split() for line in LETTERS.strip().splitlines())):
        bits += [f".{row}." for row in ("......", *letter, "......")]
    return (LOAD_ADDRESS.to_bytes(2, "little") + bytes(int(row, 4) for row in pairs)
            + bytes(int(row.replace(".", "0").replace("#", "1"), 2) for row in bits))


def filled(width: int, colour: int) -> Canvas:
    canvas = Canvas(width)
    canvas.rect(0, 0, width, HEIGHT, colour)
    return canvas


def top_rows(canvas: Canvas, height: int) -> Image.Image:
    return canvas.picture().crop((0, 0, canvas.width, height))


def dither(ramp: Ramp, level: float, x: int, y: int) -> int:
    """The shade at `level`, from 0 to 1, with a chequered edge between two shades."""
    step = round(level * (len(ramp) - 1) + (0.18 if (x + y) % 2 else -0.18))
    return ramp[min(max(step, 0), len(ramp) - 1)]


def plate(canvas: Canvas, x: int, y: int, width: int, height: int, shades: Ramp) -> None:
    """A raised rectangle, lit from the top left. The shades are shadow, face and light."""
    canvas.rect(x, y, width, height, shades[0])
    canvas.rect(x, y, width - 1, height - 1, shades[2])
    canvas.rect(x + 1, y + 1, width - 2, height - 2, shades[1])


def globe(canvas: Canvas, cx: int, cy: int, radius: int, ramp: Ramp, belts: float) -> None:
    for x, y in oval(cx, cy, radius, radius):
        dx, dy = (x - cx) / radius, (y - cy) / radius
        light = 0.62 * max(1 - dx * dx - dy * dy, 0) ** 0.5 - 0.55 * dx - 0.35 * dy
        latitude = dy + 0.25 * dx + 0.02 * sin(9 * dx)
        belt = belts * (sin(17 * latitude) + 0.6 * sin(31 * latitude))
        canvas.dot(x, y, dither(ramp, 0.12 + 0.85 * light + belt, x, y))


def ring(canvas: Canvas, cx: int, cy: int, near: bool) -> None:
    """The half of the planet's ring that passes in front of it, or the half behind."""
    bands = (BLUE[0], BLUE[1], BLUE[2], CYAN[1], None, BLUE[2], BLUE[1])
    for x, y in oval(cx, cy, 64, 30):
        depth = (y - cy + 0.25 * (x - cx)) * 4.6
        band = int((hypot(x - cx, depth) - 38) // 3.2)
        if (depth >= 0) == near and 0 <= band < len(bands) and (colour := bands[band]):
            canvas.dot(x, y, colour)


def space(rng: Random) -> Image.Image:
    """The fixed tile. It never moves on the screen, so it can be dithered without shimmer."""
    canvas = Canvas(320)
    nebula = (INK, SLATE[1], *SKY[:7:2], SKY[8])
    for x in range(canvas.width):
        turn = tau * x / canvas.width
        for y in range(HEIGHT):
            off = y - 74 - 22 * sin(turn + 1) - 5 * sin(5 * turn + y / 9)
            wisps = 0.1 * sin(11 * turn + y / 4 + 2 * sin(4 * turn)) + 0.14 * sin(3 * turn)
            canvas.dot(x, y, dither(nebula, (0.7 + wisps) / (1 + (off / 15) ** 2), x, y))
    for _ in range(520):
        canvas.dot(rng.randrange(canvas.width), rng.randrange(HEIGHT),
                   rng.choice((*SLATE[4:], SLATE[5], BLUE[2], LAMP[3])))
    for _ in range(30):
        x, y, arm = rng.randrange(canvas.width), rng.randrange(HEIGHT), rng.choice((1, 1, 2))
        colour = rng.choice((BLUE[2], BLUE[1], SKY[9]))
        canvas.line(x - arm, y, x + arm, y, colour)
        canvas.line(x, y - arm, x, y + arm, colour)
        canvas.dot(x, y, LAMP[4])
    ring(canvas, 82, 72, near=False)
    globe(canvas, 82, 72, 28, (*SKY[::2], SKY[15], LAMP[3]), 0.06)
    ring(canvas, 82, 72, near=True)
    globe(canvas, 168, 50, 6, SLATE[2:], 0)
    globe(canvas, 250, 84, 16, (SLATE[1], *TEAL, *CYAN), 0.07)
    return top_rows(canvas, HEIGHT)


def reactor(canvas: Canvas, cx: int) -> None:
    canvas.glow(cx, 72, 22, 32, SKY[7], 0.7)
    for half, colour in ((6, SKY[6]), (5, SKY[8]), (3, PINK[0]), (1, PINK[1])):
        canvas.rect(cx - half, 0, 2 * half, HEIGHT, colour)
    for y in range(55, 90, 8):
        canvas.rect(cx - 8, y, 16, 2, SKY[2])
        canvas.rect(cx - 4, y, 8, 1, SKY[6])
    for step, (half, height) in enumerate(((9, 4), (13, 5), (17, HEIGHT))):
        for y in (50 - 4 * step - height, 92 + 4 * step):
            plate(canvas, cx - half, y, 2 * half, height, (SKY[0], SKY[2], SKY[5]))
    for x in range(cx - 12, cx + 13, 6):
        canvas.rect(x - 1, 36, 2, 2, PINK[0])
        canvas.rect(x - 1, 104, 2, 2, PINK[0])


def hall(rng: Random) -> Image.Image:
    """The slow tile: a reactor hall, in hazy colours that push it into the distance."""
    canvas = filled(120, SKY[0])
    for y in range(HEIGHT):
        level = min(max(round((y - 24) / 14 + 0.3 * (y % 2)), 0), 6)
        canvas.rect(0, y, canvas.width, 1, SKY[level])
    for left in range(0, canvas.width, 12):
        top = rng.randrange(46, 88)
        canvas.rect(left, top, 10, HEIGHT, SKY[1])
        canvas.rect(left, top, 1, HEIGHT, HAZE[1])
        canvas.rect(left + rng.randrange(2, 8), top - 6, 1, 6, SKY[1])
        for y in range(top + 3, HEIGHT, 4):
            for x in range(left + 2, left + 9, 2):
                canvas.dot(x, y, rng.choice((SKY[3], SKY[3], SKY[3], SKY[7], SKY[11])))
    for deck in (58, 98, 138):
        canvas.rect(0, deck, canvas.width, 3, SLATE[1])
        canvas.rect(0, deck, canvas.width, 1, HAZE[2])
        canvas.rect(0, deck - 4, canvas.width, 1, HAZE[2])
        for x in range(0, canvas.width, 5):
            canvas.rect(x, deck - 3, 1, 3, HAZE[1])
        for x in range(2, canvas.width, 15):
            canvas.dot(x, deck + 2, LAMP[1])
    canvas.rect(86, 0, 9, HEIGHT, SLATE[1])
    for y in range(0, HEIGHT, 12):
        canvas.line(87, y, 93, y + 6, HAZE[1])
        canvas.line(93, y + 6, 87, y + 12, HAZE[1])
    canvas.rect(86, 0, 1, HEIGHT, HAZE[2])
    canvas.rect(94, 0, 1, HEIGHT, HAZE[0])
    reactor(canvas, 30)
    return top_rows(canvas, HEIGHT)


def wall(rng: Random) -> Image.Image:
    canvas = filled(64, SLATE[2])
    for row in range(4):
        for column in range(4):
            x, y = 16 * column + CELL * (row % 2), CELL * row
            plate(canvas, x, y, 16, CELL, TEAL[:3])
            if rng.random() < 0.25:
                for slot in range(x + 4, x + 13, 2):
                    canvas.rect(slot, y + 2, 1, 4, INK)
            else:
                canvas.dot(x + 2, y + 2, TEAL[3])
                canvas.dot(x + 13, y + 5, TEAL[0])
    return top_rows(canvas, 32)


def frame() -> Image.Image:
    """Nine cells: corners, and edges that can be repeated to make a window of any size."""
    canvas = filled(24, INK)
    plate(canvas, 1, 1, 22, 22, (SLATE[3], SLATE[5], SLATE[7]))
    plate(canvas, 5, 5, 14, 14, (SLATE[6], SLATE[4], SLATE[3]))
    canvas.rect(7, 7, 10, 10, INK)
    for x, y in ((11, 3), (3, 11), (11, 20), (20, 11)):
        canvas.dot(x, y, SLATE[3])
    for x in (0, 17):
        for y in (0, 17):
            plate(canvas, x, y, 7, 7, LAMP[:3])
            canvas.rect(x + 2, y + 2, 2, 2, BRICK[1])
    return top_rows(canvas, 24)


def tube() -> Image.Image:
    """The left and right sides of a glass tube."""
    canvas = Canvas(16)
    for x, colour in enumerate((INK, SLATE[5], SLATE[7], SLATE[5], SLATE[3], INK, *TEAL[2:])):
        canvas.rect(x, 0, 1, CELL, colour)
        canvas.rect(15 - x, 0, 1, CELL, colour)
    return top_rows(canvas, CELL)


def collar() -> Image.Image:
    canvas = filled(24, INK)
    plate(canvas, 1, 1, 22, 7, (SLATE[3], SLATE[5], SLATE[7]))
    for x in (3, 11, 19):
        canvas.rect(x, 3, 2, 3, INK)
        canvas.rect(x, 4, 2, 2, CYAN[0])
    return top_rows(canvas, CELL)


def coolant(rng: Random) -> Image.Image:
    canvas, height = filled(16, BLUE[1]), 48
    for colour, count, longest in ((BLUE[2], 26, 14), (CYAN[0], 16, 10), (CYAN[1], 12, 4)):
        for _ in range(count):
            x, top = rng.randrange(canvas.width), rng.randrange(height)
            for y in range(top, top + rng.randint(2, longest)):
                canvas.dot(x, y % height, colour)
    return top_rows(canvas, height)


def panelling(width: int) -> Canvas:
    """The lower wall. It repeats every cell, so what is drawn on it can stand anywhere."""
    canvas = filled(width, SLATE[2])
    for x in range(0, width, CELL):
        canvas.rect(x, 0, 1, HEIGHT, SLATE[3])
        canvas.rect(x + 7, 0, 1, HEIGHT, SLATE[1])
    return canvas


def draw_crate(canvas: Canvas, x: int, y: int, size: int, shades: Ramp) -> None:
    plate(canvas, x, y, size, size, shades)
    plate(canvas, x + 2, y + 2, size - 4, size - 4, shades[::-1])
    canvas.line(x + 3, y + 3, x + size - 4, y + size - 4, shades[0])
    canvas.line(x + 3, y + size - 4, x + size - 4, y + 3, shades[2])


def crate() -> Image.Image:
    canvas = panelling(16)
    draw_crate(canvas, 0, 0, 16, (BRICK[2], LAMP[0], LAMP[1]))
    return top_rows(canvas, 16)


def console(rng: Random) -> Image.Image:
    canvas = panelling(24)
    plate(canvas, 2, 0, 20, 16, SLATE[3:6])
    canvas.rect(4, 2, 16, 7, INK)
    for x in range(4, 20):
        canvas.dot(x, 5 + round(2 * sin(x * 0.8)), CYAN[0])
    plate(canvas, 1, 10, 22, 4, SLATE[4:7])
    for x in range(3, 21, 3):
        canvas.rect(x, 11, 2, 1, rng.choice((RED[2], LAMP[2], CYAN[1])))
    return top_rows(canvas, 16)


def astronaut() -> Image.Image:
    canvas = panelling(16)
    canvas.sprite(0, 24, ASTRONAUT, SUIT)
    return top_rows(canvas, 24)


def hatch() -> Image.Image:
    canvas = filled(16, INK)
    plate(canvas, 0, 0, 16, 16, RED)
    canvas.rect(3, 3, 10, 3, INK)
    canvas.rect(4, 4, 5, 1, LAMP[3])
    for y in (8, 10, 12):
        canvas.rect(3, y, 10, 1, BRICK[1])
    return top_rows(canvas, 16)


def conveyor() -> Image.Image:
    """The belt and its load. The back is plain, so that it does not seem to move with them."""
    canvas = filled(64, INK)
    canvas.rect(0, 0, 64, 1, SLATE[5])
    canvas.rect(0, 13, 64, 3, SLATE[3])
    canvas.rect(0, 13, 64, 1, SLATE[6])
    for x in range(0, 64, 4):
        canvas.rect(x, 14, 2, 1, SLATE[5])
    draw_crate(canvas, 2, 3, 10, (BRICK[2], LAMP[0], LAMP[2]))
    draw_crate(canvas, 36, 3, 10, BLUE)
    for x, glow in ((21, CYAN), (53, PINK)):
        plate(canvas, x, 4, 6, 9, SLATE[5:])
        canvas.rect(x, 6, 6, 5, glow[0])
        canvas.rect(x + 1, 6, 1, 5, glow[1])
    return top_rows(canvas, 16)


def deck() -> Image.Image:
    canvas = filled(16, SLATE[1])
    plate(canvas, 0, 0, 16, 7, SLATE[3:6])
    canvas.rect(0, 0, 16, 1, SLATE[7])
    canvas.rect(0, 1, 16, 1, SLATE[6])
    canvas.rect(5, 3, 6, 2, INK)
    canvas.rect(6, 4, 4, 1, CYAN[0])
    return top_rows(canvas, CELL)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("outdir", nargs="?", type=Path, default=Path(__file__).parent / "tiles",
                        help="where to write the tiles (default: tiles/ beside this script)")
    outdir = parser.parse_args().outdir
    outdir.mkdir(parents=True, exist_ok=True)
    # Each picture gets its own generator, so editing one leaves the others as they are.
    for seeded in (space, hall, wall, coolant, console):
        seeded(Random(SEED)).save(outdir / f"{seeded.__name__}.png")
    for draw in (frame, tube, collar, crate, astronaut, hatch, conveyor, deck):
        draw().save(outdir / f"{draw.__name__}.png")
    top_rows(panelling(CELL), CELL).save(outdir / "panelling.png")
    (outdir / "station.64c").write_bytes(charset())


if __name__ == "__main__":
    main()
