"""Raster files that are large, old, half-copied or oddly put together."""

import io
import resource
import zlib

import numpy as np
import png
import pytest
from PIL import Image

from harness import assert_same, instrumented
from samples import (assert_as_reference, assert_names, enlarged, indices, noise, palette,
                     quadrants, write_layer)
from test_found_files import ART, SIZE, SWAPPED, encode, show

needs_cap = pytest.mark.skipif(instrumented(), reason="this build's memory cannot be capped")


def check_within(sign, contents, megabytes):
    """With a memory budget of that size."""
    (sign.path / "art").write_bytes(contents)
    write_layer(sign, "image = art; width = 64")
    limit = (2 * megabytes * 10**6,) * 2
    return sign.check(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, limit))


@pytest.mark.parametrize("kind, options", [
    ("tiff", {}), ("tiff", {"compression": "packbits", "strip_size": 1 << 30}), ("tga", {}),
    ("bmp", {}), ("ppm", {})])
def test_a_large_file(sign, kind, options):
    contents = encode(quadrants(4096, 3072), kind, **options)
    assert len(contents) > 24 << 20
    shown = show(sign, contents, "width = 64; filter = nearest", (64, 48))
    assert_same(shown, quadrants(64, 48))


@needs_cap
def test_a_tiff_past_the_budget_is_not_called_damaged(sign):
    result = check_within(sign, encode(quadrants(4096, 3072), "tiff"), 100)
    assert "memory budget of 100.0 MB" in result.stderr and "damaged" not in result.stderr


@needs_cap
def test_a_ppm_is_charged_once(sign):
    result = check_within(sign, encode(np.zeros((2000, 2000, 3)), "ppm"), 100)
    assert result.returncode == 0, result.stderr


def xpm(numbers, colors):
    """The first colour is clear."""
    names = ["None", *("#" + bytes(color.tolist()).hex() for color in colors[1:])]
    lines = ["{1} {0} {2} 1".format(*numbers.shape, len(names)),
             *(f"{number} c {name}" for number, name in enumerate(names)),
             *((np.uint8(row) + ord("0")).tobytes().decode() for row in numbers)]
    body = ",\n".join(f'"{line}"' for line in lines)
    return f"/* XPM */\nstatic char *art[] = {{\n{body}}};\n".encode()


@pytest.mark.parametrize("scale", [1, 8])
def test_xpm(sign, scale):
    numbers, colors = enlarged(indices(*SIZE, 8), scale), palette(8)
    expected = np.where(numbers[..., None] == 0, 0, colors[numbers])
    assert_same(show(sign, xpm(numbers, colors), size=numbers.shape[::-1]), expected)


def test_half_an_xpm_is_refused(sign):
    contents = xpm(indices(*SIZE, 8), palette(8))
    (sign.path / "art").write_bytes(contents[:len(contents) // 2])
    write_layer(sign, "image = art")
    assert "half-copied" in sign.rejection()


def test_an_xpm_within_an_svg_says_what_to_do(sign):
    (sign.path / "inner").write_bytes(xpm(indices(*SIZE, 8), palette(8)))
    (sign.path / "art").write_text('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">'
                                   '<image href="inner" width="9" height="9"/></svg>')
    write_layer(sign, "image = art")
    assert "export it as PNG" in sign.rejection()


@needs_cap
def test_a_loader_that_lacks_memory_says_so(sign):
    contents = xpm(indices(*SIZE, 8), palette(8)).replace(b'"48 32 ', b'"8000 8000 ')
    assert "takes more memory to decode than" in check_within(sign, contents, 100).stderr


WEBP = {
    "lossy": {},
    "quick lossy": {"method": 0},
    "fine lossy": {"method": 2, "quality": 100},
    "lossless": {"lossless": True},
    "quick lossless": {"lossless": True, "method": 0, "quality": 0},
}


@pytest.mark.parametrize("frames", [1, 3])
@pytest.mark.parametrize("kind", WEBP)
def test_a_webp_that_is_filled_up_with_zeros_is_refused(sign, kind, frames):
    first, *rest = np.random.default_rng(1).normal(128, 12, (frames, 160, 240, 3))
    contents = encode(first, "WEBP", save_all=frames > 1, **WEBP[kind],
                      append_images=[Image.fromarray(np.uint8(each)) for each in rest])
    size = len(contents)
    places = [size // 2, size * 3 // 4, size * 9 // 10, size - 400]
    if rest:
        places += [contents.rfind(b"ANMF")]
    for number, place in enumerate(places):
        (sign.path / str(number)).write_bytes(contents[:place].ljust(size, b"\0"))
    sign.write("".join(f"[layer {n}]\nimage = {n}\n" for n in range(len(places))))
    assert sign.rejection().count("half-copied") == len(places)


@pytest.mark.parametrize("frames", [1, 2])
@pytest.mark.parametrize("channels", [3, 4])
@pytest.mark.parametrize("busy_rows", [0, 100])
@pytest.mark.parametrize("kind", WEBP)
def test_a_webp_may_end_in_zeros_of_its_own(sign, kind, busy_rows, channels, frames):
    art = np.zeros((600, 600, channels), np.uint8)
    art[:busy_rows] = noise(600, 100, channels)[:busy_rows]
    contents = (encode(art, "WEBP", **WEBP[kind]) if frames == 1 else
                encode(~art, "WEBP", save_all=True, append_images=[Image.fromarray(art)],
                       duration=100, **WEBP[kind]))
    if kind == "fine lossy" or (kind == "quick lossless" and busy_rows):
        assert frames > 1 or contents.endswith(bytes(256))
    with Image.open(io.BytesIO(contents)) as image:
        image.seek(frames - 1)
        stored = np.array(image.convert("RGBA"))
    expected = np.rint(stored[..., :3] * (stored[..., 3:] / 255))
    assert_same(show(sign, contents, size=(600, 600), frame=7), expected, tolerance=1)


@pytest.mark.parametrize("frames", [1, 2])
@pytest.mark.parametrize("channels", [3, 4])
@pytest.mark.parametrize("lossless", [False, True])
def test_a_webp_is_a_photograph_if_it_is_lossy(sign, lossless, channels, frames):
    art = noise(8, 6, channels)  # too few pixels to be one by its colours
    contents = encode(art, "WEBP", lossless=lossless, save_all=frames > 1,
                      append_images=[Image.fromarray(~art)])
    shown = {name: show(sign, contents, f"width = 64; filter = {name}", (64, 48))
             for name in ("auto", "nearest", "smooth")}
    assert (shown["nearest"] != shown["smooth"]).any()
    write_layer(sign, f"image = art; width = 64; filter = {'nearest' if lossless else 'smooth'}")
    if frames == 1 and channels == 3:
        assert_as_reference(sign, (64, 48), tolerance=1)
    assert_same(shown["auto"], sign.render())


def test_grey_pixel_art_with_a_soft_edge_stays_sharp(sign):
    greys, alpha = indices(16, 12, 4) * 85, np.full((12, 16), 255)
    alpha[:4] = np.arange(1, 256, 4).reshape(4, 16)
    expected = enlarged(np.rint(greys * (alpha / 255)), 4)[..., None].repeat(3, axis=2)
    contents = encode(np.dstack([greys, greys, greys, alpha]), "PNG")
    assert_same(show(sign, contents, "width = 64", (64, 48)), expected, tolerance=1)


def png_with(before=(), after=(), art=ART):
    """Chunks before and after the pixels."""
    header, *pixels, end = png.Reader(bytes=encode(art, "PNG")).chunks()
    file = io.BytesIO()
    png.write_chunks(file, [header, *before, *pixels, *after, end])
    return file.getvalue()


def iccp(profile):
    return b"iCCP", b"name\0\0" + zlib.compress(profile)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("other", [(b"sRGB", b"\0"), (b"cHRM", bytes(32)), (b"gAMA", bytes(4))],
                         ids=["sRGB", "cHRM", "gAMA"])
def test_a_png_profile_applies_whatever_other_chunks_say(sign, other, order):
    contents = png_with([other, iccp(SWAPPED)][::order])
    assert_same(show(sign, contents), ART[..., [1, 0, 2]], tolerance=2)
    assert sign.check().stderr == ""


GREYS = ART[..., 0]
DROPPED = {
    "short": (png_with([iccp(SWAPPED[:200])]), ART),
    "not packed": (png_with([(b"iCCP", b"name\0\0" + SWAPPED)]), ART),
    "late": (png_with(after=[iccp(SWAPPED)]), ART),
    "colour for greys": (png_with([iccp(SWAPPED)], art=GREYS), np.dstack([GREYS] * 3)),
}


@pytest.mark.parametrize("kind", DROPPED)
def test_a_png_profile_that_is_dropped_is_a_warning(sign, kind):
    contents, expected = DROPPED[kind]
    assert_same(show(sign, contents), expected)
    assert_names(sign, sign.check().stderr, "image", "warning", "colour profile", "sRGB")


@pytest.mark.parametrize("between", [b"tEXt", b"JUNK", b"IHDR", bytes(4)])
@pytest.mark.parametrize("stray", [b"", b"stray"])
def test_a_png_ends_with_its_first_run_of_pixels(sign, between, stray):
    assert_same(show(sign, png_with(after=[(between, b"a\0b"), (b"IDAT", stray)])), ART)
