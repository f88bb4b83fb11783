"""INI files as people write them, and the messages about those that are wrong."""

import json
import os
import subprocess

import numpy as np
import pytest

import reference
from harness import BUILD, PARALLAXD, assert_same

CLEAN = "[scene]\nbackground = #102030\n[layer sky]\nimage = sky.png\nspeed = 2 px/frame\n"


@pytest.fixture(autouse=True)
def sky(sign):
    return sign.picture("sky.png", np.random.default_rng(1).integers(0, 256, (20, 30, 3)))


SPELLINGS = {
    "bom": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "no-last-newline": CLEAN.rstrip(),
    "indented": CLEAN.replace("\n", "\n \t  "),
    "capitals": "[SCENE]\nBackground=#102030\n[Layer sky]\nIMAGE=sky.png\nSpeed=2 PX/Frame\n",
    "comments": "# a\n; b\n" + CLEAN.replace("\n", " ; c = d\n", 3).replace("frame", "frame # e"),
    "quotes": CLEAN.replace("sky.png", '"sky.png" ; "x"').replace("#102030", '"#102030"'),
    "no-break-spaces": CLEAN.replace(" ", "\u00a0"),
    "long-lines": "; " + "x" * 5000 + "\n" + CLEAN.replace("sky.png", "./" * 400 + "sky.png"),
    "long-name": CLEAN.replace("[layer sky]", f"[ layer  {'s' * 500} ]"),
    "empty-section": "[display]\n" + CLEAN,
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_spelling_makes_no_difference(sign, spelling):
    sign.write(CLEAN)
    expected = reference.render(sign.ini, (64, 48), 7)
    sign.ini.write_bytes(SPELLINGS[spelling].encode())
    assert_same(sign.render(frame=7), expected)


@pytest.mark.parametrize("name, written", [
    ("a;b#c.png", "a;b#c.png"), ("a ; b.png", '"a ; b.png"'), ("no #1.png", "no #1.png"),
    ("a=b: é.png", "a=b: é.png")])
def test_file_names(sign, sky, name, written):
    sky.rename(sign.path / name)
    sign.write(f"[layer a]\nimage = {written}\n")
    assert sign.check().returncode == 0


MISTAKES = [
    ("speed = fast", '3: [layer a] speed: "fast" is not a speed; write 120 px/s or 2 px/frame'),
    ("speed = 1,5", "numbers take a decimal point"),
    ("speed =", '3: [layer a] speed: "" is not a speed'),
    ("sped = 1", '3: [layer a] sped: unknown key; did you mean "speed"?'),
    ("color_mode = auto", "3: [layer a] color_mode: unknown key here; it belongs under [scene]"),
    ("repeat = bohth", 'did you mean "both"?'),
    ("transparent = magneta", 'did you mean "magenta"?'),
    ("image = sky.png", "3: [layer a] image: is already set on line 2"),
    ("mask = Sky.pgn", 'Sky.pgn: no such file; did you mean "sky.png"?'),
    ("mask = .", "is a folder"),
    ("left = 1\nright = 2", '4: [layer a] right: cannot stand beside "left" on line 3'),
    ("fps = 5", '3: [layer a] fps: needs "frames" beside it'),
    ("just words", '3: this line is not "key = value"'),
    ("[layer a]", "3: [layer a]: is already on line 1"),
    ("[layer b]", '3: [layer b]: needs "image" or'),
    ("[layer]", "3: [layer]: needs a name"),
    ("[lyaer b]\nimage = x", '3: [lyaer b]: unknown section; did you mean "layer"?'),
    ("[layer b\nimage = x", "3: this section's head lacks its closing ]"),
    ("[scene]\nscale = 2\nheight = 5", '4: [scene] scale: cannot stand beside "height"'),
    ("[scene]\nheight = 0", '4: [scene] height: "0" is not a number above 0'),
    ("[display]\nmargin = 50%", "4: [display] margin: leaves nothing of a 1920x1080 screen"),
    ("speed = %s%n\x1b[2J", '"%s%n?[2J" is not a speed'),
]


@pytest.mark.parametrize("lines, message", MISTAKES)
def test_mistake_gets_one_message(sign, lines, message):
    sign.write(f"[layer a]\nimage = sky.png\n{lines}\n")
    [line] = sign.rejection().splitlines()
    assert line.startswith(f"{sign.ini}:") and message in line


@pytest.mark.parametrize("contents, message", [
    (b"", "1: there is no layer"),
    (b"speed = 1\n[layer a]\nfill = red\n", "1: speed: stands before any section"),
    (b"[layer a]\n; caf\xe9\n", "2: this is not UTF-8"),
    (CLEAN.encode("utf-16"), "1: this is not UTF-8"),
    (b"[layer a]\nfill = red\0blue\n", "2: this is not UTF-8"),
])
def test_file_that_is_wrong_as_a_whole(sign, contents, message):
    sign.ini.write_bytes(contents)
    assert f"{sign.ini}:{message}" in sign.rejection()


def test_all_problems_come_in_one_run_and_in_order(sign):
    sign.write("[layer a]\nimage = no.png\nspeed = x\n[layer b]\nimage = gone.png\ncolour = 1\n")
    assert [line.split(":")[1] for line in sign.rejection().splitlines()] == ["2", "3", "5", "6"]


@pytest.mark.parametrize("line, warning", [
    ("gap = 4", "does not repeat"), ("left = 5000", "wholly outside"),
    ("transparent = #010203", "no pixel"), ("[tile t]\nchar = t\nimage = sky.png", "no map uses")])
def test_what_does_nothing_is_warned_of(sign, line, warning):
    sign.write(f"[layer a]\nimage = sky.png\n{line}\n")
    result = sign.check()
    assert result.returncode == 0 and "warning: " in result.stderr and warning in result.stderr


@pytest.mark.parametrize("arguments", [
    "", "chek", "check a b", "check --json", "check --size 0x0", "check --rate x", "render",
    "render -o a.bmp", "render -o a.png --frames 2", "render -o a.png --frame -1", "screenshot",
    "status extra", "--nonsense"])
def test_wrong_usage(ctl, arguments):
    result = ctl(*arguments.split())
    assert result.returncode == 2 and "--help" in result.stderr


def test_help_and_version(ctl):
    assert "screenshot OUT.png" in ctl("--help").stdout
    version = ctl("--version").stdout.split()[1]
    assert subprocess.check_output([PARALLAXD, "--version"], text=True).split()[1] == version


def test_bench_names_the_path_and_the_kernels(sign, ctl):
    sign.write("[scene]\ncolor_mode = indexed\n[layer a]\nfill = red\n")
    result = ctl("bench", sign.ini, "--json", "--frames", 3, env={"PARALLAXD_SIMD": "scalar"})
    timing = json.loads(result.stdout)
    assert (timing["color_path"], timing["kernels"], timing["frames"]) == ("indexed", "scalar", 3)
    assert timing["ms_per_frame"] > 0


def test_failed_render_keeps_the_old_file(sign, ctl):
    sign.write("[layer a]\nfill = red\n")
    (sign.path / "out.webp").write_text("precious")
    result = ctl("render", sign.ini, "-o", sign.path / "out.webp", "--size", "16384x1")
    assert result.returncode == 1
    assert sorted(os.listdir(sign.path)) == ["out.webp", "sign.ini", "sky.png"]
    assert (sign.path / "out.webp").read_text() == "precious"


@pytest.mark.skipif(not (BUILD / "build.ninja").exists(), reason="these programs are wrappers")
def test_install_keeps_an_edited_file(tmp_path):
    install = ["meson", "install", "-C", BUILD, "--no-rebuild", "--quiet", "--destdir", tmp_path]
    subprocess.run(install, check=True)
    ini = tmp_path / "etc/parallaxd/parallaxd.ini"
    pictures = [word for word in ini.read_text().split() if word.endswith(".png")]
    assert len(pictures) == 5 and all((tmp_path / path[1:]).exists() for path in pictures)
    ini.write_text("edited")
    subprocess.run(install, check=True)
    assert ini.read_text() == "edited"
