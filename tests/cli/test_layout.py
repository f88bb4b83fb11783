"""The place and size of a still layer, and the scale of a scene."""

import numpy as np
import pytest

from harness import assert_same
from samples import assert_as_reference, sprite, write_layer


@pytest.fixture(autouse=True)
def art(sign):
    sign.picture("art.png", sprite(20, 12))


@pytest.mark.parametrize("keys, left, top", [
    ("", 0, 6),
    ("left = 2; top = 1", 2, 1),
    ("right = 2; bottom = 1", 6, 5),
    ("left = center; top = center", 4, 3),
    ("right = center; bottom = center", 4, 3),
    ("left = 50%; top = 50%", 6, 5),
    ("left = 1.5; top = 1.4", 2, 1),
])
def test_corner(sign, keys, left, top):
    sign.picture("art.png", np.full((3, 3), 255))
    write_layer(sign, f"image = art.png; {keys}")
    expected = np.zeros((9, 11, 3))
    expected[top:top + 3, left:left + 3] = 255
    assert_same(sign.render((11, 9)), expected)


@pytest.mark.parametrize("scene", ["scale = 1", "scale = 2.5", "height = 10"])
@pytest.mark.parametrize("keys", [
    "left = -3; top = -5",
    "right = -3; bottom = -1",
    "left = center; top = center",
    "right = 10%; bottom = 12.5%",
    "left = 90",
    "left = -90",
    "repeat = x; left = 7; gap = 3",
    "repeat = y; right = 1",
    "repeat = both; left = center; top = center; gap = 5%",
])
def test_position(sign, scene, keys):
    write_layer(sign, f"image = art.png; {keys}", f"{scene}; background = teal")
    assert_as_reference(sign)


@pytest.mark.parametrize("size", [(67, 41), (40, 90)])
@pytest.mark.parametrize("scene", [
    "height = 12", "height = 100", "width = 20", "width = 33", "scale = 3", "scale = 1.125",
    "scale = 0.5", "width = 20; height = 12", "width = 16; height = 16",
    "width = 100; height = 50",
])
def test_scene_scale_and_canvas(sign, scene, size):
    write_layer(sign, "image = art.png; filter = nearest; speed = 1 px/frame; top = 10%; gap = 2",
                f"{scene}; background = teal")
    assert_as_reference(sign, size, frames=[11])


@pytest.mark.parametrize("scene", ["scale = 1", "scale = 1.5"])
@pytest.mark.parametrize("keys", [
    "width = 30",
    "height = 7",
    "width = 9; height = 25",
    "width = 50%",
    "width = 100%; height = 100%",
    "fit = contain",
    "fit = cover",
    "fit = contain; width = 30; height = 30; left = 4; top = 2",
    "fit = contain; width = 40; height = 12; right = 0",
    "fit = cover; width = 20; height = 24; left = center",
    "fit = cover; width = 40; height = 10",
    "fit = contain; width = 30; height = 6; repeat = both",
])
def test_size_and_fit(sign, scene, keys):
    write_layer(sign, f"image = art.png; filter = nearest; {keys}", f"{scene}; background = teal")
    assert_as_reference(sign)
