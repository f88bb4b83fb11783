"""Tile maps, against the second article's routines."""

import math
from fractions import Fraction

import numpy as np
import pytest

from harness import assert_same
from reference import c64, pixels
from reference.values import round_half_up
from samples import (COLOR_PATHS, ROTATIONS, assert_names, enlarged, noise, palette, section,
                     sprite)

CHARSET = noise(8, 6, 1).tobytes()
HIRES, MULTICOLOR = palette(2), palette(4)
WINDOW = (70, 40)
MAP = ["AB# AB #A",
       "CD#ABD  C",
       " # CD#AB ",
       "B  ## CDA",
       "D#AB   #C"]
STILL_GLYPHS = {" ": np.zeros((8, 8, 3), int), "#": c64.glyph(CHARSET[32:40], HIRES)}


def color_list(colors):
    return "colors = " + ", ".join(f"#{color.tobytes().hex()}" for color in colors)


def write_map(sign, rows, layer, tiles, scene="", display=""):
    (sign.path / "chars.bin").write_bytes(CHARSET)
    (sign.path / "level.txt").write_text("\n".join(rows) + "\n", encoding="utf-8")
    sign.write(section("display", display) + section("scene", scene)
               + section("layer level", f"map = level.txt; top = 0; {layer}")
               + "".join(section(f"tile t{i}", keys) for i, keys in enumerate(tiles)))


def write_level(sign, layer, tile, colors=HIRES, source=None, **sections):
    source = source or f"charset = chars.bin; {color_list(colors)}"
    wall = f'char = "#"; charset = chars.bin; codes = 4; {color_list(HIRES)}'
    write_map(sign, MAP, f"repeat = both; {layer}", [f"char = AB/CD; {source}; {tile}", wall],
              **sections)


def c64_screen(routines, scroll=(0, 0), colors=HIRES):
    tile = c64.Tile(CHARSET)
    for routine in routines:
        getattr(tile, routine)()
    return c64.screen(MAP, {**STILL_GLYPHS, **tile.glyphs(colors)}, WINDOW, scroll)


@pytest.mark.parametrize("color_mode", COLOR_PATHS)
@pytest.mark.parametrize("colors, keys, each_frame", [
    (HIRES, "speed = 1 px/frame", ["left"]),
    (HIRES, "speed = -1 px/frame", ["right"]),
    (HIRES, "speed_y = 1 px/frame", ["up"]),
    (HIRES, "speed_y = -1 px/frame", ["down"]),
    (MULTICOLOR, "speed = 2 px/frame", ["left", "left"]),
    (MULTICOLOR, "speed = -2 px/frame; speed_y = 1 px/frame", ["right", "right", "up"]),
])
def test_four_routines(sign, colors, keys, each_frame, color_mode):
    write_level(sign, "", keys, colors, scene=f"color_mode = {color_mode}")
    for n in 0, 1, 9, 21:
        assert_same(sign.render(WINDOW, n), c64_screen(each_frame * n, colors=colors))


@pytest.mark.parametrize("color_mode", COLOR_PATHS)
@pytest.mark.parametrize("colors, x, y, inverse", [
    (HIRES, 1, 0, ["right"]),
    (HIRES, -1, 0, ["left"]),
    (HIRES, 0, 1, ["down"]),
    (HIRES, 1, -1, ["right", "up"]),
    (MULTICOLOR, 2, 0, ["right", "right"]),
])
def test_fixed_tile(sign, colors, x, y, inverse, color_mode):
    write_level(sign, f"speed = {x} px/frame; speed_y = {y} px/frame", "follow = 0%", colors,
                scene=f"color_mode = {color_mode}")
    for n in 1, 10, 83:
        assert_same(sign.render(WINDOW, n), c64_screen(inverse * n, (x * n, y * n), colors))


@pytest.mark.parametrize("color_mode", COLOR_PATHS)
@pytest.mark.parametrize("x, y, inverse, parity", [(1, 0, "right", 1), (-1, 0, "left", 0),
                                                   (0, 1, "down", 1), (0, -1, "up", 0)])
def test_slow_tile(sign, x, y, inverse, parity, color_mode):
    """The inverse routine runs every second frame; floor decides whether on odd or even ones."""
    write_level(sign, f"speed = {x} px/frame; speed_y = {y} px/frame", "follow = 50%",
                scene=f"color_mode = {color_mode}")
    for n in 1, 2, 3, 83:
        calls = [inverse for frame in range(1, n + 1) if frame % 2 == parity]
        assert_same(sign.render(WINDOW, n), c64_screen(calls, (x * n, y * n)))


def test_follow_and_own_speed_are_floored_together(sign):
    write_level(sign, "speed = 0.7 px/frame", "follow = 30%; speed = 0.45 px/frame")
    for n in 2, 5, 90, 10**9 + 7:
        offset = n * 70 // 100
        assert_same(sign.render(WINDOW, n),
                    c64_screen(["left"] * ((n * 66 // 100 - offset) % 16), (offset, 0)))


@pytest.mark.parametrize("color_mode", COLOR_PATHS)
@pytest.mark.parametrize("rotate", ROTATIONS)
def test_tile_from_a_picture_enlarged_and_turned(sign, rotate, color_mode):
    sign.picture("tile.png", c64.screen(["AB", "CD"], c64.Tile(CHARSET).glyphs(MULTICOLOR),
                                        (16, 16)))
    write_level(sign, "speed = 2 px/frame; speed_y = 1 px/frame", "follow = 0%",
                source="image = tile.png", scene=f"scale = 3; color_mode = {color_mode}",
                display=f"rotate = {rotate}")
    upright = c64_screen(["right", "right", "down"] * 11, (22, 11), MULTICOLOR)
    panel = np.rot90(enlarged(upright, 3), -rotate // 90)
    assert_same(sign.render(panel.shape[1::-1], 11, "--panel"), panel)


@pytest.mark.parametrize("load_address", [b"", b"\x00\x38"], ids=["raw", "prg"])
def test_codes(sign, load_address):
    write_map(sign, ["xé", "éx"], "", [f"char = xé; charset = chars.bin; codes = 5, 2; "
                                       f"{color_list(HIRES)}"])
    (sign.path / "chars.bin").write_bytes(load_address + CHARSET)
    glyphs = {"x": c64.glyph(CHARSET[40:], HIRES), "é": c64.glyph(CHARSET[16:24], HIRES)}
    assert_same(sign.render((16, 16)), c64.screen(["xé", "éx"], glyphs, (16, 16)))


def cells_on_screen(rows, cell, scale):
    """The map's character under each of its screen pixels."""
    chars = np.array([list(row) for row in rows])
    for axis, size in zip((1, 0), cell):
        edges = [round_half_up(i * size * scale) for i in range(chars.shape[axis] + 1)]
        chars = chars.repeat(np.diff(edges), axis)
    return chars


@pytest.mark.parametrize("rotate", [0, 90])
@pytest.mark.parametrize("scale", ["1", "1.3", "2.0625", "0.7"])
def test_cell_edges(sign, scale, rotate):
    rows, colors = ["abab a ", "b  abba", "aabb ab"], {"a": (255, 0, 0), "b": (0, 0, 255)}
    for char, color in colors.items():
        sign.picture(f"{char}.png", np.full((5, 6, 3), color))
    write_map(sign, rows, "cell = 6x5; speed = -1 px/frame; repeat = both",
              [f"char = {char}; image = {char}.png" for char in colors], f"scale = {scale}",
              f"rotate = {rotate}")
    chars = cells_on_screen(rows, (6, 5), Fraction(scale))
    chars = chars.take(np.arange(100) + math.floor(-9 * Fraction(scale)), 1, mode="wrap")
    chars = chars.take(range(100), 0, mode="wrap")
    assert_same(sign.render((100, 100), 9),
                sum((chars == char)[..., None] * color for char, color in colors.items()))


@pytest.mark.parametrize("rotate", [0, 270])
@pytest.mark.parametrize("art", [sprite(24, 16), noise(24, 16, 4)], ids=["hard", "soft"])
@pytest.mark.parametrize("scale", ["1", "1.3", "2.55"])
@pytest.mark.parametrize("follow", [0, 50])
def test_large_pattern_keeps_one_period_at_any_scale(sign, follow, scale, art, rotate):
    rows, s, n = ["~~ ~~" * 5, "~ ~~~" * 5, "~~~ ~" * 5] * 5, Fraction(scale), 37
    sign.picture("water.png", art)
    write_map(sign, rows, "speed = 1 px/frame; filter = nearest",
              [f"char = ~; image = water.png; follow = {follow}%"],
              f"scale = {scale}; background = white", f"rotate = {rotate}")

    def window(whole, offset):
        columns = np.arange(120) + math.floor(offset)
        return whole.take(columns, 1, mode="wrap").take(range(120), 0, mode="wrap")

    pattern = pixels.nearest(pixels.premultiply(art), [round_half_up(24 * s),
                                                       round_half_up(16 * s)])
    water = window(cells_on_screen(rows, (8, 8), s), n * s) == "~"
    assert_same(sign.render((120, 120), n),
                pixels.blend(255, window(pattern, n * s * follow / 100) * water[..., None]))


@pytest.mark.parametrize("char, rows, scale", [
    ("~", ["~~~~~~"] * 2, 1),
    ("~", ["~~~~~"] * 2, 1),
    ("~", ["~~~~~~"] * 2, 1.3),
    ("AB/CD", ["ABABAB", "CDCDCD"], 1.3),
], ids=["whole tiles", "half a tile over", "fractional", "fractional cells"])
def test_fixed_tile_holds_still_where_the_map_wraps(sign, char, rows, scale):
    sign.picture("water.png", sprite(16, 16))
    write_map(sign, rows, "speed = 1 px/frame", [f"char = {char}; image = water.png; follow = 0%"],
              f"scale = {scale}")
    assert_same(sign.render((100, 16), 5), sign.render((100, 16), 0))


def test_long_map_costs_no_memory_by_its_area(sign):
    rows = ["".join(row) for row in np.random.default_rng(0).choice(list("ABCD# "), (25, 4000))]
    write_level(sign, "speed = 1 px/frame", "follow = 0%", scene="height = 200")
    (sign.path / "level.txt").write_text("\n".join(rows))
    assert sign.summary("--size", "3840x2160")[1] < 20  # Its area is 746 megapixels.

    n, tile = 31_900, c64.Tile(CHARSET)
    for _ in range(n % 16):
        tile.right()
    assert_same(sign.render((320, 200), n),
                c64.screen(rows, {**STILL_GLYPHS, **tile.glyphs(HIRES)}, (320, 200), (n, 0)))


@pytest.mark.parametrize("text", ["##\r\n#\r\n", "\ufeff##\n#"], ids=["crlf", "bom"])
def test_short_lines_are_padded(sign, text):
    write_level(sign, "", "")
    (sign.path / "level.txt").write_text(text, encoding="utf-8")
    assert_same(sign.render((40, 40)), c64.screen(["##", "# "], STILL_GLYPHS, (40, 40)))


def test_character_with_no_tile(sign):
    write_level(sign, "", "")
    (sign.path / "level.txt").write_text("AB\nCD\n#?\n")
    assert_names(sign, sign.rejection(), "map", "level.txt", "3", "?")


def test_code_beyond_the_charset(sign):
    write_level(sign, "", "codes = 0, 1, 2, 77")
    assert "77" in sign.rejection().replace(str(sign.path), "")
