"""Pictures as cameras, editors and copy programs leave them."""

import io
import struct

import numpy as np
import png
import pytest
from PIL import Image, ImageCms, ImageOps

import movies
from harness import assert_same, instrumented
from samples import (assert_as_reference, assert_names, enlarged, indices, noise, palette,
                     quadrants, write_layer)

SIZE = (48, 32)
ART = palette(40)[indices(*SIZE, 40)]
SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
SWAPPED = SRGB.replace(b"rXYZ", b"_XYZ").replace(b"gXYZ", b"rXYZ").replace(b"_XYZ", b"gXYZ")
EXIF_ORIENTATION = 0x112


def encode(pixels, format, mode=None, **options):
    image, file = Image.fromarray(np.uint8(pixels)), io.BytesIO()
    (image.quantize(dither=0) if mode == "P" else image).save(file, format, **options)
    return file.getvalue()


def show(sign, contents, keys="", size=SIZE, frame=0):
    (sign.path / "art").write_bytes(contents)
    write_layer(sign, f"image = art; {keys}")
    return sign.render(size, frame)


def gif_with_profile(profile):
    plain = encode(ART, "GIF", "P")
    start = 13 + 3 * (2 << (plain[10] & 7))
    blocks = b"".join(bytes([len(part)]) + part
                      for part in (profile[i:i + 255] for i in range(0, len(profile), 255)))
    return plain[:start] + b"!\xff\x0bICCRGBG1012" + blocks + b"\0" + plain[start:]


def bmp_with_profile(profile):
    plain = encode(ART, "BMP")
    pixels = plain[54:]
    header = (struct.pack("<I", 124) + plain[18:54] + bytes(16) + b"DEBM" + bytes(52)
              + struct.pack("<3I", 124 + len(pixels), len(profile), 0))
    body = header + pixels + profile
    return b"BM" + struct.pack("<3I", 14 + len(body), 0, 138) + body


WITH_PROFILE = {
    "png": lambda profile: encode(ART, "PNG", icc_profile=profile),
    "indexed png": lambda profile: encode(ART, "PNG", "P", icc_profile=profile),
    "webp": lambda profile: encode(ART, "WEBP", lossless=True, icc_profile=profile),
    "animated webp": lambda profile: encode(ART, "WEBP", lossless=True, icc_profile=profile,
                                            save_all=True, append_images=[Image.fromarray(~ART)]),
    "tiff": lambda profile: encode(ART, "TIFF", icc_profile=profile),
    "gif": gif_with_profile,
    "bmp": bmp_with_profile,
}


@pytest.mark.parametrize("kind", WITH_PROFILE)
def test_a_colour_profile_applies(sign, kind):
    assert_same(show(sign, WITH_PROFILE[kind](SWAPPED)), ART[..., [1, 0, 2]], tolerance=2)
    assert_same(show(sign, WITH_PROFILE[kind](SRGB)), ART)
    assert sign.check().stderr == ""


def test_a_profile_leaves_alpha_and_indices_alone(sign):
    art = noise(*SIZE, 4)
    expected = np.rint(art[..., [1, 0, 2]] * (art[..., 3:] / 255))
    assert_same(show(sign, encode(art, "PNG", icc_profile=SWAPPED)), expected, tolerance=2)
    numbers, colors = indices(*SIZE, 8), palette(8)
    path = sign.picture("indexed.png", numbers, colors, icc_profile=SWAPPED)
    expected = np.where(numbers[..., None] == 3, 0, colors[numbers][..., [1, 0, 2]])
    assert_same(show(sign, path.read_bytes(), "transparent = 3"), expected, tolerance=2)


def grey_profile():
    """Its values are linear light."""
    tags = {b"wtpt": b"XYZ \0\0\0\0" + SRGB[68:80], b"kTRC": b"curv" + bytes(8)}
    table = b"".join(struct.pack(">4sII", name, 156 + 20 * number, len(body))
                     for number, (name, body) in enumerate(tags.items()))
    body = struct.pack(">I", 2) + table + b"".join(tags.values())
    return struct.pack(">I", 128 + len(body)) + SRGB[4:16] + b"GRAY" + SRGB[20:128] + body


@pytest.mark.parametrize("kind", ["png", "jpeg", "tiff"])
def test_a_grey_profile(sign, kind):
    contents = encode(np.full(SIZE[::-1], 128), kind, icc_profile=grey_profile())
    level = 255 * (1.055 * (128 / 255) ** (1 / 2.4) - 0.055)
    assert_same(show(sign, contents), np.full((*SIZE[::-1], 3), round(level)), tolerance=1)


def test_a_profile_that_cannot_be_applied_is_a_warning(sign):
    assert_same(show(sign, WITH_PROFILE["webp"](SWAPPED[:90])), ART)
    assert_names(sign, sign.check().stderr, "image", "warning", "colour profile", "sRGB")


def exif_after_pixels(contents):
    chunks, file = list(png.Reader(bytes=contents).chunks()), io.BytesIO()
    last = {b"eXIf": 1, b"IEND": 2}
    png.write_chunks(file, sorted(chunks, key=lambda chunk: last.get(chunk[0], 0)))
    return file.getvalue()


ORIENTED = {
    "png": lambda tags: encode(ART, "PNG", exif=tags),
    "indexed png": lambda tags: encode(ART, "PNG", "P", exif=tags),
    "png, told last": lambda tags: exif_after_pixels(encode(ART, "PNG", exif=tags)),
    "webp": lambda tags: encode(ART, "WEBP", lossless=True, exif=tags),
    "animated webp": lambda tags: encode(ART, "WEBP", lossless=True, exif=tags, save_all=True,
                                         append_images=[Image.fromarray(~ART)]),
    "tiff": lambda tags: encode(ART, "TIFF", tiffinfo=dict(tags)),
}


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("kind", ORIENTED)
def test_orientation_applies(sign, kind, orientation):
    stored = Image.fromarray(ART)
    stored.getexif()[EXIF_ORIENTATION] = orientation
    upright = ImageOps.exif_transpose(stored)
    assert_same(show(sign, ORIENTED[kind](stored.getexif()), size=upright.size), upright)


def interlaced_png():
    file = io.BytesIO()
    png.Writer(*SIZE, greyscale=False, interlace=True).write(file, ART.reshape(SIZE[1], -1))
    return file.getvalue()


PATCHES = [movies.Patch(1 + indices(*SIZE, 9, seed)) for seed in range(2)]
NOTES = b"<notes/>" * 9
# A file, and how many bytes at its end hold no pixels.
WHOLE = {
    "png": (encode(ART, "PNG"), 20),
    "interlaced png": (interlaced_png(), 20),
    "jpeg": (encode(ART, "JPEG"), 2),
    "progressive jpeg": (encode(ART, "JPEG", progressive=True), 2),
    "gif": (encode(ART, "GIF", "P"), 2),
    "animated gif": (movies.gif(SIZE, np.c_[palette(10), [255] * 10], PATCHES), 2),
    "commented gif": (encode(ART, "GIF", "P")[:-1] + b"!\xfe\5notes\0;", 8),
    "webp": (encode(ART, "WEBP", xmp=NOTES), 80),
    "animated webp": (encode(ART, "WEBP", xmp=NOTES, save_all=True, duration=100,
                             append_images=[Image.fromarray(~ART)]), 72),
    "tga": (encode(ART, "TGA"), 26),
    "bmp": (encode(ART, "BMP"), 0),
    "tiff": (encode(ART, "TIFF"), 0),
}
# As a phone's motion photo has after the picture.
EXTRA = b"\0\0\0\x18ftypmp42" + bytes(99) + b"\xff\x19\0\0\xff\xd8" + bytes(99) + b"SEFT"


@pytest.mark.parametrize("kind", WHOLE)
def test_what_follows_the_pixels_does_not_matter(sign, kind):
    contents, spare = WHOLE[kind]
    with Image.open(io.BytesIO(contents)) as image:
        image.seek(getattr(image, "n_frames", 1) - 1)
        expected = np.array(image.convert("RGB"))
    cut = [contents[:len(contents) - count] for count in {min(1, spare), spare // 2, spare}]
    ends = {"png": 12, "interlaced png": 12, "jpeg": 2, "progressive jpeg": 2, "gif": 1}
    for variant in [*cut, contents + EXTRA, contents + bytes(500),
                    contents[:len(contents) - ends.get(kind, 0)] + EXTRA]:
        assert_same(show(sign, variant, frame=7), expected)


@pytest.mark.parametrize("kind", [kind for kind in WHOLE if kind not in ("tga", "bmp", "tiff")])
def test_a_file_that_lacks_pixels_is_refused_wherever_it_is_cut(sign, kind):
    contents, spare = WHOLE[kind]
    end = len(contents) - spare - 12
    # Where a frame or a scan begins, and all over.
    places = {at + step for marker in (b"\xff\xda", b"\xff\xc4", b"ANMF", b"!\xf9")
              for step in (1, 3) if (at := contents.rfind(marker, 0, end)) > 0}
    places |= {end, *range(30, end, end // 6)}
    variants = [contents[:place] for place in places]
    if "webp" not in kind:  # which has no checksum, and in which zeros are pixels
        variants += [contents[:end * 3 // 4].ljust(len(contents), b"\0")]
    for number, variant in enumerate(variants):
        (sign.path / str(number)).write_bytes(variant)
    sign.write("".join(f"[layer {n}]\nimage = {n}\n" for n in range(len(variants))))
    assert sign.rejection().count("half-copied") == len(variants)


@pytest.mark.skipif(instrumented(), reason="it would take minutes")
def test_a_jpeg_of_200_megapixels_is_shown_small(sign):
    art = quadrants(2, 2)[..., 0]
    Image.fromarray(art).resize((16320, 12288), Image.NEAREST).save(
        sign.path / "art.jpg", quality=95)
    write_layer(sign, "image = art.jpg; width = 340")
    assert_same(sign.render((340, 256)), quadrants(340, 256)[..., [0, 0, 0]], tolerance=2)


@pytest.mark.parametrize("kind, mode", [("jpeg", None), ("png", None), ("png", "P"), ("webp", None),
                                        ("gif", None), ("tiff", None), ("bmp", None)])
def test_a_grey_photograph_is_enlarged_smoothly(sign, kind, mode):
    (sign.path / "art").write_bytes(encode(indices(16, 12), kind, mode, lossless=True))
    write_layer(sign, "image = art; width = 64; filter = smooth")
    assert_as_reference(sign, (64, 48), tolerance=1)
    smooth = sign.render()
    write_layer(sign, "image = art; width = 64")
    assert_same(sign.render(), smooth)


def test_grey_pixel_art_stays_sharp(sign):
    art = indices(16, 12, 16) * 17
    assert_same(show(sign, encode(art, "PNG"), "width = 64", (64, 48)),
                enlarged(art, 4)[..., None].repeat(3, axis=2))
