"""The hazy high-rises that stand behind the street."""

from random import Random

from canvas import Canvas
from palette import CYAN, HAZE, LAMP, RED, SKY

FOOT_Y = 150
SHADE, FACE, PALE = HAZE[:3]
RIM = SKY[8]  # Edges that catch the afterglow.


def shaft(canvas: Canvas, rng: Random, centre: int, top: int, width: int,
          face: int = FACE) -> None:
    x, side = centre - width // 2, width // 4
    canvas.rect(x, top, width, FOOT_Y - top, face)
    canvas.rect(x + width - side, top, side, FOOT_Y - top, face - 1)
    canvas.rect(x, top, 1, FOOT_Y - top, SKY[7])
    canvas.rect(x, top, width - side, 1, RIM)
    for y in range(top + 3, FOOT_Y, 4):
        busy = rng.choice((0.05, 0.2, 0.7))  # Offices light up by the floor.
        for column in range(x + 2, x + width - side - 1, 3):
            lit = rng.choice((SKY[13], SKY[14], HAZE[4]))
            canvas.rect(column, y, 2, 2, lit if rng.random() < busy else face - 1)


def mast(canvas: Canvas, x: int, foot: int, height: int) -> None:
    canvas.rect(x, foot - height, 1, height, PALE)
    canvas.rect(x - 1, foot - height // 3, 3, height // 3, FACE)
    canvas.dot(x, foot - height, RED[2])


def slab(canvas: Canvas, rng: Random, centre: int, top: int) -> None:
    width = rng.choice((20, 24, 28))
    canvas.rect(centre - 6, top - 3, 10, 3, FACE)
    mast(canvas, centre - 3, top - 3, rng.randint(4, 11))
    shaft(canvas, rng, centre, top, width, PALE)


def stepped(canvas: Canvas, rng: Random, centre: int, top: int) -> None:
    mast(canvas, centre, top, 16)
    for drop, width in ((0, 7), (6, 12), (14, 20), (34, 28), (56, 36)):
        shaft(canvas, rng, centre, top + drop, width)
        if drop < 20:
            canvas.rect(centre - width // 2 + 1, top + drop + 1, width - 2, 1, LAMP[2])


def pointed(canvas: Canvas, rng: Random, centre: int, top: int) -> None:
    mast(canvas, centre, top + 1, 8)
    for row in range(16):
        half = 1 + row * 10 // 16
        band = row % 4 == 3
        canvas.rect(centre - half, top + row, half, 1, CYAN[0] if band else PALE)
        canvas.rect(centre, top + row, half, 1, CYAN[0] if band else SHADE)
    shaft(canvas, rng, centre, top + 16, 24)


def needle(canvas: Canvas, rng: Random, centre: int, top: int) -> None:
    """A television tower with a restaurant in its pod."""
    mast(canvas, centre, top, 24)
    for y in range(top, FOOT_Y):
        half = 1 + (y - top) // 30
        canvas.rect(centre - half, y, 2 * half + 1, 1, FACE)
        canvas.dot(centre - half, y, RIM)
    canvas.ellipse(centre, top + 8, 10, 5, SKY[10])
    canvas.ellipse(centre, top + 6, 11, 5, FACE)
    for x in range(centre - 10, centre + 10, 3):
        canvas.rect(x, top + 6, 3, 2, rng.choice(LAMP[1:4]))
    canvas.rect(centre - 12, top + 8, 25, 1, SHADE)
    canvas.rect(centre - 4, top + 20, 9, 2, FACE)


def building_site(canvas: Canvas, rng: Random, centre: int, top: int) -> None:
    """A tower crane over a bare frame."""
    for y in range(top + 32, top + 50, 6):
        canvas.rect(centre - 36, y, 28, 1, FACE)
        for x in range(centre - 35, centre - 8, 8):
            canvas.rect(x, y - 2, 2, 8, FACE)
    shaft(canvas, rng, centre - 22, top + 50, 28)
    for y in range(top, FOOT_Y, 5):
        canvas.line(centre - 2, y, centre + 2, y + 4, SHADE)
    for x in (centre - 2, centre + 2):
        canvas.line(x, top, x, FOOT_Y, SHADE)
        canvas.line(x, top, centre, top - 10, SHADE)
    canvas.rect(centre - 46, top, 64, 2, SHADE)
    canvas.line(centre, top - 10, centre - 36, top, SHADE)
    canvas.line(centre, top - 10, centre + 16, top, SHADE)
    canvas.rect(centre + 11, top + 2, 6, 4, SHADE)
    canvas.rect(centre - 7, top + 2, 6, 5, SHADE)
    canvas.rect(centre - 6, top + 3, 3, 2, LAMP[2])
    canvas.rect(centre - 30, top, 1, 20, SHADE)
    canvas.rect(centre - 37, top + 20, 15, 2, SHADE)
    canvas.dot(centre, top - 11, RED[2])
    canvas.dot(centre - 46, top - 1, RED[2])


def draw_towers(canvas: Canvas, rng: Random) -> None:
    for tower, centre, top in (
        (slab, 22, 74), (slab, 84, 62), (stepped, 58, 34), (pointed, 168, 50),
        (needle, 366, 42), (slab, 500, 70), (pointed, 474, 40), (building_site, 946, 50),
        (slab, 536, 80), (slab, 874, 64), (stepped, 846, 42), (slab, 1080, 66),
    ):
        tower(canvas, rng, centre, top)
