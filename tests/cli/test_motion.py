"""Where a layer is at frame n."""

import numpy as np
import pytest

from samples import COLOR_PATHS, assert_as_reference, indices, palette, sprite, write_layer

DAY = 24 * 3600 * 60
RULER = 250


@pytest.fixture
def offsets(sign):
    """Reads a layer's offsets, modulo RULER, from a picture whose columns are numbered."""
    def offsets(speed, frames, rate=60):
        sign.picture("ruler.png", [range(RULER)])
        write_layer(sign, f"image = ruler.png; speed = {speed}")
        return [sign.render((8, 1), frame, "--rate", rate)[0, 0, 0] for frame in frames]
    return offsets


@pytest.mark.parametrize("speed, rate, expected", [
    ("0.7 px/frame", 60, {1: 0, 2: 1, 89: 62, 90: 63}),
    ("0.7 px/frame", 60, {400 * DAY + 89: 62, 400 * DAY + 90: 63}),
    ("-0.25 px/frame", 60, {0: 0, 1: -1, 4: -1, 5: -2}),
    ("120", 60, {1: 2}),
    ("120 px/s", 50, {1: 2, 5: 12}),
    ("120 px/s", 59.94, {1: 2, 2: 4, 50001: 100002}),
    ("-120 px/s", 59.94, {1: -2, 50001: -100002}),
    ("20 px/s", 59.94, {2: 0, 3: 1, 30002: 10000}),
    ("120.5 px/s", 60, {1201: 2402}),
    ("119.5 px/s", 60, {1201: 2402}),
    ("121 px/s", 60, {1201: 2422}),
    ("2.002 px/frame", 60, {1000: 2002}),
    ("90 px/s", 59.94, {5994: 9000, 5993: 8998}),
])
def test_offsets(offsets, speed, rate, expected):
    assert offsets(speed, expected, rate) == [offset % RULER for offset in expected.values()]


@pytest.mark.parametrize("color_mode", COLOR_PATHS)
@pytest.mark.parametrize("keys", [
    "speed = 3 px/frame",
    "speed_y = 2 px/frame",
    "speed = -1.3 px/frame; speed_y = 0.7 px/frame",
    "speed = 500 px/frame; speed_y = -77",
    "speed = 3 px/frame; gap = 5; left = 9",
    "speed = 3 px/frame; gap = 200%",
    "speed = 1 px/frame; speed_y = -1 px/frame; gap = 10%; right = 4; top = 3",
    "speed = 3 px/frame; repeat = none; left = center",
    "speed = -3 px/frame; repeat = y; right = 0",
    "speed_y = 2 px/frame; repeat = x; top = 5",
    "speed = 2 px/frame; speed_y = 1 px/frame; repeat = none; left = -30",
])
def test_wrap(sign, keys, color_mode):
    sign.picture("art.png", sprite(19, 13))
    write_layer(sign, f"image = art.png; {keys}", f"color_mode = {color_mode}; background = teal")
    assert_as_reference(sign, frames=[0, 5, 22, 400 * DAY + 1])


@pytest.mark.parametrize("frame", [2**31, 2**32 + 1, 2**40 - 3])
def test_huge_frame_numbers(sign, frame):
    sign.picture("art.png", sprite(19, 13))
    write_layer(sign, "image = art.png; speed = 123.457; speed_y = -0.333 px/frame", "height = 17")
    assert_as_reference(sign, frames=[frame], rate=59.94)


def test_speed_snaps_in_screen_pixels(sign):
    sign.picture("art.png", sprite(19, 13))
    write_layer(sign, "image = art.png; speed = 48", "scale = 2.5")
    assert_as_reference(sign, frames=[1, 7001], rate=59.94)


def test_enlarged_art_steps_by_screen_pixels(sign):
    sign.picture("art.png", indices(40, 1), palette())
    write_layer(sign, "image = art.png; speed = 0.25 px/frame", "scale = 6")
    rows = [sign.render((240, 6), frame)[0] for frame in range(7)]
    for before, after, step in zip(rows, rows[1:], [1, 2, 1, 2, 1, 2]):
        assert np.array_equal(after, np.roll(before, -step, axis=0))


@pytest.mark.parametrize("color_mode", COLOR_PATHS)
@pytest.mark.parametrize("art", [sprite(16, 5), [[(1, 2, 3)]], [[(90, 2, 3, 100)]]],
                         ids=["16 wide", "1x1", "1x1 translucent"])
def test_narrow_art_covers_a_wide_screen(sign, art, color_mode):
    sign.picture("art.png", art)
    write_layer(sign, "image = art.png; speed = 1 px/frame; repeat = both",
                f"color_mode = {color_mode}; background = white")
    assert_as_reference(sign, (3840, 8), frames=[13])
