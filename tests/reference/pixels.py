"""Arithmetic on pictures: integer arrays of rows x columns x RGBA."""

from fractions import Fraction

import numpy as np


def divide(dividend, divisor):
    """To the nearest integer, a half going up."""
    return (2 * dividend + divisor) // (2 * divisor)


def premultiply(picture, opacity=Fraction(1)):
    picture = np.asarray(picture, np.int64)
    weighted = picture * picture[..., 3:]
    weighted[..., 3] = picture[..., 3] * 255
    return divide(weighted * opacity.numerator, 255 * opacity.denominator)


def blend(screen, layer):
    """For an alpha of 0 or 255 this is (screen AND mask) OR picture."""
    return layer[..., :3] + (screen * (255 - layer[..., 3:]) + 127) // 255


def fade(old, new, elapsed):
    """Two screens, when that share of the fade's time has gone by."""
    weight = min(divide(255 * elapsed.numerator, elapsed.denominator), 255)
    return (np.asarray(old, int) * (255 - weight) + np.asarray(new, int) * weight + 127) // 255


def count_colors(picture):
    return len(np.unique(picture @ (256 ** np.arange(4))))


def nearest(picture, size):
    for axis, shown in zip((1, 0), size):
        columns = (2 * np.arange(shown) + 1) * picture.shape[axis] // (2 * shown)
        picture = picture.take(columns, axis)
    return picture


def smooth_weights(source, shown, wraps):
    """How much each of `source` pixels gives to each of `shown`."""
    weights = np.zeros((shown, source))
    step = source / shown
    for i in range(shown):
        if shown < source:
            edges = np.clip(np.arange(source + 1), i * step, (i + 1) * step)
            weights[i] = np.diff(edges) / step
            continue
        before, part = divmod((i + 0.5) * step - 0.5, 1)
        for j, weight in (int(before), 1 - part), (int(before) + 1, part):
            weights[i, j % source if wraps else min(max(j, 0), source - 1)] += weight
    return weights


def smooth(picture, size, wraps):
    for axis, shown, wrap in zip((1, 0), size, wraps):
        weights = smooth_weights(picture.shape[axis], shown, wrap)
        picture = np.moveaxis(np.tensordot(weights, picture, (1, axis)), 0, axis)
    return np.floor(picture + 0.5).astype(np.int64)


def gradient(top, bottom, size):
    width, height = size
    last = max(height - 1, 1)
    row = np.arange(height)[:, None, None]
    return divide(top * (last - row) + bottom * row, last).repeat(width, axis=1)


def pick(picture, columns, rows):
    """The given columns and rows; those outside the picture are clear."""
    height, width = picture.shape[:2]
    inside = ((rows >= 0) & (rows < height))[:, None] & (columns >= 0) & (columns < width)
    return picture[rows.clip(0, height - 1)][:, columns.clip(0, width - 1)] * inside[..., None]


def centered(picture, size):
    """In the middle of a box, which crops it or leaves clear space around it."""
    return pick(picture, *(np.arange(box) - (box - own) // 2
                           for box, own in zip(size, picture.shape[1::-1])))
