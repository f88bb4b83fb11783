"""The slowest layer: the afterglow, stars, clouds and a far skyline."""

from math import pi, sin
from random import Random

from canvas import HEIGHT, Canvas, Point, oval
from palette import HAZE, LAMP, SKY, SLATE

WIDTH = 907
GLOW_Y = 108  # Where the sky is brightest.
SHORE_Y = 133

# Left edge, underside, length and height of each cloud bank.
BANKS = [(10, 36, 150, 24), (128, 66, 104, 14), (215, 27, 96, 15), (290, 54, 170, 27),
         (470, 24, 80, 11), (500, 68, 110, 13), (590, 42, 160, 26), (735, 70, 90, 11),
         (780, 24, 104, 14), (850, 60, 110, 15)]


def sky_level(y: int) -> int:
    # Bands interleave in whole rows: those look the same at every scroll offset.
    level: float = (len(SKY) - 1) * (max(y, 0) / GLOW_Y) ** 1.15 + (0.16 if y % 2 else -0.16)
    return min(max(round(level), 0), len(SKY) - 1)


def sky_colour(level: int) -> int:
    return SKY[min(max(level, 0), len(SKY) - 1)]


def puffs(rng: Random, left: int, base: int, length: int, height: int) -> set[Point]:
    """A heap of ellipses, tall in the middle and drawn out to wisps at the ends."""
    shape = set(oval(left + length / 2, base - 1, length / 2, 1))
    for step in range(5, length - 5, 3 + height // 6):
        swell = height * sin(pi * step / length) ** 2 * rng.uniform(0.45, 1)
        radius = 1 + swell * 0.33
        shape.update(oval(left + step, base - swell + radius - 1, radius * 1.3 + 2, radius))
        shape.update(oval(left + step, base - swell * 0.25 + rng.uniform(-1, 1),
                          rng.uniform(7, 13), 0.5 + swell * 0.3))
    return shape


def cloud(canvas: Canvas, shape: set[Point], body: int, underside: int) -> None:
    """The sun has set, so the light climbs from the underside and fades upwards."""
    depths = {(x, y): next(d for d in range(HEIGHT) if (x, y + d + 1) not in shape)
              for x, y in shape}
    for x, y in shape:
        # Averaged along the row, or each notch in the underside would smear upwards.
        depth = sum(depths.get((x + dx, y), 0) for dx in range(-3, 4)) / 7
        canvas.dot(x, y, sky_colour(round(body + (underside - body) * 0.72 ** depth)))


def cloud_bank(canvas: Canvas, rng: Random, left: int, base: int, length: int,
               height: int) -> None:
    # High clouds are paler than the night behind them; low ones are dark against the glow.
    body, underside = 4 + base // 25, 11 + base // 17
    cloud(canvas, puffs(rng, left, base - 3, length, height), body, underside - 1)
    if height > 20:
        for start, rise in ((0.32, 15), (0.16, 10), (0.46, 8)):
            fold = puffs(rng, left + int(length * start), base - rise, length * 2 // 5, height // 2)
            cloud(canvas, fold, body, underside - 2 - rise // 5)
    for start, drop in ((-0.05, 0), (0.5, 1), (0.25, 6)):
        shelf = puffs(rng, left + int(length * start), base + drop + rng.randint(-1, 1),
                      int(length * rng.uniform(0.42, 0.6)), height // 3)
        cloud(canvas, shelf, body + (base < 50), underside)


def streak(canvas: Canvas, rng: Random) -> None:
    x, y, reach = rng.randrange(WIDTH), rng.randint(68, 102), rng.randint(12, 40)
    level = sky_level(y)
    canvas.ellipse(x, y, reach, 1, sky_colour(level - 2))
    canvas.ellipse(x + reach // 4, y - 1, reach // 2, 1, sky_colour(level - 2))
    canvas.rect(x - reach, y + 1, reach * 3 // 2, 1, sky_colour(level + 3))


def skyline(canvas: Canvas, rng: Random, colour: int, tallest: int, lights: int) -> None:
    x = 0
    while x < WIDTH:
        width = rng.randint(5, 13)
        district = 0.7 + 0.3 * sin(2 * pi * 5 * x / WIDTH + tallest)
        height = 4 + int(tallest * district * rng.uniform(0.25, 1))
        top = SHORE_Y - height
        canvas.rect(x, top, width, height, colour)
        if rng.random() < 0.5:
            canvas.rect(x + 2, top - 2, width - 4, 2, colour)
        if height > tallest * 0.75:
            canvas.rect(x + width // 2, top - 7, 1, 7, colour)
        for _ in range(width * height // 45):
            canvas.rect(x + rng.randrange(1, width - 2), top + rng.randrange(2, height, 3),
                        rng.randint(1, 2), 1, lights)
        x += width + rng.randint(-1, 1)


def river(canvas: Canvas, rng: Random) -> None:
    """Glimpsed wherever the street opens out."""
    for y in range(SHORE_Y, HEIGHT):
        level = max(13 - (y - SHORE_Y) // 2, 5)
        canvas.rect(0, y, WIDTH, 1, SKY[level])
        for _ in range(36):
            canvas.rect(rng.randrange(WIDTH), y, rng.randint(3, 10), 1,
                        sky_colour(level + rng.choice((-2, 2))))
    canvas.rect(0, SHORE_Y, WIDTH, 1, HAZE[2])


def draw_sky(rng: Random) -> Canvas:
    canvas = Canvas(WIDTH)
    for y in range(HEIGHT):
        canvas.rect(0, y, WIDTH, 1, SKY[sky_level(y)])
    for _ in range(110):
        canvas.dot(rng.randrange(WIDTH), int(rng.triangular(0, 42, 0)),
                   rng.choice((SLATE[5], SLATE[5], SLATE[6], SLATE[7])))
    for _ in range(30):
        streak(canvas, rng)
    for bank in BANKS:
        cloud_bank(canvas, rng, *bank)
    skyline(canvas, rng, SKY[11], 38, SKY[13])
    skyline(canvas, rng, HAZE[4], 28, LAMP[2])
    skyline(canvas, rng, HAZE[3], 12, LAMP[3])
    river(canvas, rng)
    return canvas
