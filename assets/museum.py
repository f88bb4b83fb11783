#!/usr/bin/python3
"""Draw an aquarium's coral reef and its animals, as SVG."""

from collections.abc import Callable, Sequence
from math import sin, tau
from random import Random

import creatures
from vector import (Point, at, disc, element, ellipse, land, line, mix, picture, polar, rect, ring,
                    save, shape, sheet, swell, through, wrapped)

SEED = 1872
WIDTH = 2880
FRAMES = 16
DEEP = "#0b4a78"


def staghorn(rng: Random, colour: str) -> str:
    twigs = [""] * 4

    def grow(root: Point, angle: float, level: int) -> None:
        tip = polar(rng.uniform(44, 64) - level * 7, angle, root)
        twigs[level] += through([root, tip])
        for side in (-1, 1) if level < 3 else ():
            grow(tip, angle * 0.75 + side * rng.uniform(16, 34), level + 1)

    for angle in (-42, 0, 42):
        grow((0, 10), angle, 0 if angle == 0 else 1)
    return "".join(line(twig, mix(colour, "#ffffff", level * 0.07), 20 - level * 3)
                   for level, twig in enumerate(twigs))


def fan(rng: Random, colour: str) -> str:
    angles = range(-60, 61, 12)
    tips = [polar(rng.uniform(160, 180) - abs(angle) * 0.5, angle) for angle in angles]
    dark = mix(colour, DEEP, 0.3)
    return (shape(through([(0, 0), *tips]), dark) + "".join(disc(*tip, 19, dark) for tip in tips)
            + line("".join(f"M0,14Q0,-50 {x:.0f},{y:.0f}" for x, y in tips), colour, 5))


def sponge(rng: Random, colour: str) -> str:
    tubes = []
    for x, height in ((-12, 160), (30, 120), (-42, 100), (8, 70)):
        top = -height * rng.uniform(0.85, 1.1)
        tubes.append(at(x * 0.7, 20, shape(f"M-12,0L-20,{top:.0f}H20L12,0", colour),
                        shape(f"M4,0L9,{top:.0f}H20L12,0", mix(colour, DEEP, 0.22)),
                        ellipse(0, top, 20, 9, mix(colour, "#ffffff", 0.3)),
                        ellipse(0, top, 13, 5, mix(colour, DEEP, 0.65)), turn=x * 0.35))
    return "".join(tubes)


def boulder(rng: Random, colour: str) -> str:
    """A brain coral."""
    grooves = "".join(
        through(polar(radius + 3.5 * sin(angle * radius / 260 + phase), angle, (0, 14))
                for angle in range(-84, 85, 3))
        for radius, phase in ((r, rng.uniform(0, tau)) for r in (22, 38, 54, 70)))
    return (shape("M-84,14a84,84 0 0 1 168,0q-84,26 -168,0", colour)
            + line(grooves, mix(colour, DEEP, 0.3), 5))


def grass(rng: Random, colour: str) -> str:
    blades = []
    for i in range(-3, 4):
        height, lean = rng.uniform(130, 250), i * 17 + rng.uniform(-20, 20)
        blades.append(shape(
            f"M{i * 7 - 7},20C{i * 7 - 36},{-height * 0.4:.0f} {lean + 20:.0f},{-height * 0.6:.0f} "
            f"{lean:.0f},{-height:.0f}C{lean + 44:.0f},{-height * 0.6:.0f} "
            f"{i * 7 - 14},{-height * 0.4:.0f} {i * 7 + 7},20", mix(colour, DEEP, i % 2 * 0.25)))
    return "".join(blades)


def garden(rng: Random, top: Callable[[float], float], step: int, size: float,
           colours: Sequence[str]) -> str:
    """Corals along a ridge, so that neighbours differ in kind and in colour."""
    kinds = (staghorn, boulder, grass, sponge, fan, boulder, staghorn, sponge, grass, fan)
    shapes = []
    for i, place in enumerate(range(0, WIDTH, step)):
        x = place + rng.uniform(-0.25, 0.25) * step
        kind = kinds[i % len(kinds)]
        colour = colours[0] if kind is grass else colours[1 + i % (len(colours) - 1)]
        art = at(0, 0, kind(rng, colour), scale=size * rng.uniform(0.75, 1.15),
                 turn=rng.uniform(-8, 8))
        shapes.append(wrapped(WIDTH, x, top(x) + 8, art))
    return "".join(shapes)


def far_reef(rng: Random) -> str:
    top = swell(rng, WIDTH, 270, {2: 80, 5: 46, 11: 16, 29: 5})
    return picture(WIDTH, 560, garden(rng, top, 96, 0.5, ("#11628f", "#11628f")),
                   land(WIDTH, 560, top, "#11628f"))


def middle_reef(rng: Random) -> str:
    top = swell(rng, WIDTH, 250, {3: 44, 7: 24, 19: 7})
    colours = ("#1f8796", "#2f7fb4", "#4a72b8", "#2a8fae")
    return picture(WIDTH, 440, garden(rng, top, 120, 0.78, colours), land(WIDTH, 440, top, DEEP))


def near_reef(rng: Random) -> str:
    top = swell(rng, WIDTH, 290, {2: 14, 5: 16, 13: 7})
    colours = ("#35b98a", "#ff7a6b", "#ffc15e", "#b07be8", "#f56fa8", "#4fd0c8")
    pebbles = [wrapped(WIDTH, x, top(x) + rng.uniform(24, 90),
                       ellipse(0, 0, rng.uniform(10, 30), rng.uniform(5, 9), "#0e3a60"), 40)
               for x in range(0, WIDTH, 48)]
    return picture(WIDTH, 400, garden(rng, top, 144, 1, colours),
                   land(WIDTH, 400, top, "#082b4c"), *pebbles)


def rays(rng: Random) -> str:
    beams = []
    for x in range(0, WIDTH, 360):
        wide, long = rng.uniform(50, 130), rng.uniform(560, 760)
        beam = shape(through([(0, -1), (wide, -1), (wide / 2 - long * 0.3, long)]), "#d8fbff16")
        beams.append(wrapped(WIDTH, x + rng.uniform(-70, 70), 0, beam))
    surface = [swell(rng, WIDTH, level, {8: 8, 15: 5}) for level in (22, 52)]
    return picture(WIDTH, 760, *beams, *(
        shape(through([(-10, -1), *((x, edge(x)) for x in range(-10, WIDTH + 20, 10)),
                       (WIDTH + 10, -1)]), "#d8fbff28") for edge in surface))


def shoal(rng: Random) -> str:
    fish = (shape("M-24,0Q-4,-16 16,-2L28,-10L24,0L28,10L16,2Q-4,16 -24,0", "#ffd866")
            + line("M-10,0H12", "#fff6cf", 2) + disc(-16, -1, 1.8, creatures.INK))
    # A sunflower's spiral spaces them evenly without looking like a grid.
    places = (polar(22 * i ** 0.5, i * 137.5) for i in range(1, 30))
    return picture(680, 240, *(
        at(340 + x * 2.5, 120 + y * 0.8, fish, scale=rng.uniform(0.7, 1), turn=rng.uniform(-8, 8))
        for x, y in places))


def bubbles(rng: Random) -> str:
    return picture(1920, 1080, *(
        at(x + rng.uniform(-26, 26), y + i * 52, ring(0, 0, 12, "#d8fbff90", 2),
           disc(-4, -4, 3, "#ffffffc0"), scale=1.15 - i * 0.16)
        for x, y in ((150, 620), (760, 60), (1240, 760), (1790, 300)) for i in range(5)))


def clownfish_at_home(beat: float) -> str:
    return (at(0, 176, creatures.anemone(beat), scale=1.15)
            + shape("M-190,260Q-170,150 -50,166Q160,140 190,260", "#082b4c")
            + at(-52, -92 + 5 * beat, creatures.clownfish(beat), scale=0.62)
            + at(112, -16 - 4 * beat, creatures.clownfish(-beat), scale=0.42, mirror=True))


def swimming(draw: Callable[[float], str], width: int, height: int, x: float, y: float,
             scale: float = 1) -> str:
    return sheet(width, height, [at(x, y, draw(sin(tau * i / FRAMES)), scale=scale)
                                 for i in range(FRAMES)])


def portrait(art: str) -> str:
    return picture(800, 800, disc(400, 400, 398, "#06233f"), disc(400, 400, 374, "#1583b0"),
                   disc(400, 400, 310, "#2395bf"), ring(400, 400, 374, "#8fe8e4", 4), art)


def panel() -> str:
    return picture(900, 720, rect(0, 0, 900, 720, "#06233f", 32),
                   rect(64, 212, 120, 6, "#ffc15e", 3))


def button() -> str:
    return picture(560, 92, element("rect", x=2, y=2, width=556, height=88, rx=44, fill="#06233f",
                                    stroke="#8fe8e4", stroke_width=3))


def arrow(mirror: bool) -> str:
    return picture(92, 92, at(46, 46, disc(0, 0, 45, "#ffc15e"),
                              line("M-7,-18L11,0L-7,18", "#06233f", 8), mirror=mirror))


def main() -> None:
    # Each picture gets its own generator, so editing one leaves the others as they are.
    seeded = {draw.__name__.replace("_", "-"): draw(Random(SEED))
              for draw in (far_reef, middle_reef, near_reef, rays, shoal, bubbles)}
    save("museum", __doc__, seeded | {
        "turtle": swimming(creatures.turtle, 440, 300, 222, 100, 0.85),
        "jelly": swimming(creatures.jelly, 230, 220, 115, 96, 0.72),
        "clownfish": swimming(clownfish_at_home, 480, 420, 240, 166),
        "shark": picture(840, 320, at(404, 150, creatures.whale_shark())),
        "turtle-portrait": portrait(at(410, 360, creatures.turtle(0), scale=1.36, turn=10)),
        "jelly-portrait": portrait(at(400, 370, creatures.jelly(0), scale=1.9, turn=12)),
        "clownfish-portrait": portrait(at(372, 400, creatures.clownfish(0), scale=1.8, turn=6)),
        "shark-portrait": portrait(at(388, 410, creatures.whale_shark(), scale=0.82, turn=-8)),
        "panel": panel(), "button": button(), "previous": arrow(True), "next": arrow(False),
    })


if __name__ == "__main__":
    main()
