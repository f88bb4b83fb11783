"""Picture formats other than PNG, and files that are not what they should be."""

import resource

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageOps

from harness import PARALLAXCTL, assert_same, read_rgb
from samples import (assert_as_reference, assert_names, enlarged, indices, noise, palette,
                     quadrants, sprite, write_layer)

JPEG = {"quality": 98, "subsampling": 0}
EXIF_ORIENTATION = 0x112
FEW_COLORS = palette(40)[indices(48, 32, 40)]

FORMATS = {
    "png": {"format": "PNG"},
    "interlaced gif": {"format": "GIF", "interlace": True},
    "gif": {"format": "GIF", "interlace": False},
    "jpeg": {"format": "JPEG", **JPEG},
    "progressive jpeg": {"format": "JPEG", "progressive": True, **JPEG},
    "subsampled jpeg": {"format": "JPEG", "subsampling": 2},
    "lossless webp": {"format": "WEBP", "lossless": True},
    "lossy webp": {"format": "WEBP"},
    "bmp": {"format": "BMP"},
    "ppm": {"format": "PPM"},
    "tga": {"format": "TGA"},
    "tiff": {"format": "TIFF"},
    "lzw tiff": {"format": "TIFF", "compression": "tiff_lzw"},
}


def exif(orientation):
    tags = Image.Exif()
    tags[EXIF_ORIENTATION] = orientation
    return tags


@pytest.mark.parametrize("kind", FORMATS)
def test_format_is_known_by_content(sign, kind):
    sign.picture("art.svg", FEW_COLORS, **FORMATS[kind])
    write_layer(sign, "image = art.svg")
    assert_as_reference(sign)


@pytest.mark.parametrize("kind", ["lossless webp", "lossy webp", "tga", "tiff"])
def test_alpha(sign, kind):
    sign.picture("art", noise(30, 20, 4), **FORMATS[kind])
    write_layer(sign, "image = art", "background = teal")
    assert_as_reference(sign, tolerance=1)


def test_gif_keeps_its_indices(sign):
    sign.picture("art.gif", indices(30, 20, 4), [(9, 9, 9)] * 2 + [(200, 0, 0)] * 2,
                 transparency=3, optimize=False)
    write_layer(sign, "image = art.gif; transparent = 1", "background = teal")
    assert_as_reference(sign)


@pytest.mark.parametrize("kept", [0.05, 0.5, 0.95])
@pytest.mark.parametrize("kind", FORMATS)
def test_half_copied_file_is_rejected(sign, kind, kept):
    path = sign.picture("art", FEW_COLORS, **FORMATS[kind])
    path.write_bytes(path.read_bytes()[:int(path.stat().st_size * kept)])
    write_layer(sign, "image = art")
    assert_names(sign, sign.rejection(), "image")


@pytest.mark.parametrize("kind", ["gif", "lossless webp", "lossy webp"])
def test_half_copied_animation_is_rejected(sign, kind):
    path = sign.picture("art", FEW_COLORS, save_all=True, **FORMATS[kind],
                        append_images=[Image.fromarray(255 - FEW_COLORS)])
    path.write_bytes(path.read_bytes()[:path.stat().st_size * 3 // 4])
    write_layer(sign, "image = art")
    assert_names(sign, sign.rejection(), "image")


@pytest.mark.parametrize("content, words", [
    (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + bytes(200), ["HEIC", "JPEG"]),
    (b"8BPS\0\1" + bytes(200), ["PSD", "PNG"]),
    (b"", ["empty"]),
    (b"just some words\n", []),
    (b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><rect width="9" hei', []),
], ids=["heic", "psd", "empty", "text", "half an svg"])
def test_unreadable_file_is_named(sign, content, words):
    (sign.path / "art.jpg").write_bytes(content)
    write_layer(sign, "image = art.jpg")
    assert_names(sign, sign.rejection(), "image", "art.jpg", *words)


def test_grey_jpeg(sign):
    sign.picture("art.jpg", indices(30, 20))
    write_layer(sign, "image = art.jpg")
    assert_as_reference(sign)


def test_cmyk_jpeg_is_close_to_its_rgb_twin(sign):
    twin = quadrants(48, 32).astype(int)
    brightest = twin.max(axis=2, keepdims=True)
    inks = np.dstack([(brightest - twin) * 255 // np.maximum(brightest, 1), 255 - brightest])
    Image.fromarray(inks.astype(np.uint8), "CMYK").save(sign.path / "art.jpg", **JPEG)
    write_layer(sign, "image = art.jpg", "background = white")
    assert_same(sign.render((48, 32)), twin, tolerance=4)


@pytest.mark.parametrize("kind", ["srgb", "red and green swapped", "damaged"])
def test_jpeg_colour_profile(sign, kind):
    art = quadrants(48, 32)
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    expected = art
    if kind == "red and green swapped":
        for old, new in (b"rXYZ", b"_XYZ"), (b"gXYZ", b"rXYZ"), (b"_XYZ", b"gXYZ"):
            profile = profile.replace(old, new)
        expected = art[..., [1, 0, 2]]
    sign.picture("art.jpg", art, icc_profile=profile[:90] if kind == "damaged" else profile, **JPEG)
    write_layer(sign, "image = art.jpg")
    assert_same(sign.render((48, 32)), expected, tolerance=4)


@pytest.mark.parametrize("shrink", [1, 4])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation(sign, orientation, shrink):
    path = sign.picture("art.jpg", quadrants(128, 64), exif=exif(orientation), **JPEG)
    with Image.open(path) as photo:
        upright = ImageOps.exif_transpose(photo).reduce(shrink)
    write_layer(sign, f"image = art.jpg; width = {upright.width}")
    assert_same(sign.render(upright.size), upright, tolerance=2)


def test_turned_photo_on_a_turned_screen(sign):
    upright = quadrants(32, 48)
    sign.picture("art.jpg", np.rot90(upright), exif=exif(6), **JPEG)
    write_layer(sign, "image = art.jpg; fit = cover", display="rotate = 90")
    assert_same(sign.render((48, 32)), upright, tolerance=3)
    assert_same(sign.render((48, 32), 0, "--panel"), np.rot90(upright, -1), tolerance=3)


def limit_memory():
    """To less than the whole photo takes, except under ASan, which maps terabytes at the start."""
    if b"__asan_init" not in PARALLAXCTL.read_bytes():
        resource.setrlimit(resource.RLIMIT_DATA, (150_000_000,) * 2)


def test_large_photo_shown_small(sign):
    Image.fromarray(quadrants(2, 2)).resize((8000, 6400), Image.NEAREST).save(
        sign.path / "art.jpg", **JPEG)
    write_layer(sign, "image = art.jpg; fit = contain")
    assert_same(sign.render((400, 320), preexec_fn=limit_memory), quadrants(400, 320), tolerance=3)


def write_svg(path, body, size='width="4" height="2"'):
    path.write_text('<svg xmlns="http://www.w3.org/2000/svg" '
                    f'xmlns:xlink="http://www.w3.org/1999/xlink" {size}>{body}</svg>')


@pytest.mark.parametrize("size", ['width="4" height="2"', 'viewBox="0 0 4 2"'])
@pytest.mark.parametrize("scene, keys", [("scale = 10", ""), ("", "width = 40"),
                                         ("", "fit = cover")])
def test_svg_is_drawn_at_its_final_size(sign, size, scene, keys):
    write_svg(sign.path / "art", '<rect x="0.3" y="0.5" width="0.1" height="1" fill="red"/>', size)
    write_layer(sign, f"image = art; {keys}", f"{scene}; background = blue")
    expected = np.full((20, 40, 3), (0, 0, 255))
    expected[5:15, 3] = 255, 0, 0
    assert_same(sign.render((40, 20)), expected)


def test_translucent_svg(sign):
    write_svg(sign.path / "art.svg", '<rect width="4" height="2" fill="red" opacity="0.4"/>')
    write_layer(sign, "image = art.svg", "background = blue")
    assert_same(sign.render((4, 2)), np.full((2, 4, 3), (102, 0, 153)), tolerance=1)


@pytest.mark.parametrize("target, seen", [
    ("inside.png", True),
    ("../outside.png", False),
    ("../art-too/beside.png", False),
    ("link.png", False),
    ("{folder}/outside.png", False),
    ("file://{folder}/outside.png", False),
])
def test_svg_reaches_only_its_own_folder(sign, target, seen):
    for name in "art/inside.png", "outside.png", "art-too/beside.png":
        (sign.path / name).parent.mkdir(exist_ok=True)
        sign.picture(name, np.full((2, 4), 255))
    (sign.path / "art/link.png").symlink_to("../outside.png")
    write_svg(sign.path / "art/art.svg",
              f'<image width="4" height="2" xlink:href="{target.format(folder=sign.path)}"/>')
    write_layer(sign, "image = art/art.svg")
    if seen:
        assert sign.render((4, 2)).all()
    else:
        assert_names(sign, sign.rejection(), "image", "not in or below the SVG's folder")


def test_indexed_bmp(sign):
    path = sign.picture("art.bmp", indices(31, 20), palette())
    write_layer(sign, "image = art.bmp", "scale = 2")
    assert_same(sign.render((62, 40)), enlarged(read_rgb(path), 2))


def test_rgba_of_few_colours_takes_the_8_bit_path(sign):
    sign.picture("art.webp", sprite(30, 20), lossless=True)
    write_layer(sign, "image = art.webp", "scale = 3; color_mode = indexed")
    assert_as_reference(sign)
