#!/usr/bin/python3
"""Draw the demo art, a city at dusk, as five indexed PNGs on one palette."""

from argparse import ArgumentParser
from pathlib import Path
from random import Random

from sky import draw_sky
from street import draw_street
from traffic import draw_traffic

SEED = 1996


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("outdir", nargs="?", type=Path, default=Path(__file__).parent / "city",
                        help="where to write the pictures (default: city/ beside this script)")
    outdir = parser.parse_args().outdir
    outdir.mkdir(parents=True, exist_ok=True)
    # Each layer gets its own generator, so editing one leaves the others as they are.
    draw_sky(Random(SEED)).picture().save(outdir / "clouds.png")
    for name, draw in (("buildings", draw_street), ("cars", draw_traffic)):
        layer = draw(Random(SEED))
        layer.picture().save(outdir / f"{name}.png")
        layer.mask().save(outdir / f"{name}-mask.png")


if __name__ == "__main__":
    main()
