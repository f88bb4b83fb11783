"""A slow and plain statement of the pixels that parallaxd must show.

It follows the rules for pixels and motion, and shares no code or method with the daemon: it reads
the INI file and the pictures itself, and works on whole arrays and exact fractions.
"""

from pathlib import Path

from .scene import Scene

DEMO = Path(__file__).resolve().parents[2] / "config/parallaxd.ini"


def render(ini, size, frame=0, rate=60, panel=False):
    """What `parallaxctl render` must give, as rows x columns x RGB."""
    return Scene(ini, size, rate).frame(frame, panel)


def demo_frame(size, offsets_or_frame=0):
    """The installed demo, at a frame number or at offsets such as {"cars": 12, ...}."""
    return render(DEMO, size, offsets_or_frame)
