"""What shows through a layer: masks, `transparent`, alpha, opacity, fills and the background."""

import numpy as np
import pytest

from harness import assert_same
from samples import (COLOR_PATHS, assert_as_reference, assert_names, indices, noise, palette,
                     section, sprite, write_layer)

HOLES = indices(30, 20, 2, seed=5)
GREYS = indices(30, 20, seed=6)
BLACK, WHITE = (0, 0, 0), (255, 255, 255)

MASKS = {
    "grey": lambda sign: sign.picture("mask.png", HOLES * 255),
    "rgb": lambda sign: sign.picture("mask.png", np.array([BLACK, WHITE])[HOLES]),
    "indexed, white first": lambda sign: sign.picture("mask.png", HOLES, [WHITE, BLACK]),
    "by index": lambda sign: sign.picture("mask.png", HOLES * 255, palette()),
    "by index, against its colours":
        lambda sign: sign.picture("mask.png", HOLES * 255, [WHITE] * 255 + [BLACK]),
    "index 0 alone": lambda sign: sign.picture("mask.png", HOLES * 0, [WHITE, BLACK]),
    "soft": lambda sign: sign.picture("mask.png", GREYS),
    "soft, indexed": lambda sign: sign.picture("mask.png", GREYS, [[255 - i] * 3
                                                                   for i in range(256)]),
}


@pytest.fixture(params=COLOR_PATHS)
def show(request, sign):
    """Compares one layer with the reference, over a backdrop and on each colour path."""
    def show(keys, tolerance=0):
        sign.picture("backdrop.png", sprite(23, 17, seed=9))
        sign.write(section("scene", f"color_mode = {request.param}; background = #369")
                   + section("layer backdrop", "image = backdrop.png; repeat = both")
                   + section("layer art", keys))
        assert_as_reference(sign, frames=[7], tolerance=tolerance)
    return show


@pytest.mark.parametrize("mask", MASKS)
def test_mask_replaces_the_pictures_alpha(sign, show, mask):
    sign.picture("art.png", sprite(30, 20))
    MASKS[mask](sign)
    show("image = art.png; mask = mask.png; speed = 3 px/frame")


def test_black_and_index_0_are_opaque(sign):
    sign.picture("art.png", [[0, 0, 1, 1]], [BLACK, (9, 9, 9)])
    sign.picture("mask.png", [[0, 255, 0, 255]])
    write_layer(sign, "image = art.png; mask = mask.png", "background = white")
    assert_same(sign.render((4, 1)), [[BLACK, WHITE, (9, 9, 9), WHITE]])


def test_mask_of_another_size(sign):
    sign.picture("art.png", noise(30, 20))
    sign.picture("mask.png", np.zeros((21, 33)))
    write_layer(sign, "image = art.png; mask = mask.png")
    assert_names(sign, sign.rejection(), "mask", "30", "20", "33", "21")


@pytest.mark.parametrize("key", ["0", "2", "magenta", "#f0f", "#ff00fe"])
def test_transparent_in_an_indexed_picture(sign, show, key):
    colors = [BLACK, (255, 0, 255), (255, 0, 255), (255, 0, 254), WHITE]
    sign.picture("art.png", indices(30, 20, 5), colors, transparency=4)
    show(f"image = art.png; transparent = {key}")


def test_transparent_colour_keeps_the_pictures_alpha(sign, show):
    colors = np.array([(255, 0, 255, 255), (255, 0, 254, 255), (0, 200, 0, 90), (9, 9, 9, 0)])
    sign.picture("art.png", colors[indices(30, 20, 4)])
    show("image = art.png; transparent = magenta")


@pytest.mark.parametrize("keys", ["transparent = 3", "transparent = red; mask = art.png"])
def test_transparent_that_cannot_apply(sign, keys):
    sign.picture("art.png", noise(30, 20))
    write_layer(sign, f"image = art.png; {keys}")
    assert "transparent" in sign.rejection()


@pytest.mark.parametrize("opacity", ["100%", "99%", "50%", "33.3%", "1%", "0%"])
@pytest.mark.parametrize("art", [noise(60, 40, 4), sprite(60, 40)], ids=["soft", "hard"])
def test_alpha_and_opacity(sign, show, art, opacity):
    sign.picture("art.png", art)
    show(f"image = art.png; opacity = {opacity}")


def test_blend_of_every_alpha_over_every_value(sign):
    value, alpha = np.meshgrid(range(256), range(256))
    sign.picture("under.png", value)
    sign.picture("over.png", np.dstack([0 * value, 0 * value + 255, 255 - value, alpha]))
    sign.write(section("layer under", "image = under.png")
               + section("layer over", "image = over.png"))
    assert_as_reference(sign, (256, 256))


@pytest.mark.parametrize("keys", [
    "fill = teal",
    "fill = #ff800080",
    "fill = #ff8000c0; opacity = 40%",
    "fill = red; height = 7; top = 3",
    "fill = red; width = 25%; right = 2",
    "fill = red; width = 5; height = 4; gap = 3; repeat = both; speed = 1 px/frame",
    "fill = red; speed = 2 px/frame; gap = 5",
    "fill = navy orange",
    "fill = navy orange; height = 2",
    "fill = navy orange; height = 1",
    "fill = #ff000000 #0000ff; height = 50%",
    "fill = black white; height = 16; speed_y = 1 px/frame",
])
def test_fill(show, keys):
    show(keys)
