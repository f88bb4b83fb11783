"""The buildings that front the street."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from canvas import Canvas, oval
from palette import BLUE, BRICK, CYAN, INK, LAMP, LEAF, PINK, RED, SKY, SLATE, STONE, TEAL, Ramp
from shops import PAVEMENT_Y, SHOP_HEIGHT, lettering, shop

STOREY = 10
BAY = 8
RIM = SKY[10]  # Edges that catch the afterglow.

Roof = Callable[[Canvas, int, int, int, Ramp], None]

WATER_TOWER = """
.....rk.....
...rrbkkk...
.rrbbbkkkkk.
rbbbbbkkkkkk
.rccbbbbbkk.
.kkkkkkkkkk.
.rccbbbbbkk.
.rccbbbbbkk.
.kkkkkkkkkk.
.rccbbbbbkk.
kkkkkkkkkkkk
..kk....kk..
..k.k..k.k..
..k..kk..k..
..k.k..k.k..
..kk....kk..
"""


def window(canvas: Canvas, rng: Random, x: int, y: int, wall: Ramp) -> None:
    canvas.rect(x - 1, y + 6, 6, 1, wall[2])
    if rng.random() < 0.36:
        canvas.rect(x, y, 4, 6, SLATE[1])
        canvas.rect(x, y + 1, 4, 2, SKY[3])
        return
    dim, bright = rng.choice((LAMP[1:3],) * 5 + (LAMP[2:4],) * 4 + (BLUE[1:3], SKY[11:14:2]))
    canvas.rect(x, y, 4, 6, bright)
    canvas.sprite(x, y + 6, rng.choice((
        "dddd dddd .... .... .... ....",  # blind
        "dddd d..d d..d d... d... ....",  # curtains
        "dddd .... .... dddd .... ....",  # sash
        "dddd .... .... .... gg.. gg..",  # pot plant
        "dddd .... .kk. .kk. kkkk kkkk",  # someone at home
    )), {"d": dim, "g": LEAF[2], "k": LAMP[0]})


def masonry(canvas: Canvas, rng: Random, x: int, top: int, width: int, wall: Ramp) -> None:
    height = PAVEMENT_Y - top
    canvas.rect(x, top, width, height, wall[1])
    for _ in range(width * height // 70):
        canvas.rect(x + rng.randrange(width - 3), top + rng.randrange(height), 3, 1, wall[0])
    canvas.rect(x, top, 1, height, wall[2])
    canvas.rect(x + width - 2, top, 2, height, wall[0])
    canvas.rect(x - 1, top, width + 2, 1, wall[3])
    canvas.rect(x - 1, top + 1, width + 2, 1, wall[2])
    canvas.rect(x, top + 2, width, 1, wall[0])


def water_tower(canvas: Canvas, x: int, top: int, width: int, wall: Ramp) -> None:
    canvas.sprite(x + width - 17, top, WATER_TOWER,
                  {"r": RIM, "c": BRICK[2], "b": BRICK[1], "k": SLATE[1]})
    canvas.rect(x + 4, top - 5, 8, 5, wall[0])
    canvas.rect(x + 3, top - 6, 10, 1, wall[2])


def chimney(canvas: Canvas, x: int, bottom: int) -> None:
    canvas.sprite(x, bottom, ".c.c. .c.c. rbbbb" + " .rbb." * 4,
                  {"c": BRICK[2], "r": BRICK[3], "b": BRICK[0]})


def mansard(canvas: Canvas, x: int, top: int, width: int, wall: Ramp) -> None:
    chimney(canvas, x + width - 12, top - 10)
    for row in range(11):
        inset = row // 2
        canvas.rect(x + inset, top - 1 - row, width - 2 * inset, 1, SLATE[2 + (row % 3 == 1)])
        canvas.dot(x + inset, top - 1 - row, RIM)
    for dormer in range(x + 8, x + width - 10, 2 * BAY):
        canvas.sprite(dormer, top - 1, "..ww.. .wwww. wwyyww .wyyw. .woow. .woow. wwwwww",
                      {"w": wall[2], "y": LAMP[2], "o": LAMP[1]})


def gable(canvas: Canvas, x: int, top: int, width: int, wall: Ramp) -> None:
    for step, inset in enumerate(range(2, width // 2 - 1, 3), 1):
        canvas.rect(x + inset, top - 3 * step, width - 2 * inset, 3, wall[1])
        for edge in (x + inset, x + width - inset - 3):
            canvas.rect(edge, top - 3 * step, 3, 1, wall[3])
    canvas.ellipse(x + width / 2 - 0.5, top - 5.5, 2.5, 2.5, wall[0])
    canvas.sprite(x + width // 2 - 2, top - 3, ".yy. yyyy oooo .oo.", {"y": LAMP[2], "o": LAMP[1]})


def roof_garden(canvas: Canvas, x: int, top: int, width: int, wall: Ramp) -> None:
    for bush in range(x + 5, x + width - 4, 9):
        canvas.ellipse(bush, top - 3, 3, 2, LEAF[1 + bush % 2])
    canvas.rect(x, top - 2, width, 2, wall[0])
    for post in (x + 1, x + width - 2):
        canvas.rect(post, top - 12, 1, 10, SLATE[1])
    for column in range(1, width - 1):
        y = top - 12 + round(16 * column * (width - column) / width ** 2)
        canvas.dot(x + column, y, SLATE[1])
        if column % 4 == 0:
            canvas.dot(x + column, y + 1, LAMP[4])


def fire_escape(canvas: Canvas, x: int, top: int, storeys: int) -> None:
    for storey in range(storeys):
        y = top + 12 + storey * STOREY
        canvas.rect(x, y, 16, 1, INK)
        canvas.rect(x, y - 3, 16, 1, SLATE[1])
        for post in range(x, x + 16, 5):
            canvas.rect(post, y - 3, 1, 3, SLATE[1])
        if storey:
            canvas.line(x + 3, y, x + 13, y - STOREY, INK)


@dataclass(frozen=True)
class House:
    """Flats over a shop."""

    name: str
    bays: int
    storeys: int
    wall: Ramp
    roof: Roof

    def __call__(self, canvas: Canvas, rng: Random, x: int) -> int:
        width = self.bays * BAY + 6
        top = PAVEMENT_Y - SHOP_HEIGHT - self.storeys * STOREY - 5
        self.roof(canvas, x, top, width, self.wall)
        masonry(canvas, rng, x, top, width, self.wall)
        for storey in range(self.storeys):
            for bay in range(self.bays):
                window(canvas, rng, x + 5 + bay * BAY, top + 5 + storey * STOREY, self.wall)
        if self.roof is water_tower:
            fire_escape(canvas, x + 11, top, self.storeys)
        shop(canvas, rng, x, width, self.name)
        return width


def archway(canvas: Canvas, centre: int, top: int, radius: int, height: int) -> None:
    canvas.ellipse(centre, top + radius, radius, radius, LAMP[3])
    canvas.rect(centre - radius, top + radius, 2 * radius + 1, height - radius, LAMP[2])
    canvas.rect(centre - radius, top + radius + 1, 2 * radius + 1, 1, LAMP[0])
    canvas.rect(centre, top + radius + 1, 1, height - radius - 1, LAMP[0])


def museum(canvas: Canvas, rng: Random, x: int) -> int:
    width, centre = 93, x + 46
    for column, y in oval(centre, 90, 19, 21):
        if y <= 90:
            across = (column - centre) / (1 + 19 * (1 - ((90 - y) / 21.5) ** 2) ** 0.5)
            canvas.dot(column, y, (SKY[12], TEAL[3], TEAL[3], TEAL[2], TEAL[3], TEAL[2],
                                   TEAL[2], TEAL[1], TEAL[2], TEAL[1])[int(5 + 5 * across)])
    canvas.sprite(centre - 3, 70, "...y... ...y... ...t... ..ttt.. .ttttt. sssssss "
                  ".sysys. .sysys. sssssss", {"y": LAMP[2], "t": TEAL[2], "s": STONE[2]})
    masonry(canvas, rng, centre - 20, 90, 41, STONE)
    for offset in range(-14, 15, 7):
        archway(canvas, centre + offset, 95, 1, 7)
    masonry(canvas, rng, x, 114, width, STONE)
    for offset in (-38, 38):
        archway(canvas, centre + offset, 124, 3, 17)
    for row in range(11):
        canvas.rect(centre - 3 * row - 1, 104 + row, 6 * row + 3, 1, STONE[3])
        canvas.rect(centre - 3 * row + 3, 104 + row, 6 * row - 5, 1, STONE[2])
    canvas.rect(centre - 31, 115, 63, 9, STONE[3])
    canvas.rect(centre - 30, 116, 61, 7, STONE[0])
    lettering(canvas, centre, 122, "MUSEUM", LAMP[3])
    for band, colour in enumerate((BRICK[1], BRICK[3], LAMP[0], LAMP[1])):
        canvas.rect(centre - 29, 124 + 6 * band, 59, 6, colour)
    archway(canvas, centre, 132, 3, 15)
    for column in range(centre - 29, centre + 30, 11):
        canvas.sprite(column - 1, 146, "lllll" + " .lls." * 20 + " lllll",
                      {"l": SKY[15], "s": STONE[3]})
    for step in range(4):
        canvas.rect(centre - 31 - step, 146 + step, 63 + 2 * step, 1, STONE[3 - step % 2])
    return width


def clock_tower(canvas: Canvas, rng: Random, x: int) -> int:
    width, centre = 23, x + 11
    for row in range(30):
        half = round(11 * (row / 29) ** 1.7)
        canvas.rect(centre - half, 38 + row, half, 1, TEAL[2])
        canvas.rect(centre, 38 + row, half + 1, 1, TEAL[1])
        canvas.dot(centre - half, 38 + row, RIM)
    for top in (68, 90, 124):
        masonry(canvas, rng, x, top, width, STONE)
    canvas.glow(centre, 80, 10, 9, LAMP[1], 0.6)
    canvas.ellipse(centre, 80, 7, 7, STONE[0])
    canvas.ellipse(centre, 80, 6, 6, LAMP[3])
    canvas.line(centre, 80, centre, 75, INK)
    canvas.line(centre, 80, centre - 3, 82, INK)
    for top in (96, 110):
        for offset in (-4, 4):
            archway(canvas, centre + offset, top, 1, 9)
    archway(canvas, centre, 133, 4, 17)
    return width


def cinema(canvas: Canvas, rng: Random, x: int) -> int:
    width, centre = 67, x + 33
    for inset, top in ((0, 102), (10, 95), (21, 88)):
        masonry(canvas, rng, x + inset, top, width - 2 * inset, SLATE[2:6])
        canvas.rect(x + inset, top + 1, width - 2 * inset, 1, CYAN[0])
    canvas.glow(centre, 112, 28, 16, PINK[0], 0.36)
    for dx, dy in ((-19, 3), (-16, 11), (-8, 16), (0, 19), (8, 16), (16, 11), (19, 3)):
        canvas.line(centre + dx // 3, 113 - dy // 3, centre + dx, 113 - dy, PINK[0])
    canvas.ellipse(centre, 114, 4, 4, LAMP[3])
    canvas.rect(x + 12, 114, width - 24, 9, INK)
    lettering(canvas, centre, 121, "CINEMA", PINK[1])
    canvas.rect(x + 2, 123, width - 4, 13, RED[0])
    canvas.rect(x + 5, 126, width - 10, 7, LAMP[4])
    lettering(canvas, centre, 132, "PARALLAX", BRICK[0])
    for bulb in range(x + 4, x + width - 4, 4):
        for y in (124, 134):
            canvas.rect(bulb, y, 2, 1, LAMP[2])
    for offset in (-9, 0, 9):
        archway(canvas, centre + offset, 137, 3, 13)
    for left, colour in ((x + 6, BLUE[1]), (x + width - 15, RED[1])):
        canvas.rect(left, 138, 9, 10, LAMP[3])
        canvas.rect(left + 1, 139, 7, 8, colour)
        canvas.ellipse(left + 4, 143, 2, 2, LAMP[2])
        canvas.rect(left + 1, 145, 7, 2, SLATE[1])
    canvas.glow(centre, PAVEMENT_Y + 2, 34, 2, LAMP[2], 0.5)
    return width
