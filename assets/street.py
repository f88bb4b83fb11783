"""The middle layer: everything that is fixed to the ground, laid out along one street."""

from collections.abc import Callable
from math import cos, sin, tau
from random import Random

from canvas import HEIGHT, Canvas
from houses import House, cinema, clock_tower, gable, mansard, museum, roof_garden, water_tower
from palette import BLUE, BRICK, CYAN, HAZE, INK, LAMP, LEAF, PINK, RED, SLATE, STONE, TEAL
from shops import PAVEMENT_Y, blade_sign, person
from towers import draw_towers

WIDTH = 1115
KERB_Y = 155
ASPHALT = SLATE[2]

# Draws one plot with its left edge at x and returns the plot's width.
Plot = Callable[[Canvas, Random, int], int]

STREET_LAMP = "...k... ..kkk.. .kkkkk. .ywwwy. .ywwwy. ..ywy.. ..kkk.." \
    + " ...k..." * 17 + " ..kkk.." * 4
BENCH = "bbbbbbbbbbb .k.......k. bbbbbbbbbbb .k.......k. .k.......k."


def tree(canvas: Canvas, rng: Random, x: int, height: int) -> None:
    crown = PAVEMENT_Y + 2 - height * 2 // 3
    canvas.rect(x, crown, 2, PAVEMENT_Y + 2 - crown, INK)
    canvas.line(x, crown + 12, x - 4, crown + 6, INK)
    # Lamps light the leaves from below, so the brighter clumps hang lower.
    for tone, (clumps, size, spread) in enumerate(((26, 4, 1), (22, 3, 0.95), (14, 2, 0.85),
                                                   (8, 1, 0.75))):
        for _ in range(clumps):
            angle, reach = rng.uniform(0, tau), height / 3.8 * spread * rng.random() ** 0.5
            canvas.ellipse(x + reach * cos(angle), crown + reach * 0.8 * sin(angle) + tone * 0.7,
                           size, size * 0.7, LEAF[tone])


def street_lamp(canvas: Canvas, x: int) -> None:
    canvas.glow(x, KERB_Y - 25, 7, 7, LAMP[1], 0.42)
    canvas.glow(x, KERB_Y + 1, 19, 5, LAMP[3], 0.4)
    canvas.sprite(x - 3, KERB_Y - 1, STREET_LAMP, {"k": INK, "y": LAMP[2], "w": LAMP[4]})


def quay(canvas: Canvas, rng: Random, x: int, width: int = 76) -> int:
    """A gap in the houses, open to the river and the far shore."""
    canvas.rect(x, PAVEMENT_Y - 7, width, 1, SLATE[1])
    canvas.rect(x, PAVEMENT_Y - 2, width, 2, SLATE[1])
    for post in range(x, x + width, 6):
        canvas.rect(post, PAVEMENT_Y - 7, 2, 7, SLATE[1])
    canvas.sprite(x + 30, PAVEMENT_Y + 2, BENCH, {"b": LAMP[0], "k": INK})
    tree(canvas, rng, x + 13, rng.randint(36, 44))
    tree(canvas, rng, x + width - 14, rng.randint(28, 36))
    return width


def fairground(canvas: Canvas, rng: Random, x: int) -> int:
    width, hub_x, hub_y, radius, cabins = 124, x + 62, 102, 33, 12

    def around(turn: float, reach: int) -> tuple[int, int]:
        return hub_x + round(reach * cos(turn * tau)), hub_y + round(reach * sin(turn * tau))

    for step in range(360):
        canvas.dot(*around(step / 360, radius), HAZE[0])
        canvas.dot(*around(step / 360, radius - 1), HAZE[0])
        canvas.dot(*around(step / 360, radius - 12), HAZE[2])
    for bulb in range(cabins * 4):
        canvas.dot(*around(bulb / cabins / 4, radius), LAMP[4])
    for cabin in range(cabins):
        left, top = around(cabin / cabins, radius)
        canvas.line(hub_x, hub_y, left, top, HAZE[2])
        canvas.sprite(left - 3, top + 6, "...k... .kkkkk. kywywyk kywywyk ccccccc .ccccc.",
                      {"k": HAZE[0], "y": LAMP[2], "w": LAMP[3],
                       "c": (RED[1], TEAL[2], BLUE[1])[cabin % 3]})
    for foot in (-17, -16, 16, 17):
        canvas.line(hub_x, hub_y, hub_x + foot, PAVEMENT_Y - 1, HAZE[0])
    canvas.ellipse(hub_x, hub_y, 3, 3, HAZE[0])
    canvas.ellipse(hub_x, hub_y, 1, 1, LAMP[4])
    return quay(canvas, rng, x, width)


def hotel(canvas: Canvas, rng: Random, x: int) -> int:
    width = House("BAR", 6, 5, STONE, mansard)(canvas, rng, x)
    blade_sign(canvas, x + 7, 84, "HOTEL", PINK)
    return width


def jazz_club(canvas: Canvas, rng: Random, x: int) -> int:
    width = House("CLUB", 5, 4, BRICK, water_tower)(canvas, rng, x)
    blade_sign(canvas, x + width - 7, 92, "JAZZ", CYAN)
    return width


PLOTS: tuple[Plot, ...] = (
    House("BOOKS", 5, 2, BRICK, water_tower), House("CAFE", 4, 1, TEAL, roof_garden), cinema,
    House("DELI", 3, 2, BRICK, gable), House("BAKERY", 5, 1, STONE, mansard), fairground,
    House("TEA", 3, 2, TEAL, gable), hotel, House("PIZZA", 4, 1, BRICK, roof_garden),
    jazz_club, House("RAMEN", 4, 2, SLATE[2:6], mansard), museum, quay,
    House("FLORIST", 5, 1, TEAL, mansard), clock_tower, House("TOYS", 3, 2, BRICK, gable),
    House("HATS", 3, 3, TEAL, gable), House("VINYL", 5, 3, STONE, water_tower),
    House("DINER", 6, 1, BRICK, roof_garden), quay,
    House("BIKES", 5, 3, SLATE[2:6], water_tower), House("FRUIT", 4, 2, STONE, gable),
)


def road(canvas: Canvas) -> None:
    canvas.rect(0, PAVEMENT_Y, WIDTH, KERB_Y - PAVEMENT_Y, STONE[0])
    canvas.rect(0, KERB_Y, WIDTH, 1, SLATE[4])
    canvas.rect(0, KERB_Y + 1, WIDTH, 2, SLATE[1])
    canvas.rect(0, KERB_Y + 3, WIDTH, HEIGHT, ASPHALT)
    canvas.rect(0, 165, WIDTH, 1, SLATE[3])  # The tram rail.
    dashes = 36
    for dash in range(dashes):
        canvas.rect(dash * WIDTH // dashes, 169, 13, 1, SLATE[5])


def draw_street(rng: Random) -> Canvas:
    canvas = Canvas(WIDTH)
    draw_towers(canvas, rng)
    road(canvas)
    edges = [0]
    for plot in PLOTS:
        edges.append(edges[-1] + plot(canvas, rng, edges[-1]))
    assert edges[-1] == WIDTH, f"the plots add up to {edges[-1]} pixels, not {WIDTH}"
    for x in edges[1::2]:  # On party walls, where they hide no sign.
        street_lamp(canvas, x)
    for x in range(0, WIDTH - 20, 26):
        person(canvas, rng, x + rng.randrange(18), PAVEMENT_Y + rng.randint(2, 4))
    return canvas
