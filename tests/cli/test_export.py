"""The animated outputs of `parallaxctl render`."""

from fractions import Fraction

import numpy as np
import pytest
from PIL import Image, ImageSequence

import reference
from harness import assert_same
from samples import sprite, write_layer

SIZE = (33, 21)
FRAMES = range(5, 17)
RANGE = ["--size", "33x21", "--frame", FRAMES[0], "--frames", len(FRAMES)]


@pytest.fixture(autouse=True)
def scene(sign):
    sign.picture("art.png", sprite(19, 13))
    write_layer(sign, "image = art.png; speed = 1 px/frame", "background = teal", "rotate = 90")


def ycbcr(rgb):
    """BT.601, in the limited range: what players assume of a stream that does not say."""
    luma = rgb @ [0.299, 0.587, 0.114]
    return np.dstack([16 + luma * 219 / 255,
                      128 + (rgb[..., 2] - luma) / 1.772 * 224 / 255,
                      128 + (rgb[..., 0] - luma) / 1.402 * 224 / 255]).round()


@pytest.mark.parametrize("rate", [50, 60])
def test_webp(ctl, sign, rate):
    assert ctl("render", sign.ini, "-o", sign.path / "out.webp", "--rate", rate,
               *RANGE).returncode == 0
    elapsed_ms = 0
    with Image.open(sign.path / "out.webp") as movie:
        assert (movie.n_frames, movie.info["loop"]) == (len(FRAMES), 0)
        for frame, picture in zip(FRAMES, ImageSequence.Iterator(movie)):
            assert_same(picture.convert("RGB"), reference.render(sign.ini, SIZE, frame))
            elapsed_ms += picture.info["duration"]
    assert elapsed_ms == 1000 * len(FRAMES) // rate


def test_y4m(ctl, sign):
    options = [*RANGE, "--rate", "59.94", "--panel"]
    assert ctl("render", sign.ini, "-o", sign.path / "out.y4m", *options).returncode == 0
    stream = ctl("render", sign.ini, "-o", "-", *options, text=False).stdout
    assert stream == (sign.path / "out.y4m").read_bytes()

    header, body = stream.split(b"\n", 1)
    magic, *words = header.decode().split()
    fields = {word[0]: word[1:] for word in words}
    assert (magic, fields["W"], fields["H"], fields["C"]) == ("YUV4MPEG2", "33", "21", "444")
    assert round(Fraction(fields["F"].replace(":", "/")), 2) == Fraction("59.94")
    for frame, record in zip(FRAMES, np.frombuffer(body, np.uint8).reshape(len(FRAMES), -1)):
        assert record[:6].tobytes() == b"FRAME\n"
        assert_same(np.dstack(record[6:].reshape(3, *SIZE[::-1])),
                    ycbcr(reference.render(sign.ini, SIZE, frame, panel=True)), tolerance=1)
