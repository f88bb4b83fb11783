"""The recipes of docs/many-players.md, which are kept nowhere else."""

import re

from harness import ROOT

TEXT = (ROOT / "docs/many-players.md").read_text()


def block(opening):
    """The one literal block that starts so."""
    [found] = [text for text in re.findall(r"^```\w+\n(.*?)^```", TEXT, re.M | re.S)
               if text.startswith(opening)]
    return found


def metrics():
    """{name: its labels}, by the table."""
    rows = re.findall(r"^\| `(parallaxd_\w+)` \|(.*?)\|", TEXT, re.M)
    return {name: set(re.findall(r"`(\w+)`", labels)) for name, labels in rows}
