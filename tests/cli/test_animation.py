"""Animated files, sprite sheets, palette files and palette cycles."""

import numpy as np
import pytest
from PIL import Image

import movies
from harness import assert_same
from movies import Patch
from samples import (COLOR_PATHS, assert_as_reference, assert_names, enlarged, indices, noise,
                     palette, section, sprite, write_layer)

COLORS = np.c_[[(0, 128, 128), *palette(7)], [0] + [255] * 7]  # The clear one looks like teal.
SHOWN = COLORS[:, :3]


@pytest.mark.parametrize("encode", [movies.gif, movies.webp])
@pytest.mark.parametrize("delays_ms, rate, expected", [
    ([50, 200, 20], 100, {4: 0, 5: 1, 24: 1, 25: 2, 26: 2, 27: 0, 27 * 10**8 + 5: 1}),
    ([50, 200, 20], 59.94, {2: 0, 3: 1, 14: 1, 15: 2, 17: 0}),
    ([0, 10, 20], 100, {9: 0, 10: 1, 19: 1, 20: 2, 22: 0}),
])
def test_delays(sign, encode, delays_ms, rate, expected):
    patches = [Patch(np.full((2, 2), i + 1), delay_ms=delay) for i, delay in enumerate(delays_ms)]
    (sign.path / "art").write_bytes(encode((2, 2), COLORS, patches))
    write_layer(sign, "image = art")
    for frame, shown in expected.items():
        assert_same(sign.render((2, 2), frame, "--rate", rate), SHOWN[patches[shown].indices])


@pytest.mark.parametrize("color_mode", COLOR_PATHS)
@pytest.mark.parametrize("encode, how", [
    (movies.gif, {"dispose": "keep"}),
    (movies.gif, {"dispose": "clear"}),
    (movies.gif, {"dispose": "restore"}),
    (movies.webp, {"dispose": "keep"}),
    (movies.webp, {"dispose": "clear"}),
    (movies.webp, {"blend": False}),
])
def test_disposal(sign, encode, how, color_mode):
    patches = [Patch(indices(12, 8, 3), 2, 0), Patch(indices(8, 6, 8, seed=1), 0, 2, **how),
               Patch(indices(7, 5, 8, seed=2), 6, 4, **how), Patch(indices(3, 3, 8), 12, 0)]
    (sign.path / "art").write_bytes(encode((16, 10), COLORS, patches))
    write_layer(sign, "image = art", f"scale = 2; background = teal; color_mode = {color_mode}")
    frames = list(movies.play((16, 10), patches))
    for i, shown in enumerate([*frames, frames[0]]):
        assert_same(sign.render((32, 20), 6 * i), enlarged(SHOWN[shown], 2))


def test_gif_with_a_palette_for_each_frame(sign):
    frames = [palette(seed=seed)[indices(20, 16, seed=seed)] for seed in range(3)]
    first, *rest = map(Image.fromarray, frames)
    first.save(sign.path / "art.gif", save_all=True, append_images=rest, duration=100)
    write_layer(sign, "image = art.gif")
    for i, shown in enumerate(frames):
        assert_same(sign.render((20, 16), 6 * i), shown)


@pytest.mark.parametrize("keys", ["", "fps = 7.5", "fps = 120", "mask = mask.png",
                                  "speed = 1 px/frame; gap = 2", "width = 50%; right = 0"])
def test_sprite_sheet(sign, keys):
    sign.picture("art.png", sprite(35, 9))
    sign.picture("mask.png", indices(35, 9, 2, seed=1) * 255)
    write_layer(sign, f"image = art.png; frames = 5; {keys}", "scale = 1.5", "rotate = 270")
    assert_as_reference(sign, frames=[5, 6, 8, 29, 10**9 + 1], panel=True)


def test_sprites_are_cut_before_scaling(sign):
    sign.picture("art.png", noise(30, 9))
    write_layer(sign, "image = art.png; frames = 3; filter = smooth", "scale = 2.7")
    assert_as_reference(sign, frames=[0, 6, 12], tolerance=1)


def test_sheet_that_does_not_divide(sign):
    sign.picture("art.png", sprite(35, 9))
    write_layer(sign, "image = art.png; frames = 4")
    assert_names(sign, sign.rejection(), "frames", "35", "4")


@pytest.mark.parametrize("color_mode", COLOR_PATHS)
@pytest.mark.parametrize("name", ["night.gpl", "night.pal", "night.png", "night.gif"])
def test_palette_file(sign, name, color_mode):
    night, art = palette(16, seed=1), indices(20, 12, 16)
    rows = ["{:3} {:3} {:3}".format(*color) for color in night]
    (sign.path / "night.gpl").write_text(
        "GIMP Palette\nName: Night\nColumns: 4\n# dim\n" + "".join(f"{r}\tInk 1\n" for r in rows))
    (sign.path / "night.pal").write_text(
        "JASC-PAL\r\n0100\r\n16\r\n" + "".join(" ".join(r.split()) + "\r\n" for r in rows))
    sign.picture("night.png", [[0]], night)
    sign.picture("night.gif", [[0]], night, optimize=False)
    sign.picture("under.png", noise(20, 12))
    sign.picture("art.png", art, palette(16), transparency=3)
    sign.write(section("scene", f"palette = {name}; color_mode = {color_mode}")
               + section("layer under", "image = under.png")
               + section("layer art", "image = art.png"))
    assert_same(sign.render((20, 12)), np.where(art[..., None] == 3, noise(20, 12), night[art]))


def test_palette_file_with_too_few_colours(sign):
    (sign.path / "two.gpl").write_text("GIMP Palette\n0 0 0\n9 9 9\n")
    sign.picture("art.png", indices(20, 12, 16), palette(16))
    write_layer(sign, "image = art.png", "palette = two.gpl")
    assert "palette" in sign.rejection().replace(str(sign.path), "")


def test_cycle_moves_colours_to_higher_indices(sign):
    sign.picture("art.png", [range(6)], palette(6))
    write_layer(sign, "image = art.png; cycle = 1-4 60/s")
    assert_same(sign.render((6, 1), 1), [palette(6)[[0, 4, 1, 2, 3, 5]]])


@pytest.mark.parametrize("color_mode", COLOR_PATHS)
@pytest.mark.parametrize("keys", [
    "cycle = 32-47 8/s",
    "cycle = 32-47 -8/s",
    "cycle = 0-63 2.5/s; mask = mask.png",
    "cycle = 4-9 8/s; transparent = 6; width = 9",
    "cycle = 4-9 8/s; frames = 2",
    "cycle = 4-40 8/s; opacity = 50%",
])
def test_cycle_changes_its_own_layer_only(sign, keys, color_mode):
    sign.picture("art.png", indices(20, 12, 64), palette(64), transparency=35)
    sign.picture("mask.png", indices(20, 12, 2, seed=1) * 255)
    sign.write(section("scene", f"scale = 1.5; color_mode = {color_mode}")
               + section("layer still", "image = art.png; repeat = both")
               + section("layer art", f"image = art.png; {keys}"))
    assert_as_reference(sign, frames=[0, 7, 8, 10**9])


@pytest.mark.parametrize("color_mode", COLOR_PATHS)
def test_two_cycles_over_equal_and_unused_colours(sign, color_mode):
    colors = palette(8)[[0, 0, 1, 2, 0, 3, 4, 5]]
    sign.picture("art.png", [[0, 1, 2, 4, 5, 6]], colors)
    write_layer(sign, "image = art.png; cycle = 1-3 60/s; cycle = 5-7 -30/s",
                f"color_mode = {color_mode}")
    assert_same(sign.render((6, 1), 2), [colors[[0, 2, 3, 4, 6, 7]]])


def test_cycle_needs_an_indexed_picture(sign):
    sign.picture("art.png", noise(30, 20))
    write_layer(sign, "image = art.png; cycle = 0-3 8/s")
    assert_names(sign, sign.rejection(), "cycle", "indexed")
