"""The nearest and smooth filters, and which of them `auto` takes."""

import numpy as np
import pytest

from harness import assert_same
from samples import assert_as_reference, indices, noise, palette, sprite, write_layer


@pytest.mark.parametrize("width, columns", [(2, [1, 3]), (3, [0, 2, 4]),
                                            (8, [0, 0, 1, 2, 2, 3, 4, 4])])
def test_nearest_samples_the_middle(sign, width, columns):
    sign.picture("art.png", [range(5)])
    write_layer(sign, f"image = art.png; filter = nearest; width = {width}; height = 1")
    assert sign.render((width, 1))[0, :, 0].tolist() == columns


@pytest.mark.parametrize("repeat", ["repeat = none", "repeat = x", "repeat = both",
                                    "repeat = both; gap = 2"])
@pytest.mark.parametrize("size", ["width = 10", "width = 13", "width = 47", "width = 1",
                                  "width = 50; height = 7", "width = 30; height = 33"])
def test_smooth(sign, size, repeat):
    sign.picture("art.png", noise(30, 21))
    write_layer(sign, f"image = art.png; filter = smooth; {size}; {repeat}")
    assert_as_reference(sign, tolerance=1)


@pytest.mark.parametrize("keys", ["scale = 0.6", "scale = 2.3"])
def test_smooth_with_alpha(sign, keys):
    sign.picture("art.png", noise(30, 20, 4))
    write_layer(sign, "image = art.png; opacity = 80%", f"{keys}; background = gray")
    assert_as_reference(sign, tolerance=1)


@pytest.mark.parametrize("fit", ["cover", "contain"])
def test_smooth_fit(sign, fit):
    sign.picture("art.png", noise(150, 120))
    write_layer(sign, f"image = art.png; fit = {fit}")
    assert_as_reference(sign, tolerance=1)


@pytest.mark.parametrize("scale", [0.5, 3])
@pytest.mark.parametrize("art", [sprite(20, 14), palette()[indices(20, 14)], noise(20, 14)],
                         ids=["12 colours", "256 colours", "280 colours"])
def test_auto_filter(sign, art, scale):
    sign.picture("art.png", art)
    write_layer(sign, "image = art.png", f"scale = {scale}")
    assert_as_reference(sign, tolerance=1)


def test_no_seam_at_the_wrap(sign):
    """Scaling a turned picture and turning a scaled one agree only if no edge is special."""
    art = noise(12, 10)
    write_layer(sign, "image = art.png; filter = smooth; repeat = both", "scale = 4")
    sign.picture("art.png", art)
    whole = sign.render((48, 40))
    sign.picture("art.png", np.roll(art, (5, 6), axis=(0, 1)))
    assert_same(sign.render((48, 40)), np.roll(whole, (20, 24), axis=(0, 1)))


@pytest.mark.parametrize("scale", [0.4, 3.3])
@pytest.mark.parametrize("picture, holes", [("alpha.png", ""), ("flat.png", "mask = mask.png"),
                                            ("flat.png", "transparent = black")])
def test_no_dark_fringe(sign, picture, holes, scale):
    solid = indices(20, 12, 2) * 255
    sign.picture("alpha.png", np.dstack([solid] * 4))
    sign.picture("flat.png", solid)
    sign.picture("mask.png", 255 - solid)
    write_layer(sign, f"image = {picture}; filter = smooth; {holes}",
                f"scale = {scale}; background = white")
    assert sign.render().min() == 255
