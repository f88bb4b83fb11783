"""The fastest layer: two lanes of vehicles, all heading left."""

from random import Random

from canvas import Canvas
from palette import BLUE, BRICK, INK, LAMP, RED, SLATE, STONE, TEAL, Ramp

WIDTH = 1372
FAR_LANE_Y = 166
NEAR_LANE_Y = 178

# Paint is 1 (shade), 2 (body) and 3 (highlight); H and T are head and tail lights.
LEGEND = {"k": INK, "g": SLATE[1], "G": BLUE[0], "r": BLUE[2], "s": SLATE[5], "c": SLATE[6],
          "w": SLATE[7], "y": LAMP[2], "Y": LAMP[3], "H": LAMP[4], "T": RED[2], "f": STONE[3],
          "p": BRICK[1], "o": LAMP[1], "R": RED[1]}
WHEEL = ".kkk. kkskk kscsk kkskk .kkk."

# An @ marks the hub of a wheel.
SALOON = """
............333333333333..........
..........33rGGGG2rGGGG233........
.........3rrGffGG2GGGGG2GG3.......
........3rGGGffgg2ggggg2ggg3......
..333333322222222222222222223333..
.H222222222222c221222c2222222222T.
.H222kkk22222222212222222kkk2222T.
cc11kkkkk111111111111111kkkkk111cc
.111kk@kk111111111111111kk@kk1111.
..................................
..................................
"""
TAXI = """
................YYYY..............
................oooo..............
""" + SALOON.replace("22222222212222222", "22kkwwkkwwkkwwk22")
HATCHBACK = """
.........3333333333....
.......33rGGG2rGGG23...
......3rrGffG2GGGGG23..
.....3rGGGffg2ggggg22..
..33332222222222222223.
.H222222222c212222222T.
.H22kkk222222122kkk22T.
cc1kkkkk1111111kkkkk1cc
.11kk@kk1111111kk@kk11.
.......................
.......................
"""
ROADSTER = """
............c..pp....ppp..........
...........cr..fp....fppp.........
..........crr.www...RRR...........
....33333333333333333333333333.3..
.H33222222222222222c122222222222T.
.H222kkk22wwwwwwwwwwwww22kkk2222T.
c111kkkkk111111111111111kkkkk111c.
.111kk@kk111111111111111kk@kk11...
..................................
..................................
"""
VAN = """
.........33333333333333333333333333.
.......33222222222222222222222222223
......3rrGGGG21222222222222222222222
.....3rrGffGG212222wwwwwwwwwwwww2222
.....rrGGffGG212222wRRwwooooooow2222
....3rGGggggg212222wRRwwwwwwwwww2222
..33322222222212222wwwwwoooowwww2222
.3222222222c22122222222222222222222T
.H222222222222122222222222222222222T
.H333333333333333333333333333333333T
.2222kkk222222122222222222kkk2222222
cc11kkkkk1111111111111111kkkkk1111cc
.111kk@kk1111111111111111kk@kk11111.
....................................
....................................
"""
SCOOTER = """
.......www.........
.......fww.........
.......ff....ooooo.
.......RRR...oYYYo.
....kfRRRR...ooooo.
..H33..RRR...ooooo.
...32.GGGGkkkkkkk..
...32.GG.3333333T..
.3332.GG32222222...
..kk11kk111111kk...
...@..........@....
...................
...................
"""
BUS = """
...33333333333333333333333333333333333333333333333333333333333..
..3222222222222222222222222222222222222222222222222222222222223.
.2koooook222222222222222222222222222222222222222222222222222222.
.rYYYY2kkkkkk2YYYYYYYY2YYYYYYYY2kkkkkk2YYYYYYYY2YYYYYYYY2YYYY22.
.rYYYY2kYkkYk2YYYYYYYY2YYYYYYYY2kYkkYk2YYYYYYYY2YYYYYYYY2YYYY22.
.rYppY2kYkkYk2YppYYYYY2YYYYYkkY2kYkkYk2YYYYYYYY2YppYYkkY2YYYY22.
.ryfpy2kykkyk2yfpyyyyy2yyyyyfky2kykkyk2yyyppyyy2yfpyyfky2yyyy22.
.rGGGy2kykkyk2yGGGyyyy2yyyyyRRR2kykkyk2yyyfpyyy2yRRRyGGG2yyyy22.
.222222kykkyk2222222222222222222kykkyk2222222222222222222222222.
.wwwwwwkykkykwwwwwwwwwwwwwwwwwwwkykkykwwwwwwwwwwwwwwwwwwwwwwwww.
.222222kokkok2222222222222222222kokkok222222222222222222222222T.
.H22222kokkok2222222222222222222kokkok222222222222222222111122T.
.H22222kokkok222kkk2222222222222kokkok22222222222kkk22222222222.
cc11111kkkkkk11kkkkk111111111111kkkkkk1111111111kkkkk111111111cc
.11111111111111kk@kk1111111111111111111111111111kk@kk1111111111.
................................................................
................................................................
"""
TRAM = """
................ssssssss..............................ssssssss................
......cccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccc......
....wwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwww....
...2koook22222222222222222222222222222kk22222222222222222222222222222222222...
...rYYYY2kkkkkk2YYYYYY2YYYYYY2YYYYYY22gg22YYYYYY2YYYYYY2YYYYYY2kkkkkk2YYYYr...
..rYYYYY2kYkkYk2YYYYYY2YYYYYY2YYYYYY22kk22YYYYYY2YYYYYY2YYYYYY2kYkkYk2YYYYYr..
..rYYkkY2kYkkYk2YYppYY2YYYYYY2YkkYYY22gg22YYYppY2YkkYYY2YYYYYY2kYkkYk2YYYYYr..
.ryyyfky2kykkyk2yyfpyy2yyyyyy2yfkyyy22kk22yyyfpy2yfkyyy2yyyppy2kykkyk2yyyyyyr.
.ryyGGGy2kykkyk2yyRRRy2yyyyyy2yGGGyy22gg22yyyGGG2yRRRyy2yyyfpy2kykkyk2yyyyyyr.
.33333333kykkyk33333333333333333333333kk33333333333333333333333kykkyk33333333.
.22222222kykkyk22222222222222222222222gg22222222222222222222222kykkyk22222222.
.H2222222kokkok22222222222222222222222kk22222222222222222222222kokkok2222222T.
.HwwwwwwwkokkokwwwwwwwwwwwwwwwwwwwwwwwggwwwwwwwwwwwwwwwwwwwwwwwkokkokwwwwwwwT.
.22222222kkkkkk22222222222222222222222kk22222222222222222222222kkkkkk22222222.
.1111111111111111111111111111111111111gg1111111111111111111111111111111111111.
..1111111111111111kkskkkkkskk111111111..111111111kkskkkkkskk1111111111111111..
...................kkk...kkk......................kkk...kkk...................
"""

YELLOW, WHITE, GREEN = LAMP[:3], SLATE[5:8], TEAL[1:4]

FAR_LANE = ((BUS, RED), (HATCHBACK, WHITE), (TAXI, YELLOW), (VAN, BLUE), (TRAM, GREEN),
            (SALOON, RED), (SCOOTER, WHITE), (BUS, BLUE), (TAXI, YELLOW), (VAN, WHITE))
NEAR_LANE = ((TAXI, YELLOW), (SCOOTER, GREEN), (SALOON, BLUE), (ROADSTER, RED),
             (HATCHBACK, GREEN), (TAXI, YELLOW), (SALOON, WHITE), (HATCHBACK, RED),
             (ROADSTER, BLUE), (SCOOTER, RED), (HATCHBACK, YELLOW))


def vehicle(canvas: Canvas, x: int, ground: int, art: str, paint: Ramp) -> None:
    rows = art.split()
    length = len(rows[0])
    # A mask cannot blend, so the beam and the shadow are painted in ready-mixed road colours.
    for reach, depth, colour in ((15, 2, STONE[0]), (10, 1, STONE[1]), (5, 1, STONE[2])):
        canvas.ellipse(x - reach, ground - 2, reach, depth, colour)
    canvas.ellipse(x + length + 2, ground - 1, 5, 0.5, BRICK[1])
    canvas.ellipse(x + length / 2, ground - 1, length / 2, 1, SLATE[1])
    canvas.sprite(x, ground, art, LEGEND | dict(zip("123", paint)) | {"@": INK})
    for y, row in enumerate(rows, ground - len(rows)):
        for column, symbol in enumerate(row, x):
            if symbol == "@":
                canvas.sprite(column - 2, y + 3, WHEEL, LEGEND)


def draw_traffic(rng: Random) -> Canvas:
    canvas = Canvas(WIDTH)
    for ground, start, lane in ((FAR_LANE_Y, 170, FAR_LANE), (NEAR_LANE_Y, 70, NEAR_LANE)):
        for place, (art, paint) in enumerate(lane):
            x = start + place * WIDTH // len(lane) + rng.randint(-22, 22)
            vehicle(canvas, x, ground, art, paint)
    return canvas
