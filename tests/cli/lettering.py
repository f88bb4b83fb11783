"""Makes text layers, and finds their ink in a picture."""

import numpy as np

from samples import section

FAMILY = "DejaVu Sans"
WHITE = (255, 255, 255)


def write_text(sign, lines, keys="", size=40, before=""):
    """One layer of text. `lines` may be empty, if `keys` has another source."""
    font = "" if "font" in keys else f"font = {FAMILY}; "
    sign.write(before + section("layer words", f"{font}size = {size}; {keys}")
               + "".join(f"text = {line}\n" for line in lines))


def where(picture, color=None):
    """The pixels of that colour, or all that are not black."""
    return picture.any(axis=2) if color is None else (picture == color).all(axis=2)


def runs(flags, widest_hole=0):
    """(start, end) of each stretch of true values."""
    places = np.flatnonzero(flags)
    parts = np.split(places, np.flatnonzero(np.diff(places) > widest_hole + 1) + 1)
    return [(int(part[0]), int(part[-1]) + 1) for part in parts if len(part)]


def bounds(flags):
    """Left, top, right and bottom; the last two are just outside."""
    rows, columns = np.nonzero(flags)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def cropped(picture):
    left, top, right, bottom = bounds(where(picture))
    return picture[top:bottom, left:right]


def lines_of(picture):
    """The rows of each line of ink."""
    return [picture[start:end] for start, end in runs(where(picture).any(axis=1))]
