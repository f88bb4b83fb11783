"""The first article: its worked example, its five steps, and the demo that is made of them."""

import numpy as np
import pytest

import reference
from harness import assert_same, read_rgb
from reference import article
from samples import COLOR_PATHS, indices, noise, palette

PALETTE = palette()
NAMES = ["clouds", "buildings-mask", "buildings", "cars-mask", "cars"]


def write_landscape(sign, pictures, color_mode, colors=None):
    for name, picture in zip(NAMES, pictures):
        sign.picture(f"{name}.png", picture, colors)
    sign.write(f"""
        [scene]
        color_mode = {color_mode}
        [layer clouds]
        image = clouds.png
        speed = 1 px/frame
        [layer buildings]
        image = buildings.png
        mask = buildings-mask.png
        speed = 2 px/frame
        [layer cars]
        image = cars.png
        mask = cars-mask.png
        speed = 4 px/frame
    """)


def cut_out(picture, seed):
    """A mask, and the picture with zeros under its transparent part."""
    height, width = picture.shape[:2]
    mask = np.broadcast_to(indices(width, height, 2, seed).T * np.uint8(255), picture.T.shape).T
    return mask, picture & ~mask


@pytest.mark.parametrize("color_mode", COLOR_PATHS)
def test_worked_example(sign, color_mode):
    clouds, buildings = [5, 3, 7, 9, 1, 2], [2, 0, 9, 0, 3, 0]
    no_car_yet = [255] * 6 + [0], [0] * 6 + [8]
    pictures = [np.uint8([row]) for row in (clouds, [0, 255] * 3, buildings, *no_car_yet)]
    assert article.landscape(pictures, 6, 0).tolist() == [[2, 3, 9, 9, 3, 2]]
    pictures[2] = [[2, 1, 9, 7, 3, 5]]  # The mask alone decides.
    write_landscape(sign, pictures, color_mode, PALETTE)
    assert_same(sign.render((6, 1)), PALETTE[np.array([[2, 3, 9, 9, 3, 2]])])


@pytest.mark.parametrize("color_mode", COLOR_PATHS)
def test_five_steps_on_indices(sign, color_mode):
    pictures = [indices(101, 20), *cut_out(indices(77, 20, seed=1), 2),
                *cut_out(indices(190, 20, seed=3), 4)]
    write_landscape(sign, pictures, color_mode, PALETTE)
    assert sign.summary()[0] == color_mode
    for frame in 0, 1, 2, 47, 101, 9999:
        assert_same(sign.render((150, 20), frame), PALETTE[article.landscape(pictures, 150, frame)])


def test_five_steps_on_rgb(sign):
    pictures = [noise(101, 20), *cut_out(noise(77, 20, seed=1), 2),
                *cut_out(noise(190, 20, seed=3), 4)]
    write_landscape(sign, pictures, "auto")
    for frame in 0, 1, 2, 47, 101, 9999:
        assert_same(sign.render((150, 20), frame), article.landscape(pictures, 150, frame))


@pytest.mark.parametrize("size, frame", [((320, 180), 0), ((1366, 768), 777), ((1920, 1080), 5000)])
def test_demo(ctl, tmp_path, size, frame):
    output = tmp_path / "demo.png"
    ctl("render", reference.DEMO, "-o", output, "--size", "{}x{}".format(*size), "--frame", frame)
    assert_same(read_rgb(output), reference.demo_frame(size, frame))


def test_demo_by_offsets():
    assert_same(reference.demo_frame((640, 360), {"clouds": 10, "buildings": 20, "cars": (40, 0)}),
                reference.demo_frame((640, 360), 5))
