"""Every colour path and kernel set gives the same bytes, and `check` says which path is taken."""

import platform
import random

import numpy as np
import pytest

import reference
from harness import assert_same
from samples import (ROTATIONS, assert_as_reference, assert_names, indices, noise, palette, section,
                     sprite, write_layer)

KERNELS = ["scalar", *{"x86_64": ["sse2", "avx2", "avx512"],
                       "aarch64": ["neon"]}.get(platform.machine(), [])]


def assert_all_agree(sign, layers, color_mode):
    sign.write(section("scene", f"color_mode = {color_mode}") + layers)
    expected = reference.render(sign.ini, (211, 24), 37)
    for kernels in KERNELS:
        assert_same(sign.render((211, 24), 37, env={"PARALLAXD_SIMD": kernels}), expected)


@pytest.mark.parametrize("color_mode", ["auto", "indexed", "truecolor"])
@pytest.mark.parametrize("count", [2, 16, 17, 64, 65, 129, 256])
def test_masked_pictures_on_one_palette(sign, count, color_mode):
    """With 256 colours no index is left to stand for a hole."""
    sign.picture("back.png", indices(150, 24, count), palette())
    sign.picture("front.png", indices(97, 24, count, seed=1), palette())
    sign.picture("mask.png", indices(97, 24, 2, seed=2) * 255)
    layers = (section("layer back", "image = back.png; speed = -1 px/frame")
              + section("layer front", "image = front.png; mask = mask.png; speed = 2 px/frame"))
    assert_all_agree(sign, layers, color_mode)


@pytest.mark.parametrize("color_mode", ["auto", "indexed", "truecolor"])
def test_hard_and_soft_layers_interleaved(sign, color_mode):
    layers = ""
    for i, art in enumerate([sprite(70, 24), noise(33, 20, 4), sprite(5, 9), noise(140, 7, 4)]):
        sign.picture(f"{i}.png", art)
        layers += section(f"layer l{i}", f"image = {i}.png; speed = {i - 1.5} px/frame; gap = {i}")
    assert_all_agree(sign, layers, color_mode)


def test_different_palettes_and_depths_share_the_8_bit_path(sign):
    sign.picture("a.png", indices(67, 41, 200), palette(200, seed=1))
    sign.picture("b.png", indices(30, 20, 4), palette(4, seed=2), bits=2, transparency=1)
    sign.picture("c.gif", indices(20, 30, 16), palette(16, seed=3), transparency=0)
    sign.picture("d.png", sprite(25, 25, 30, seed=4))
    sign.write(section("scene", "color_mode = indexed")
               + "".join(section(f"layer {name[0]}", f"image = {name}; speed = {i} px/frame")
                         for i, name in enumerate(["a.png", "b.png", "c.gif", "d.png"])))
    assert sign.summary()[0] == "indexed"
    assert_as_reference(sign, frames=[5])


def test_256_colours_over_a_background_of_another(sign):
    sign.picture("art.png", indices(40, 20), palette())
    write_layer(sign, "image = art.png; speed = 1 px/frame; gap = 3",
                "color_mode = indexed; background = #010203")
    assert_as_reference(sign, frames=[5])


@pytest.mark.parametrize("counts", [[300], [150, 150]])
def test_300_colours(sign, counts):
    layers = ""
    for i, count in enumerate(counts):
        sign.picture(f"{i}.png", [[(x % 256, x // 256, i + 1) for x in range(count)]])
        layers += section(f"layer band{i}", f"image = {i}.png; top = {i}")
    sign.write(layers)
    assert sign.summary()[0] == "truecolor"
    assert_as_reference(sign, (300, 2))
    sign.write(section("scene", "color_mode = indexed") + layers)
    assert_names(sign, sign.rejection("--size", "300x2"), "color_mode", f"band{i}", "256", "300")


def test_check_reports_memory(sign):
    sign.picture("art.png", np.tile(noise(100, 1000), (1, 10, 1)), compress_level=0)
    write_layer(sign, "image = art.png")
    path, megabytes = sign.summary()
    assert path == "truecolor" and 2.8 < megabytes < 10


def random_layer(sign, name, dice):
    def sometimes(key, *choices):
        return [f"{key} = {dice.choice(choices)}"] * (dice.random() < 0.5)

    size, seed = (dice.randint(2, 70), dice.randint(2, 30)), dice.getrandbits(32)
    kind = dice.choice(["fill", "hard", "hard", "masked", "soft"])
    if kind == "fill":
        keys = [f"fill = #{seed:08x}"]
    else:
        sign.picture(f"{name}.png",
                     noise(*size, 4, seed) if kind == "soft" else sprite(*size, 24, seed))
        keys = [f"image = {name}.png", "filter = nearest"]
    if kind == "masked":
        sign.picture(f"{name}-mask.png", indices(*size, 2, seed + 1) * 255)
        keys += [f"mask = {name}-mask.png"]
    for key in "speed", "speed_y":
        keys += sometimes(key, f"{dice.uniform(-9, 9):.2f} px/frame", dice.randint(-200, 200))
    for edges in ("left", "right"), ("top", "bottom"):
        keys += sometimes(dice.choice(edges), "center", dice.randint(-20, 40), "15%")
    keys += sometimes("repeat", "x", "y", "both", "none") + sometimes("gap", 1, 7, "30%")
    keys += sometimes("opacity", "100%", "100%", "60%")
    if dice.random() < 0.3:
        keys += [f"width = {dice.randint(4, 60)}", f"height = {dice.randint(4, 60)}"]
    return section(f"layer {name}", ";".join(keys))


@pytest.mark.parametrize("seed", range(80))
def test_random_scene(sign, seed):
    dice = random.Random(seed)
    scale = dice.choice(["scale = 1", "scale = 2", "scale = 0.75", "height = 37", "width = 50",
                         "width = 40; height = 30"])
    color_mode = dice.choice(["auto", "indexed", "truecolor"])
    sign.write(
        section("display", f"rotate = {dice.choice(ROTATIONS)}; margin = {dice.choice([0, 0, 2])}")
        + section("scene", f"{scale}; color_mode = {color_mode}; background = #123")
        + "".join(random_layer(sign, f"l{i}", dice) for i in range(dice.randint(1, 6))))
    size, frame = (dice.randint(30, 200), dice.randint(30, 90)), dice.randrange(10**6)
    rate = dice.choice([50, 59.94, 60, 144])
    assert_same(sign.render(size, frame, "--rate", rate, "--panel",
                            env={"PARALLAXD_SIMD": dice.choice(KERNELS)}),
                reference.render(sign.ini, size, frame, rate, panel=True))
