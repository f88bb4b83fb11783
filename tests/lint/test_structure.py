"""Which part of daemon/ may use which."""

import graphlib
import json
import re
import subprocess
from pathlib import Path

import pytest

from harness import BUILD, ROOT

SOURCES = {str(path.relative_to(ROOT / "daemon")): path.read_text()
           for path in sorted(ROOT.glob("daemon/**/*.[ch]"))}

MODEL = {"base", "compose", "config", "scene"}
# What runs on the loop cannot reach source/, text/ or decode/, so it cannot do their slow work.
# They cannot reach play/ or output/, so they cannot change what is showing.
MAY_INCLUDE = {
    "base": set(),
    **{leaf: {"base"} for leaf in ("compose", "config", "decode", "input", "text")},
    "decode/codec": {"base", "decode"},
    "output": {"base", "input"},
    "scene": MODEL,
    "source": MODEL | {"decode", "text"},
    "play": MODEL | {"input", "output"},
    "ipc": MODEL | {"output", "play"},
    "service": MODEL | {"input", "ipc", "output", "play", "source"},
    "cli": MODEL | {"input", "ipc", "output", "play", "service", "source"},
}
OWNERS = {"service/displays", "service/refresh", "service/reload"}


def includes_of(name):
    return re.findall(r'^#include "(.*)"', SOURCES[name], re.M)


def folder_of(name):
    """The codecs count apart from their client, which must not include them."""
    return "decode/codec" if name.startswith("decode/codec/") else name.split("/")[0]


def test_includes_point_down():
    for name in SOURCES:
        own = folder_of(name)
        assert set(map(folder_of, includes_of(name))) <= MAY_INCLUDE[own] | {own}, name


def test_only_the_daemon_knows_the_owners():
    for name in SOURCES:
        own = name[:-2]
        known = {included[:-2] for included in includes_of(name)} & OWNERS
        assert own == "service/daemon" or known <= {own}, name


def assert_no_circle(graph):
    assert any(graph.values())
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        pytest.fail(" is used by ".join(error.args[1]))


def test_no_headers_include_each_other():
    assert_no_circle({name: includes_of(name) for name in SOURCES})


def test_no_files_use_each_other():
    """By the linker's symbols, which also show what is declared in another file's header."""
    homes, needs = {}, {}
    for unit in json.loads((BUILD / "compile_commands.json").read_text()):
        source = (BUILD / unit["file"]).resolve()
        if not source.is_relative_to(ROOT / "daemon"):
            continue
        listing = subprocess.run(["nm", "--extern-only", "--portability", BUILD / unit["output"]],
                                 capture_output=True, text=True, check=True).stdout
        name = str(Path(source.parent.name, source.name))
        for symbol, kind, *_ in map(str.split, listing.splitlines()):
            if kind == "U":
                needs.setdefault(name, set()).add(symbol)
            else:
                homes[symbol] = name
    assert_no_circle({name: {homes[symbol] for symbol in symbols if symbol in homes}
                      for name, symbols in needs.items()})
