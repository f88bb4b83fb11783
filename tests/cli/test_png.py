"""Every kind of PNG, written sample by sample."""

import struct

import numpy as np
import png
import pytest

from harness import assert_same
from reference import pixels
from samples import indices, noise, palette, write_layer

WIDTH, HEIGHT = 21, 13
BACKGROUND = np.array([0, 128, 128])

interlacing = pytest.mark.parametrize("interlace", [False, True], ids=["plain", "interlaced"])


def save(path, samples, **options):
    height, width = samples.shape[:2]
    with open(path, "wb") as file:
        png.Writer(width, height, **options).write(file, samples.reshape(height, -1).tolist())


def assert_shows(sign, rgba, color_mode="auto", tolerance=0):
    write_layer(sign, "image = art.png", f"background = teal; color_mode = {color_mode}")
    assert_same(sign.render(rgba.shape[1::-1]),
                pixels.blend(BACKGROUND, pixels.premultiply(rgba)), tolerance)


@interlacing
@pytest.mark.parametrize("kind, depth", [
    *((kind, depth) for kind in ("grey", "grey+key") for depth in (1, 2, 4, 8, 16)),
    *((kind, depth) for kind in ("grey+alpha", "rgb", "rgb+key", "rgb+alpha") for depth in (8, 16)),
])
def test_direct_colour(sign, kind, depth, interlace):
    grey, alpha, keyed = (word in kind for word in ("grey", "alpha", "key"))
    levels = min(2**depth, 256)
    values = noise(WIDTH, HEIGHT, (1 if grey else 3) + alpha).astype(int) % levels
    samples = values * (257 if depth == 16 else 1)
    key = samples[0, 0]
    save(sign.path / "art.png", samples, greyscale=grey, alpha=alpha, bitdepth=depth,
         interlace=interlace, transparent=tuple(key.tolist()) if keyed else None)
    values = values * 255 // (levels - 1)
    opaque = ~((samples == key).all(axis=2) & keyed)
    assert_shows(sign, np.dstack([values[..., [0, 0, 0] if grey else [0, 1, 2]],
                                  values[..., -1] if alpha else opaque * 255]))


@interlacing
@pytest.mark.parametrize("alphas", [[], [255, 0], [0, 100]], ids=["opaque", "hole", "soft"])
@pytest.mark.parametrize("depth", [1, 2, 4, 8])
def test_indexed(sign, depth, alphas, interlace):
    colors = np.c_[palette(2**depth), alphas + [255] * (2**depth - len(alphas))]
    samples = indices(WIDTH, HEIGHT, 2**depth)
    save(sign.path / "art.png", samples, bitdepth=depth, interlace=interlace,
         palette=[color[:4 if i < len(alphas) else 3] for i, color in enumerate(colors.tolist())])
    assert_shows(sign, colors[samples])


@pytest.mark.parametrize("depth, alphas", [
    (2, [255, 0, 255, 255]),
    (2, [0, 0, 0, 0]),
    (4, [255, 0, 255, 0, 0, 255, 0, 255]),
], ids=["opaque index 0", "nothing opaque", "four transparent indices"])
def test_holes_stay_on_the_8_bit_path(sign, depth, alphas):
    colors = np.c_[palette(len(alphas)), alphas]
    colors[0, :3] = 0
    samples = indices(WIDTH, HEIGHT, len(alphas))
    save(sign.path / "art.png", samples, bitdepth=depth, palette=colors.tolist())
    assert_shows(sign, colors[samples], "indexed")


def test_16_bit_key_is_matched_on_all_its_bits(sign):
    save(sign.path / "art.png", np.array([[0x8080, 0x8081, 0x12ff]]), greyscale=True, bitdepth=16,
         transparent=0x8080)
    assert_shows(sign, np.array([[(0, 0, 0, 0), (128, 128, 128, 255), (19, 19, 19, 255)]]),
                 tolerance=1)


@pytest.mark.parametrize("depth", [1, 2, 16])
def test_mask_of_any_depth(sign, depth):
    art, holes = noise(WIDTH, HEIGHT), indices(WIDTH, HEIGHT, 2).astype(int)
    sign.picture("art.png", art)
    save(sign.path / "mask.png", holes * (2**depth - 1), greyscale=True, bitdepth=depth)
    write_layer(sign, "image = art.png; mask = mask.png", "background = teal")
    assert_same(sign.render((WIDTH, HEIGHT)), np.where(holes[..., None], BACKGROUND, art))


@pytest.mark.parametrize("depth", [8, 16])
def test_gamma_is_not_applied(sign, depth):
    art = noise(WIDTH, HEIGHT, 4).astype(int)
    save(sign.path / "art.png", art * (2**depth // 255), greyscale=False, alpha=True,
         bitdepth=depth, gamma=1.0)
    assert_shows(sign, art)


@pytest.mark.parametrize("size, limit", [((65536, 1), "65535"), ((20000, 20000), "128")])
def test_too_large_is_refused_by_its_header(sign, size, limit):
    header = struct.pack(">IIBBBBB", *size, 8, 2, 0, 0, 0)
    with open(sign.path / "art.png", "wb") as file:
        png.write_chunks(file, [(b"IHDR", header), (b"IDAT", b"x"), (b"IEND", b"")])
    write_layer(sign, "image = art.png")
    assert limit in sign.rejection().replace(",", "")
