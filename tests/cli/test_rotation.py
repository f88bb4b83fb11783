"""`rotate` and `margin`: everything is defined upright, and the panel shows just that, turned."""

import numpy as np
import pytest

from harness import assert_same
from samples import (COLOR_PATHS, ROTATIONS, SIZE, assert_as_reference, noise, section, sprite,
                     write_layer)


@pytest.mark.parametrize("rotate, corner", [(0, (0, 0)), (90, (0, 7)), (180, (4, 7)),
                                            (270, (4, 0))])
def test_picture_turns_clockwise(sign, rotate, corner):
    write_layer(sign, "fill = white; width = 1; height = 1; top = 0", display=f"rotate = {rotate}")
    assert np.argwhere(sign.render((8, 5), 0, "--panel")[..., 0]).tolist() == [list(corner)]


@pytest.mark.parametrize("rotate", ROTATIONS)
@pytest.mark.parametrize("color_mode", COLOR_PATHS)
@pytest.mark.parametrize("margin, scene", [("0", "height = 29"), ("3", "scale = 1"),
                                           ("7%", "width = 16; height = 15")])
def test_moving_scene(sign, rotate, color_mode, margin, scene):
    sign.picture("hard.png", sprite(13, 9))
    sign.picture("soft.png", noise(7, 5, 4))
    sign.write(
        section("display", f"rotate = {rotate}; margin = {margin}")
        + section("scene", f"{scene}; color_mode = {color_mode}; background = teal")
        + section("layer sky", "fill = navy orange; height = 40%; top = 1")
        + section("layer far", "image = hard.png; speed = 0.7 px/frame; gap = 2")
        + section("layer rain", "image = soft.png; speed_y = -1.3 px/frame; left = center")
        + section("layer bird", "image = hard.png; speed = -50; repeat = none; top = 3"))
    assert_as_reference(sign, frames=[9])
    assert_as_reference(sign, frames=[0, 9], panel=True)


@pytest.mark.parametrize("rotate", ROTATIONS[1:])
def test_smooth_scaling_is_done_upright(sign, rotate):
    sign.picture("art.png", noise(31, 23, 4))
    keys = "image = art.png; width = 45; height = 17; speed = 1 px/frame"
    write_layer(sign, keys)
    upright = sign.render(SIZE, 3)
    write_layer(sign, keys, display=f"rotate = {rotate}")
    panel = sign.render(SIZE if rotate == 180 else SIZE[::-1], 3, "--panel")
    assert_same(panel, np.rot90(upright, -rotate // 90))


def test_margin_that_leaves_nothing(sign):
    write_layer(sign, "fill = white", display="margin = 24")
    assert "margin" in sign.rejection("--size", "64x48")
