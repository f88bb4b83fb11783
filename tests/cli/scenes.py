"""Scenes of one colour each, which are named after it."""

from PIL import ImageColor

from samples import section

NAMES = {ImageColor.getrgb(name): name for name in ("red", "lime", "blue", "white", "black")}


def scenes(**keys):
    """INI text: scenes(red="when = Mon", blue="")."""
    return "".join(section(f"scene {name}", f"layers = {name}; {own}")
                   + section(f"layer {name}", f"fill = {name}") for name, own in keys.items())


def color_of(picture):
    assert (picture == picture[0, 0]).all()
    color = tuple(picture[0, 0].tolist())
    return NAMES.get(color, color)
