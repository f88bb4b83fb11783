"""Lettering by Pillow, which shares no layout code with the daemon. The two hint differently, so
their results are alike and not the same."""

import subprocess

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont


def font(family, em):
    path = subprocess.run(["fc-match", "--format=%{file}", family], capture_output=True, text=True,
                          check=True).stdout
    return ImageFont.truetype(path, em)


def lettering(words, family, em):
    """The coverage of one line, from 0 to 255, cropped to its ink."""
    canvas = Image.new("L", (em * (len(words) + 2), em * 3))
    ImageDraw.Draw(canvas).text((em, em), words, 255, font(family, em))
    return np.array(canvas.crop(canvas.getbbox()))


def unlikeness(first, second):
    """Of two cropped letterings: 0 if they are the same, and 1 if no ink coincides."""
    size, blur = first.shape[::-1], ImageFilter.GaussianBlur(1.5)
    first, second = (np.array(Image.fromarray(ink).resize(size).filter(blur), int)
                     for ink in (first, second))
    return np.abs(first - second).sum() / (first + second).sum()
