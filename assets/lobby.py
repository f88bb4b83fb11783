#!/usr/bin/python3
"""Draw a panorama for a video wall, a mountain lake at sunrise, as SVG."""

from random import Random

from vector import (Point, at, disc, faded, land, line, mix, picture, rect, ring, save, shape,
                    swell, through, wrapped)

SEED = 1783
WIDTH = 6000  # More than the wall, so that nothing shows twice.
NIGHT, GOLD, CREAM, ROSE = "#141f3d", "#ffd08a", "#fff4e2", "#ffa3cf"


def crag(rng: Random, start: Point, end: Point, levels: int = 4) -> list[Point]:
    """A broken line that includes its start but not its end."""
    if levels == 0:
        return [start]
    spread = (abs(end[0] - start[0]) + abs(end[1] - start[1])) * 0.065
    middle = ((start[0] + end[0]) / 2 + rng.uniform(-spread, spread),
              (start[1] + end[1]) / 2 + rng.uniform(-spread, spread))
    return crag(rng, start, middle, levels - 1) + crag(rng, middle, end, levels - 1)


def mountain(rng: Random, height: float, haze: float) -> str:
    """It stands on the origin, lit from the right."""
    summit, reach = (0.0, -height), height * rng.uniform(1.4, 1.8)
    left, right = (crag(rng, summit, (side * reach, 20)) + [(side * reach, 20)] for side in (-1, 1))
    foot = (reach * rng.uniform(-0.3, 0.1), 20)
    spur = crag(rng, summit, foot) + [foot]

    def snow(edge: list[Point]) -> list[Point]:
        (x0, y0), (x1, y1) = edge[5], spur[6]
        hem = [(x0 + (x1 - x0) * i / 6, y0 + (y1 - y0) * i / 6 + (-1) ** i * rng.uniform(6, 24))
               for i in range(1, 6)]
        return edge[:6] + hem + spur[6::-1]

    faces = [(left[::-1] + right, "#716bad"), (right + spur[::-1], "#c58db0")]
    if height > 300:
        faces += [(snow(left), "#b9b2de"), (snow(right), "#ffe6dc")]
    return "".join(shape(through(points), mix(colour, "#e9a9a6", haze)) for points, colour in faces)


def peaks(rng: Random) -> str:
    far = [(x + rng.uniform(-90, 90), rng.uniform(210, 290), 0.55)
           for x in range(0, WIDTH + 1, 400)]
    # The range dips in the middle, to leave room for the name and the sun.
    near = [(x, height, 0.0) for x, height in (
        (60, 330), (1750, 500), (1280, 400), (620, 350), (2180, 340), (4050, 470), (3720, 320),
        (4560, 380), (5700, 430), (5150, 340))]
    return picture(WIDTH, 540, *(at(x, 540, mountain(rng, height, haze), mirror=x > WIDTH / 2)
                                 for x, height, haze in far + near if not 2650 < x < 3150),
                   land(WIDTH, 540, swell(rng, WIDTH, 490, {7: 12, 16: 6}), "#a57fa9"))


def larch(height: float, colour: str) -> str:
    tiers = 6 if height > 90 else 3
    side: list[Point] = []
    for tier in range(1, tiers + 1):
        y, reach = height * (0.9 * tier / tiers - 1), height * (0.04 + 0.2 * tier / tiers)
        side += [(reach, y), (reach * 0.5 if tier < tiers else height * 0.02, y - height * 0.015)]
    side.append((height * 0.02, 12))
    return shape(through([(0, -height), *side, *((-x, y) for x, y in reversed(side))]), colour)


def hills(rng: Random) -> str:
    shapes = []
    for level, colour, size in ((100, "#565694", 26), (150, "#3a4277", 42)):
        top = swell(rng, WIDTH, level, {4: 26, 9: 16, 21: 5})
        woods = swell(rng, WIDTH, 0.3, {7: 1, 12: 0.6})
        shapes.append(land(WIDTH, 200, top, colour))
        shapes += [wrapped(WIDTH, x, top(x) + 4, larch(size * rng.uniform(0.7, 1.3), colour), 20)
                   for x in range(0, WIDTH, 16) if woods(x) > 0]
    return picture(WIDTH, 200, *shapes)


def ripples(rng: Random) -> str:
    return picture(3000, 220, *(
        wrapped(3000, rng.uniform(0, 3000), y, rect(0, 0, rng.uniform(50, 120 + y), 2 + y // 70,
                                                    "#ffe6dc60", 2), 350)
        for y in range(8, 210, 10) for _ in range(4)))


def shore(rng: Random) -> str:
    shapes = []
    for level, colour, size in ((335, "#24325a", 170), (372, NIGHT, 250)):
        top = swell(rng, WIDTH, level, {5: 16, 11: 8})
        woods = swell(rng, WIDTH, -0.15, {5: 0.8, 8: 0.4})
        shapes.append(land(WIDTH, 420, top, colour))
        for x in range(0, WIDTH, 50):
            if woods(x) > 0:
                tree = larch(size * (0.45 + 0.6 * woods(x)) * rng.uniform(0.75, 1.1), colour)
                shapes.append(wrapped(WIDTH, x + rng.uniform(-14, 14), top(x), tree, 100))
    return picture(WIDTH, 420, *shapes)


def clouds(rng: Random) -> str:
    shapes = []
    for x in range(0, WIDTH, 500):
        length = rng.uniform(300, 560)
        bars = (rect(-length / 2, 0, length, 26, ROSE, 13)
                + rect(-length * rng.uniform(0.1, 0.4), -20, length * 0.45, 30, ROSE, 15)
                + rect(length * rng.uniform(-0.1, 0.1), 20, length * 0.6, 18, ROSE, 9))
        shapes.append(wrapped(WIDTH, x, rng.uniform(30, 400), bars, 450))
    return picture(WIDTH, 450, faded(0.24, *shapes))


def balloon(colour: str) -> str:
    gores = (shape(f"M0,-100C{w * 1.25:.0f},-100 {w * 1.3:.0f},6 {w * 0.22:.0f},84H{-w * 0.22:.0f}"
                   f"C{-w * 1.3:.0f},6 {-w * 1.25:.0f},-100 0,-100", fill)
             for w, fill in ((88, colour), (70, CREAM), (44, colour), (15, CREAM)))
    return ("".join(gores) + rect(-20, 82, 40, 8, NIGHT, 2)
            + line("M-17,90L-10,112M17,90L10,112", NIGHT, 2) + rect(-13, 110, 26, 20, "#6b4130", 4))


def balloons() -> str:
    return picture(WIDTH, 330, *(
        at(x, y, balloon(colour), scale=size) for x, y, size, colour in (
            (1340, 120, 1.1, "#e8604c"), (1560, 250, 0.5, "#f2a93b"), (2330, 240, 0.6, "#2f9c9a"),
            (3620, 170, 0.9, "#f2a93b"), (4180, 250, 0.45, "#e8604c"),
            (5800, 190, 0.7, "#2f9c9a"))))


def boats() -> str:
    boat = (shape("M-4,-14V-130Q-40,-70 -58,-14", CREAM)
            + shape("M2,-14V-146Q56,-80 66,-14", "#ffd9c9")
            + shape("M-68,-9H72L58,8H-48", NIGHT) + rect(-60, 13, 120, 4, "#ffe6dc90", 2)
            + rect(-36, 23, 80, 3, "#ffe6dc60", 2))
    return picture(WIDTH, 180, *(at(x, y, boat, scale=size) for x, y, size in (
        (900, 150, 0.9), (2500, 110, 0.6), (3300, 150, 1), (4900, 120, 0.7))))


def sun() -> str:
    return picture(640, 640, disc(320, 320, 316, "#ffe2a820"), disc(320, 320, 230, "#ffe2a840"),
                   disc(320, 320, 150, "#fff0c8"))


def glitter(rng: Random) -> str:
    """The sun's reflection."""
    halves = ((y, rng.uniform(0.6, 1) * (190 - y * 0.8)) for y in range(4, 180, 16))
    return picture(440, 180, *(rect(220 - half + rng.uniform(-20, 20), y, 2 * half, 7, "#ffe9c0", 4)
                               for y, half in halves))


def logo() -> str:
    return picture(200, 200, ring(100, 100, 95, GOLD, 5), at(100, 136, larch(112, GOLD)),
                   line("M44,152q14,-9 28,0t28,0t28,0t28,0M72,170q14,9 28,0t28,0", GOLD, 5))


def main() -> None:
    # Each picture gets its own generator, so editing one leaves the others as they are.
    seeded = {draw.__name__: draw(Random(SEED))
              for draw in (peaks, hills, ripples, glitter, shore, clouds)}
    plain = {draw.__name__: draw() for draw in (balloons, boats, sun, logo)}
    save("lobby", __doc__, seeded | plain)


if __name__ == "__main__":
    main()
