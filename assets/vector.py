"""Shapes as SVG text, for the art that is drawn at the screen's own resolution."""

from argparse import ArgumentParser
from collections.abc import Callable, Iterable, Mapping, Sequence
from math import cos, radians, sin, tau
from pathlib import Path
from random import Random

Point = tuple[float, float]
Curve = Callable[[float], float]


def number(value: float) -> str:
    return f"{round(value, 2) + 0:g}"


def element(name: str, *children: str, **attributes: str | float) -> str:
    head = name + "".join(
        f' {key.replace("_", "-")}="{value if isinstance(value, str) else number(value)}"'
        for key, value in attributes.items())
    return f"<{head}>\n{''.join(children)}</{name}>\n" if children else f"<{head}/>\n"


def rect(x: float, y: float, width: float, height: float, fill: str, corner: float = 0) -> str:
    return element("rect", x=x, y=y, width=width, height=height, rx=corner, fill=fill)


def ellipse(x: float, y: float, rx: float, ry: float, fill: str) -> str:
    return element("ellipse", cx=x, cy=y, rx=rx, ry=ry, fill=fill)


def disc(x: float, y: float, radius: float, fill: str) -> str:
    return element("circle", cx=x, cy=y, r=radius, fill=fill)


def ring(x: float, y: float, radius: float, colour: str, width: float) -> str:
    return element("circle", cx=x, cy=y, r=radius, fill="none", stroke=colour, stroke_width=width)


def shape(outline: str, fill: str) -> str:
    return element("path", d=outline, fill=fill)


def line(outline: str, colour: str, width: float) -> str:
    return element("path", d=outline, fill="none", stroke=colour, stroke_width=width,
                   stroke_linecap="round", stroke_linejoin="round")


def through(points: Iterable[Point]) -> str:
    """An outline of straight lines."""
    return "M" + " ".join(f"{round(x, 1) + 0:g},{round(y, 1) + 0:g}" for x, y in points)


def polar(radius: float, degrees: float, origin: Point = (0, 0)) -> Point:
    """Angles run clockwise from straight up."""
    return origin[0] + radius * sin(radians(degrees)), origin[1] - radius * cos(radians(degrees))


def at(x: float, y: float, *shapes: str, scale: float = 1, turn: float = 0,
       mirror: bool = False) -> str:
    transform = f"translate({number(x)} {number(y)})"
    if turn:
        transform += f" rotate({number(turn)})"
    if scale != 1 or mirror:
        transform += f" scale({number(-scale if mirror else scale)} {number(scale)})"
    return element("g", *shapes, transform=transform)


def faded(opacity: float, *shapes: str) -> str:
    return element("g", *shapes, opacity=opacity)


def inside(name: str, outline: str, *shapes: str) -> str:
    """Shapes cut to an outline. Within one picture, a name must always mean the same outline."""
    return (element("clipPath", element("path", d=outline), id=name)
            + element("g", *shapes, clip_path=f"url(#{name})"))


def wrapped(width: float, x: float, y: float, art: str, reach: float = 300) -> str:
    """Art on a strip that repeats: what may hang over one end comes in at the other."""
    return "".join(at(place, y, art) for place in (x - width, x, x + width)
                   if -reach < place < width + reach)


def swell(rng: Random, width: float, level: float, waves: Mapping[int, float]) -> Curve:
    """A rolling line whose ends meet. `waves` gives a height for each count of crests."""
    phases = {count: rng.uniform(0, tau) for count in waves}
    return lambda x: level + sum(height * sin(count * tau * x / width + phases[count])
                                 for count, height in waves.items())


def land(width: int, height: int, top: Curve, fill: str) -> str:
    """Everything under a curve. It runs past the edges, so that they stay opaque at any scale."""
    edge = [(x, top(x)) for x in range(-10, width + 20, 10)]
    return shape(through([(-10, height + 10), *edge, (width + 10, height + 10)]), fill)


def mix(first: str, second: str, amount: float) -> str:
    pairs = zip(bytes.fromhex(first[1:]), bytes.fromhex(second[1:]))
    return "#" + bytes(round(a + (b - a) * amount) for a, b in pairs).hex()


def picture(width: int, height: int, *shapes: str) -> str:
    return element("svg", *shapes, xmlns="http://www.w3.org/2000/svg", width=width, height=height,
                   viewBox=f"0 0 {width} {height}")


def sheet(width: int, height: int, frames: Sequence[str]) -> str:
    return picture(width * len(frames), height,
                   *(at(i * width, 0, frame) for i, frame in enumerate(frames)))


def save(folder: str, description: str, pictures: Mapping[str, str]) -> None:
    """The command line of an art script."""
    parser = ArgumentParser(description=description)
    parser.add_argument("outdir", nargs="?", type=Path, default=Path(__file__).parent / folder,
                        help=f"where to write the pictures (default: {folder}/ beside this script)")
    outdir = parser.parse_args().outdir
    outdir.mkdir(parents=True, exist_ok=True)
    for name, text in pictures.items():
        (outdir / f"{name}.svg").write_text(text, encoding="utf-8")
