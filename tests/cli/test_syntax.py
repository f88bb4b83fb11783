"""INI files as people write them, and the messages about those that are wrong."""

import json
import os
import re
import socket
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
    "unseen-marks": CLEAN.replace("\n", "\u200b\n\v").replace("= sky", "= \u202asky"),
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
    ("speed = \x9b2J", '"?2J" is not a speed'),
    ("mask = art\\sky.png", "no such file; write / between folders"),
    ("[sky]", "3: [sky]: unknown section; write [layer NAME], [scene]"),
    ("tap = shwo a", '3: [layer a] tap: "shwo a" is not an action'),
    ("tap = shwo a", 'did you mean "show"?'),
    ("tap = show lnuch\n[scene lunch]",
     '3: [layer a] tap: there is no [scene lnuch]; did you mean "lunch"?'),
    ("[tile t]\nimage = sky.png\nchar = ABCDEFGH/I/J/K\n[layer m]\nmap = map.txt",
     '5: [tile t] char: "ABCDEFGH/I/J/K" is not a tile\'s characters'),
    # Displays and walls.
    ("[display l]\n[display l]", "4: [display l]: is already on line 3"),
    ("[display l]\n[display]", "4: [display]: needs a name beside other displays"),
    ("[display l]\nconector = DP-1", '4: [display l] conector: unknown key; did you mean "connec'),
    ("[display l]\nmode = atuo", '4: [display l] mode: "atuo" is not a mode'),
    ("[display l]\nhost =", '4: [display l] host: "" is not a name'),
    ("[display l]\nscenes = day, nihgt\n[scene day]\nlayers = a\n[scene night]\nlayers = a\n"
     "[display r]", '4: [display l] scenes: there is no [scene nihgt]; did you mean "night"?'),
    ("[display l]\nleft = 10", "4: [display l] left: is a place on a wall, but there is no [wall]"),
    ("[display l]\ntop = 90\n[wall]\nsize = 99x90", "4: [display l] top: is outside the wall of"),
    ("[display l]\nspeed = 1", "speed: unknown key here; it belongs under [layer] or [tile]"),
    ("[wall]", '3: [wall]: needs "size"'),
    ("[wall w]", "3: [wall w]: takes no name; write [wall]"),
    ("[wall]\nsize = 5760", '4: [wall] size: "5760" is not a size; write WIDTHxHEIGHT'),
    ("[wall]\nsize = 99x90\n[input]\ndrag = yes", "6: [input] drag: a wall follows the clock"),
    # Scenes.
    ("[scene s]\nlayers = a\n[scene t]", "5: [scene t] layers: is needed where there are several"),
    ("[scene s]\nlayers = a, A", '4: [scene s] layers: there is no [layer A]; did you mean "a"?'),
    ("[scene s]\nlayers = a, a", "4: [scene s] layers: names a twice"),
    ("[scene s]\nlayers = ,, a", '4: [scene s] layers: ",, a" is not a list of names'),
    ("[scene s]\nduration = 5m", '4: [scene s] duration: "5m" is not a duration of 100ms or more'),
    ("[scene s]\nfade = -1", '4: [scene s] fade: "-1" is not a duration; write 500ms, 20s'),
    ("[scene s]\nfade = 0,5s", "numbers take a decimal point"),
    # A mistake in the defaults is told once, where it is.
    ("[scene]\nlayers = a, b\n[scene s]\n[scene t]", "4: [scene] layers: there is no [layer b]"),
    ("[scene]\nlayers =\n[scene s]\n[scene t]", '4: [scene] layers: "" is not a list of names'),
    ("[scene]\nlayers = a\npalette = x\n[scene s]\n[scene t]", "5: [scene] palette: "),
    ("[scene]\nscale = 2\nwidth = 9\n[scene s]", "4: [scene] scale: cannot stand beside"),
    ("[scene]\nscale = 2\nwidth = 9\n[scene s]\nscale = 1", "4: [scene] scale: cannot stand"),
    # Time windows.
    ("[scene s]\nwhen = Sat\nwhen = 9-17", '5: [scene s] when: "9-17" is not a time window; write'),
    ("[scene s]\nwhen = Mon-Fir 9:00-17:00", 'did you mean "Fri"?'),
    ("[scene s]\nwhen = Tues, Wendsday", 'did you mean "Wednesday"?'),
    ("[scene s]\nwhen = nevr", 'did you mean "never"?'),
    ("[scene s]\nwhen = never\nwhen = Sat", '4: [scene s] when: "never" cannot stand beside'),
    ("[scene s]\nwhen = 2027-02-29", "the calendar has no such date"),
    ("[scene s]\nwhen = 2027-12-24..2027-01-06", "its last date is before its first"),
    ("[scene s]\nwhen = Mon 2027-12-01", "none of its dates falls on one of its days"),
    ("[display]\nhours = 18:00-26:00", '4: [display] hours: "18:00-26:00" is not a time window: a'),
    ("[display]\nhours = 00:00-00:00", "a whole day is 00:00-24:00"),
    ("[display]\nhours = 9:00-12:00, 14:00-18:00", "each window takes a line of its own"),
    # Text.
    ("text = x", '3: [layer a] text: cannot stand beside "image" on line 2'),
    ("font = Serif", '3: [layer a] font: needs "text" or "text_file" or "clock" beside it'),
    ("[layer t]\ntext = x\nclock = %H", '5: [layer t] clock: cannot stand beside "text" on line 4'),
    ("[layer t]\nclock = hh:mm", '4: [layer t] clock: "hh:mm" is not a clock\'s format; write one'),
    ("[layer t]\ntext = x\ncolour = red", '5: [layer t] colour: unknown key; did you mean "color"'),
    ("[layer t]\ntext = x\ncolors = red", '5: [layer t] colors: unknown key; did you mean "color"'),
    ("[layer t]\ntext = x\nsize = 12pt", '5: [layer t] size: "12pt" is not a length above 0'),
    ("[layer t]\ntext = x\npadding = -1", '5: [layer t] padding: "-1" is not a length of 0 or'),
    ("[layer t]\ntext = x\nalign = centre", 'did you mean "center"?'),
    ("[layer t]\ntext = x\noutline = 2 blakc", 'did you mean "black"?'),
    ("[layer t]\ntext = x\nmarkup = ture", '5: [layer t] markup: "ture" is not an answer; write '
     'yes or no; did you mean "true"?'),
    ("[layer t]\ntext = <b>x\nmarkup = yes", "4: [layer t] text: is not Pango markup"),
    # Input.
    ("[input]\n[input]", "4: [input]: is already on line 3"),
    ("[input]\nidle = 0", '4: [input] idle: "0" is not a duration of 100ms or more'),
    ("[input]\ntap = show x", "4: [input] tap: there is no [scene x]"),
    ("[input]\nkey.up = show x", "4: [input] key.up: there is no [scene x]"),
    ("[input]\nkey.up = prevous", '4: [input] key.up: "prevous" is not an action'),
    ("[input]\nkey.rihgt = next", '4: [input] key.rihgt: no key or button has this name; did you '
     'mean "right"?'),
    ("[input]\nkey. = next", "4: [input] key.: no key or button has this name; write the kernel's"),
    ("[input]\nkey.up = next\nKEY.KEY_UP = next", "5: [input] KEY.KEY_UP: is already set on line"),
]


@pytest.mark.parametrize("lines, message", MISTAKES)
def test_mistake_gets_one_message(sign, lines, message):
    (sign.path / "map.txt").write_text(" ")
    sign.write(f"[layer a]\nimage = sky.png\n{lines}\n")
    [line] = sign.rejection().splitlines()
    assert line.startswith(f"{sign.ini}:") and message in line


def test_file_for_other_machines_only(sign):
    sign.write("[layer a]\nfill = red\n[display l]\nhost = elsewhere.invalid\n")
    problem, advice = sign.rejection().splitlines()
    assert problem == (f"{sign.ini}:4: [display l] host: no display is for this machine, "
                       f'whose name is "{socket.gethostname()}"')
    assert "--display" in advice


def test_every_key_of_a_sign_has_a_good_value(sign):
    sign.write(f"""
        [wall]
        size = 3900x1080
        [display here]
        host = {socket.gethostname().upper()}
        device = /dev/dri/card1
        connector = HDMI-A-1
        mode = 1920x1080@59.94
        rotate = 180
        margin = 2%
        left = 1980
        top = 0
        hours = Mon-Fri 07:00-19:00
        hours = Sat,Sun
        scenes = all day, lunch
        [display there]
        host = elsewhere.invalid
        [scene]
        layers = words
        fade = 0
        [scene all day]
        [scene lunch]
        when = Mon-Fri 11:00-15:00
        when = 2027-12-01..2027-12-26
        duration = 5min
        [layer words]
        clock = %H:%M
        font = DejaVu Sans Bold
        size = 5%
        color = Gold
        align = right
        outline = 2 black
        background = #0008
        padding = 4
        markup = off
        depth = 50%
        tap = show all day
        [input]
        drag = no
        tap = next
        key.left = previous
        key.btn_left = resume
        key.1 = show lunch
        idle = 1h
        console = yes
    """)
    result = sign.check()
    assert (result.returncode, result.stderr) == (0, "")
    assert re.findall(r"(?:display|scene) (.*):", result.stdout) == ["here", "all day", "lunch"]


INHERITING = """
    [scene own]
    background = blue
    height = 24
    when = Sat
    [scene]
    background = red
    scale = 3
    layers = dot
    when = Mon
    when = Wed
    [scene heir]
    [scene rest]
    background = lime
    when = Tue, Thu-Fri, Sun
    [layer dot]
    fill = white
    width = 1
    height = 1
"""


@pytest.mark.parametrize("day, background, scale", [
    (1, (255, 0, 0), 3), (2, (0, 255, 0), 3), (3, (255, 0, 0), 3), (6, (0, 0, 255), 2)])
def test_scenes_inherit_what_they_do_not_say(sign, day, background, scale):
    sign.write(INHERITING)
    expected = np.full((48, 64, 3), background)
    expected[-scale:, :scale] = 255
    assert_same(sign.render((64, 48), 0, "--date", f"2027-03-0{day}T12:00:00"), expected)


SCOTLAND = "\U0001f3f4" + "".join(chr(0xe0000 + ord(c)) for c in "gbsct\x7f")


@pytest.mark.parametrize("written, meant", [
    ("9-5 ; closed # Sunday", "9-5 ; closed # Sunday"), ('"  in"', "  in"), ("a=b: c", "a=b: c"),
    ('"Fish" and "Chips"', '"Fish" and "Chips"'), ('""Best""', '"Best"'), ('12" pie', '12" pie'),
    ("\u200fab!", "\u200fab!"), (SCOTLAND, SCOTLAND), ("a\ntext =\nTEXT = b", "a\n\nb")])
def test_text_is_read_like_a_text_file(sign, written, meant):
    (sign.path / "words.txt").write_text(meant, encoding="utf-8")
    sign.write("[layer a]\nsize = 16\ntext_file = words.txt\n")
    expected = sign.render((240, 64))
    sign.write(f"[layer a]\nsize = 16\ntext = {written}\n")
    assert expected.any()
    assert_same(sign.render((240, 64)), expected)


SAVED_OTHERWISE = {
    "bom": lambda text: ("\ufeff" + text).encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "no-last-newline": lambda text: text.rstrip().encode(),
    "empty-last-lines": lambda text: (text + "\n\n").encode(),
}
USES_MAP = "[layer a]\nmap = file\n[tile t]\nchar = é\nimage = dots.png\n"
USES_PALETTE = "[scene]\npalette = file\n[layer a]\nimage = dots.png\n"
USES_TEXT = "[layer a]\ntext_file = file\nsize = 12\n"
GIMP = "GIMP Palette\nName: Été\n#\n255   0   0\tRed\n  0   0 255\tBleu foncé\n"


@pytest.fixture
def side_file(sign):
    sign.picture("dots.png", [[0, 1], [1, 1]], [(9, 9, 9), (99, 99, 99)])
    return sign.path / "file"


@pytest.mark.parametrize("saved", SAVED_OTHERWISE)
@pytest.mark.parametrize("ini", [USES_MAP, USES_PALETTE], ids=["map", "palette"])
def test_other_files_may_be_saved_in_any_way(sign, side_file, ini, saved):
    side_file.write_bytes(SAVED_OTHERWISE[saved](" é\né\n" if ini == USES_MAP else GIMP))
    sign.write(ini)
    expected = np.zeros((16, 16, 3), int)
    if ini == USES_MAP:
        expected[:8, 8:] = expected[8:, :8] = np.tile([[9, 99], [99, 99]], (4, 4))[..., None]
    else:
        expected[-2:, :2] = [[(255, 0, 0), (0, 0, 255)], [(0, 0, 255)] * 2]
    assert_same(sign.render((16, 16)), expected)


@pytest.mark.parametrize("ini, contents, message", [
    (USES_MAP, b"\n\n", "has no cells"),
    (USES_MAP, "é\né".encode("latin-1"), "line 1 is not UTF-8 text"),
    (USES_MAP, "é\né\té".encode(), 'file:2: no [tile] has the character "\\t" in column 2'),
    (USES_MAP, "é\u200b".encode(), 'file:1: no [tile] has the character "U+200B" in column 2'),
    (USES_TEXT, "Soup".encode("utf-16"), "line 1 is not UTF-8 text; save the file as UTF-8"),
    (USES_PALETTE, GIMP.encode("utf-16"), "is not a GIMP .gpl or JASC .pal file in UTF-8"),
    (USES_PALETTE, b"GIMP Palette\n0 0 0\n1,2,3\n", "line 3 is not a colour"),
    (USES_PALETTE, b"GIMP Palette\n" + b"0 0 0\n" * 257, "line 258: a palette has at most 256"),
    (USES_PALETTE, b"JASC-PAL\n0100\n3\n0 0 0\n1 1 1\n", "promises 3 colours, but there are 2"),
    (USES_PALETTE, b"\x89PNG\r\n\x1a\n", "damaged or half-copied PNG"),
], ids=lambda value: repr(value)[:20])
def test_other_file_that_is_wrong(sign, side_file, ini, contents, message):
    side_file.write_bytes(contents)
    sign.write(ini)
    [line] = sign.rejection().splitlines()
    assert line.startswith(f"{sign.ini}:2: ") and message in line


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
    ("transparent = #010203", "no pixel"), ("[tile t]\nchar = t\nimage = sky.png", "no map uses"),
    ("[layer b]\nfill = red\n[scene s]\nlayers = b", "no scene has this layer"),
    ("[scene]\nlayers = a\n[scene s]\n[scene t]\n[display]\nscenes = s", "no display has this")])
def test_what_does_nothing_is_warned_of(sign, line, warning):
    sign.write(f"[layer a]\nimage = sky.png\n{line}\n")
    result = sign.check()
    assert result.returncode == 0 and "warning: " in result.stderr and warning in result.stderr


@pytest.mark.parametrize("arguments", [
    "", "chek", "check a b", "check --panel", "check --size 0x0", "check --rate x", "render",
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
