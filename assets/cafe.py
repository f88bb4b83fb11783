#!/usr/bin/python3
"""Draw a café's window and menu boards: a canal town, an awning, a logo and dishes, as SVG.

The ticker's text, cafe/news.txt, is not written here.
"""

from random import Random

import dishes
from vector import (at, disc, element, ellipse, faded, land, line, mix, picture, rect, ring, save,
                    shape, swell, through, wrapped)

SEED = 1926
GREEN, CREAM, GOLD, RED = "#17403a", "#fbf1dc", "#e3b261", "#cf5b41"
WALLS = ("#d9694b", "#f0c069", "#6fa3a0", "#f6e3c3", "#b8524a", "#8fb0c9", "#e79a6b", "#54807c")
GLASS, ROOF, WATER = "#35505e", "#554653", "#3f8794"
TOWN_WIDTH, QUAY = 2160, 400


def logo() -> str:
    leaf = dishes.leaf(GOLD, GREEN)
    twig = line("M0,-4C-12,-30 10,-44 4,-66", GOLD, 4) + "".join(
        at(x, y, leaf, turn=turn, scale=size) for x, y, turn, size in (
            (-4, -18, -62, 0.7), (0, -32, 62, 0.7), (3, -50, -48, 0.56), (4, -60, 16, 0.6)))
    cup = (shape("M-56,4H56C56,46 36,66 18,70H-18C-36,66 -56,46 -56,4", CREAM)
           + line("M52,16C86,10 84,50 42,50", CREAM, 8) + line("M-56,81H56", CREAM, 8))
    return picture(280, 280, at(140, 140, disc(0, 0, 138, GREEN), ring(0, 0, 126, GOLD, 4),
                                at(0, 2, twig, cup, scale=0.96)))


def awning() -> str:
    shapes = []
    for i in range(-1, 14):
        x, colour = i * 90 - 45, CREAM if i % 2 else GREEN
        top = 540 + (x - 540) * 0.86
        shapes += [shape(f"M{x},100v22a45,40 0 0 0 90,0v-22", "#17403a30"),
                   shape(through([(top, -1), (top + 79, -1), (x + 91, 77), (x, 77)]), colour),
                   shape(f"M{x},76v32a45,40 0 0 0 90,0v-32", mix(colour, "#000000", 0.1))]
    return picture(1080, 164, *shapes, rect(-1, 73, 1082, 5, GOLD))


def card() -> str:
    border = element("rect", x=18, y=18, width=864, height=744, rx=20, fill="none", stroke=GOLD,
                     stroke_width=3)
    return picture(900, 780, rect(0, 0, 900, 780, GREEN, 34), border, rect(64, 176, 400, 3, GOLD))


def sun() -> str:
    return picture(400, 400, disc(200, 200, 198, "#fff6d840"), disc(200, 200, 156, "#fff6d860"),
                   disc(200, 200, 116, "#fff6d8"))


def clouds(rng: Random) -> str:
    cloud = (shape("M-170,0a38,38 0 0 1 40,-44a52,52 0 0 1 72,-34a72,72 0 0 1 136,6"
                   "a44,44 0 0 1 56,32a26,26 0 0 1 36,40Z", "#fffaf2")
             + rect(-210, -10, 410, 20, "#fffaf2", 10))
    places = ((130, 170), (960, 230), (1500, 130), (1880, 300), (60, 560), (1080, 720),
              (1650, 900), (520, 1040), (1240, 1280), (1800, 1310), (440, 1290))
    return picture(TOWN_WIDTH, 1330, *(
        wrapped(TOWN_WIDTH, x, y, at(0, 0, cloud, scale=rng.uniform(0.6, 1),
                                     mirror=rng.random() < 0.5)) for x, y in places))


def skyline(rng: Random) -> str:
    """One translucent colour, so that it suits the sky of any hour."""
    ink = "#5b5580"
    spire = shape("M-30,500V200h8V150L0,10L22,150v50h8V500", ink)
    dome = (shape("M-80,500V220h14a66,80 0 0 1 56,-79V112L0,70L10,112v29a66,80 0 0 1 56,79h14V500",
                  ink))
    shapes = [land(TOWN_WIDTH, 480, swell(rng, TOWN_WIDTH, 300, {2: 14}), ink)]
    for x in range(0, TOWN_WIDTH, 90):
        roof = shape("M-52,300V30L-30,0H8V-16H20V0H30L52,30V300", ink)
        shapes.append(wrapped(TOWN_WIDTH, x, rng.uniform(170, 250), roof))
    shapes += [at(x, y, art) for x, y, art in (
        (170, 20, spire), (820, 0, dome), (1330, 0, spire), (1800, 30, dome))]
    return picture(TOWN_WIDTH, 480, faded(0.3, *shapes))


def window(x: float, y: float, arched: bool) -> str:
    return (rect(x - 14, y - 3, 28, 44, CREAM, 12 if arched else 1)
            + rect(x - 11, y, 22, 38, GLASS, 10 if arched else 0)
            + rect(x - 1, y, 2, 38, CREAM) + rect(x - 11, y + 15, 22, 2, CREAM)
            + rect(x - 17, y + 37, 34, 5, CREAM))


def house(rng: Random, wall: str, style: int, floors: int) -> str:
    """It stands on the origin, and is 135 wide."""
    eaves = -80 - floors * 58
    gable = ("M-68,1V-18h17v-18h17v-18h17v-18h34v18h17v18h17v18h17V1",
             "M-68,1Q-34,-6 -32,-44a32,32 0 0 1 64,0Q34,-6 68,1",
             "M-68,1L-52,-54H26V-74H42V-54H52L68,1",
             "M-68,1L0,-76L68,1")[style]
    trim = mix(wall, "#40202a", 0.25)
    shapes = [rect(-68, eaves, 136, -eaves, wall), rect(61, eaves, 7, -eaves, trim),
              at(0, eaves, shape(gable, ROOF if style == 2 else wall),
                 line(gable, ROOF if style == 3 else trim, 6 if style == 3 else 2),
                 disc(0, -26, 13, CREAM), disc(0, -26, 9, GLASS)),
              rect(-68, eaves, 136, 4, trim), rect(-68, -74, 136, 4, trim)]
    for floor in range(floors):
        y = eaves + 16 + floor * 58
        for x in (-42, -3, 36):
            shapes.append(window(x, y, style == 1))
            if rng.random() < 0.25:
                shapes += [rect(x - 15, y + 31, 30, 9, "#4f8a4c", 4),
                           *(disc(x + dx, y + 31, 3.5, "#f2637a") for dx in (-9, 0, 9))]
    shapes += [rect(22, -58, 30, 58, CREAM), rect(25, -55, 24, 55, rng.choice((GREEN, ROOF)))]
    if rng.random() < 0.5:
        stripe = rng.choice((GREEN, RED))
        shapes += [rect(-56, -56, 68, 44, CREAM), rect(-53, -53, 62, 38, "#ffd98a"),
                   *(shape(f"M{-61 + i * 11},-66v20a5.5,5.5 0 0 0 11,0v-20",
                           CREAM if i % 2 else stripe) for i in range(7))]
    else:
        shapes += [window(-42, -57, False), window(-6, -57, False)]
    return "".join(shapes)


def tree() -> str:
    return (rect(-4, -60, 8, 60, ROOF) + disc(0, -96, 38, "#3f7a4f") + disc(-26, -72, 26, "#3f7a4f")
            + disc(26, -72, 26, "#3f7a4f") + disc(-10, -102, 24, "#62a05c")
            + disc(-29, -76, 15, "#62a05c"))


def town(rng: Random) -> str:
    houses, water = [], [rect(-10, QUAY, TOWN_WIDTH + 20, 250, WATER)]
    for i, x in enumerate(range(0, TOWN_WIDTH, 135)):
        wall = WALLS[(i + i // 8 * 3) % len(WALLS)]
        houses.append(wrapped(TOWN_WIDTH, x, QUAY,
                              house(rng, wall, (i + i // 5) % 4, rng.choice((2, 3, 3))), 100))
        for row in range(11):
            half = rng.uniform(44, 66) - row * 3.5
            ripple = rect(rng.uniform(-12, 12) - half, 0, 2 * half, 9,
                          mix(wall, WATER, 0.4 + row * 0.04), 4.5)
            water.append(wrapped(TOWN_WIDTH, x, QUAY + 36 + row * 17, ripple, 100))
    lamp = (rect(-2, -84, 4, 84, GREEN) + shape("M-6,-84L-10,-104H10L6,-84", "#ffe9a8")
            + shape("M-13,-104L0,-116L13,-104", GREEN))
    street = [at(x, QUAY, lamp if i % 2 else tree())
              for i, x in enumerate(range(67, TOWN_WIDTH, 270))]
    quay = [rect(-10, QUAY, TOWN_WIDTH + 20, 28, "#9b8578"),
            *(rect(x + 8, QUAY + 13, 38, 9, "#85706a", 2) for x in range(0, TOWN_WIDTH, 54)),
            rect(-10, QUAY - 1, TOWN_WIDTH + 20, 8, "#e8d7bb")]
    return picture(TOWN_WIDTH, 640, *water, *houses, *street, *quay)


def boat() -> str:
    return picture(340, 110, rect(212, 2, 12, 30, GREEN), rect(90, 28, 180, 44, CREAM, 6),
                   rect(82, 22, 196, 10, RED, 5),
                   *(rect(104 + i * 40, 40, 30, 20, GLASS, 4) for i in range(4)),
                   line("M300,66V24", ROOF, 3), shape("M301,24l30,9l-30,10", GOLD),
                   shape("M14,56Q60,68 110,68H316Q314,92 300,102H62Q30,90 14,56", GREEN),
                   line("M26,68Q66,78 110,78H311", GOLD, 4),
                   line("M40,103H250M270,103H334", "#d9f0ec", 6))


def beans() -> str:
    """A tile that repeats both ways."""
    bean = ellipse(0, 0, 17, 24, "#e9b765") + line("M2,-23C-9,-6 9,6 -2,23", "#f4cd86", 4)
    leaf = at(0, 30, dishes.leaf("#e9b765", "#f4cd86"))
    return picture(240, 240, rect(-1, -1, 242, 242, "#f4cd86"), at(60, 60, bean, turn=30),
                   at(180, 60, leaf, turn=-40), at(60, 180, leaf, turn=50),
                   at(180, 180, bean, turn=-50))


def board() -> str:
    """The panel of a menu board, with a scalloped edge on its right."""
    def panel(x: int, colour: str) -> str:
        return shape(f"M-1,0H{x}" + "a30,45 0 0 1 0,90" * 12 + "H-1", colour)

    return picture(1240, 1080, panel(1208, CREAM), panel(1196, GREEN),
                   rect(100, 218, 1000, 3, GOLD))


def main() -> None:
    # Each picture gets its own generator, so editing one leaves the others as they are.
    seeded = {draw.__name__: draw(Random(SEED)) for draw in (clouds, skyline, town)}
    plain = {draw.__name__: draw() for draw in (
        logo, awning, card, sun, boat, beans, board,
        dishes.coffee, dishes.breakfast, dishes.lunch, dishes.cake)}
    save("cafe", __doc__, seeded | plain)


if __name__ == "__main__":
    main()
