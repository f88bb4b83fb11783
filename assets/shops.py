"""Street level: shop fronts, neon lettering and passers-by."""

from random import Random

from canvas import Canvas
from palette import BLUE, BRICK, CYAN, INK, LAMP, LEAF, PINK, RED, SLATE, STONE, TEAL, Ramp

PAVEMENT_Y = 150
SHOP_HEIGHT = 24
NEONS = (PINK[0], CYAN[0], LAMP[2], RED[2], CYAN[0], PINK[1])

LETTERS = {
    "A": ".#. #.# ### #.# #.#", "B": "##. #.# ##. #.# ##.", "C": ".## #.. #.. #.. .##",
    "D": "##. #.# #.# #.# ##.", "E": "### #.. ##. #.. ###", "F": "### #.. ##. #.. #..",
    "H": "#.# #.# ### #.# #.#", "I": "### .#. .#. .#. ###", "J": "..# ..# ..# #.# .#.",
    "K": "#.# #.# ##. #.# #.#", "L": "#.. #.. #.. #.. ###", "O": "### #.# #.# #.# ###",
    "M": "#...# ##.## #.#.# #...# #...#", "N": "#..# ##.# #.## #..# #..#",
    "P": "##. #.# ##. #.. #..", "R": "##. #.# ##. #.# #.#", "S": ".## #.. .#. ..# ##.",
    "T": "### .#. .#. .#. .#.", "U": "#.# #.# #.# #.# ###", "V": "#.# #.# #.# #.# .#.",
    "X": "#.# #.# .#. #.# #.#", "Y": "#.# #.# .#. .#. .#.", "Z": "### ..# .#. #.. ###",
}

PEOPLE = (
    ".hh. .ff. cccc cccc cccc .cc. .ll. .ll. .ll.",
    ".hh. .fh. .cch cccc .cc. cccc cccc .l.l .l.l",
    ".hh.. .ff.. .ccc. cccc. fccc. .cc.. .lll. l..l. l...l",
    ".hh..... .ff..... ccc..... cccc..hh cccf..ff .cc..ccc .ll...cc .ll...ll .ll...ll",
)

DINERS = """
.....kk.....
....wwww....
............
.kk......kk.
.kk......kk.
ccc......kkk
cccc.ww.kkkk
cc.kkkkkk.kk
ccc..kk..kkk
"""
EATERIES = {"BAR", "CAFE", "CLUB", "DINER", "PIZZA", "RAMEN", "TEA"}


def lettering(canvas: Canvas, centre: int, bottom: int, text: str, colour: int) -> None:
    advances = [LETTERS[letter].index(" ") + 1 for letter in text]
    x = centre - (sum(advances) - 1) // 2
    for letter, advance in zip(text, advances):
        canvas.sprite(x, bottom, LETTERS[letter], {"#": colour})
        x += advance


def blade_sign(canvas: Canvas, centre: int, top: int, text: str, neon: Ramp) -> None:
    """A sign that juts from the wall and reads downwards."""
    height = 6 * len(text) + 5
    canvas.wash(centre - 6, top - 1, 13, height + 2, neon[0], 0.15)
    canvas.rect(centre - 4, top, 9, height, neon[0])
    canvas.rect(centre - 3, top + 1, 7, height - 2, INK)
    for row, letter in enumerate(text):
        lettering(canvas, centre, top + 8 + 6 * row, letter, neon[1])


def person(canvas: Canvas, rng: Random, x: int, feet: int) -> None:
    canvas.sprite(x, feet, rng.choice(PEOPLE), {
        "h": rng.choice((INK, BRICK[1])), "f": rng.choice((STONE[3], BRICK[3], LAMP[0])),
        "c": rng.choice((RED[0], RED[1], BLUE[0], BLUE[1], TEAL[2])), "l": INK})


def display_window(canvas: Canvas, rng: Random, x: int, width: int) -> None:
    top = PAVEMENT_Y - 15
    canvas.rect(x, top, width, 12, LAMP[2])
    canvas.rect(x, top, width, 5, LAMP[3])
    for shelf in (top + 7, top + 11):
        canvas.rect(x, shelf, width, 1, LAMP[0])
        for column in range(x + 1, x + width - 2, 3):
            height = rng.randint(0, 2)
            canvas.rect(column, shelf - height, 2, height,
                        rng.choice((RED[1], TEAL[3], LAMP[1], LEAF[3], LAMP[4])))


def dining_window(canvas: Canvas, rng: Random, x: int, width: int) -> None:
    top = PAVEMENT_Y - 15
    canvas.rect(x, top, width, 12, LAMP[1])
    canvas.rect(x, top, width, 7, LAMP[2])
    tables = max(width // 15, 1)
    for table in range(tables):
        left = x + (2 * table + 1) * width // (2 * tables) - 6
        canvas.sprite(left, top + 12, DINERS,
                      {"k": BRICK[1], "w": LAMP[4], "c": rng.choice((RED[0], TEAL[2], BLUE[0]))})


def awning(canvas: Canvas, x: int, width: int, colour: int) -> None:
    top = PAVEMENT_Y - 16
    for column in range(width):
        stripe = SLATE[7] if column // 4 % 2 else colour
        start = max(0, 2 - min(column, width - 1 - column))
        scallop = column % 4 in (1, 2)
        canvas.rect(x + column, top + start, 1, 4 + scallop - start, stripe)
    canvas.wash(x + 1, top, width - 2, 2, INK, 0.3)


def shop(canvas: Canvas, rng: Random, x: int, width: int, name: str) -> None:
    neon = NEONS[x // 32 % len(NEONS)]  # By position, so that neighbours differ.
    top = PAVEMENT_Y - SHOP_HEIGHT
    canvas.rect(x + 1, top, width - 2, SHOP_HEIGHT, SLATE[1])
    canvas.wash(x + 3, top + 1, width - 6, 7, neon, 0.12)
    lettering(canvas, x + width // 2, top + 7, name, neon)
    door_on_left = rng.random() < 0.5
    door = x + 3 if door_on_left else x + width - 9
    glazing = dining_window if name in EATERIES else display_window
    glazing(canvas, rng, x + (11 if door_on_left else 3), width - 14)
    canvas.rect(door, PAVEMENT_Y - 14, 6, 14, BRICK[2])
    canvas.rect(door + 1, PAVEMENT_Y - 13, 4, 8, LAMP[3])
    if name not in EATERIES:
        awning(canvas, x, width, rng.choice((RED[1], TEAL[3], BLUE[1])))
    canvas.glow(x + width // 2, PAVEMENT_Y + 2, width // 2, 2, LAMP[2], 0.4)
    for y in (161, 163, 166):  # The neon, mirrored in the damp road.
        reach = rng.randint(4, 10)
        canvas.wash(x + width // 2 - reach + rng.randint(-3, 3), y, 2 * reach, 1, neon, 0.26)
