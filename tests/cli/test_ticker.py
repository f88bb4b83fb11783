"""Text that moves."""

import subprocess

import numpy as np
import pytest

from harness import PARALLAXCTL, assert_same, kernel_figure, skip_if_instrumented
from lettering import FAMILY, bounds, cropped, runs, where, write_text
from reference.text import font
from samples import ROTATIONS, assert_names, prose, section

SIZE = (400, 60)


@pytest.mark.parametrize("keys, gap", [("", 40), ("gap = 25", 25)])
def test_lines_are_joined_a_gap_apart(sign, keys, gap):
    write_text(sign, ["H", "", "HH"], f"speed = 1 px/frame; {keys}", size=20)
    starts = [start for start, _ in runs(where(sign.render(SIZE)).any(axis=0), 10)]
    letter = round(font(FAMILY, 20).getlength("H"))
    assert np.diff(starts)[:4].tolist() == [letter + gap, 2 * letter + gap] * 2


@pytest.mark.parametrize("repeat", ["x", "none"])
def test_band_is_unbroken(sign, repeat):
    write_text(sign, ["news"], f"speed = 7 px/frame; background = #0000ff80; padding = 4; "
               f"repeat = {repeat}; bottom = 5", size=20)
    for picture in sign.film(SIZE, range(0, 80)):
        left, top, right, bottom = bounds(where(picture))
        assert (left, right, bottom) == (0, 400, 55)
        assert where(picture[top:bottom]).all()
        assert where(picture[top:top + 4], (0, 0, 128)).all()


def test_ticker_steps_by_its_speed(sign):
    write_text(sign, ["one", "two"], "speed = 3 px/frame", size=20)
    first, *others = sign.film(SIZE, range(40))
    for number, picture in enumerate(others, 1):
        assert_same(picture[:, :-3 * number], first[:, 3 * number:])


def test_text_with_a_width_is_no_ticker(sign):
    write_text(sign, ["H", "H"], "speed = 1 px/frame; width = 100", size=20)
    assert len(runs(where(sign.render(SIZE)).any(axis=1))) == 2


@pytest.mark.parametrize("rotate", ROTATIONS)
def test_long_ticker_is_like_a_short_one(sign, rotate):
    """A long one is stored in slices, and a short one whole."""
    lines = [prose(700), "🍏 שלום مرحبا 你好 Ǻ", prose(500, 1)]
    keys = "speed = 4000 px/frame; background = #0008; opacity = 90%; font = DejaVu Serif Italic"
    before = section("display", f"rotate = {rotate}") + section("scene", "background = teal")
    size = (40, 4000) if rotate % 180 else (4000, 40)
    write_text(sign, lines, f"{keys}; bottom = -2", size=24, before=before)
    whole = [sign.render(size, frame) for frame in range(3)]
    write_text(sign, lines * 3, f"{keys}; bottom = -2", size=24, before=before)
    for frame, expected in enumerate(whole):
        assert_same(sign.render(size, frame), expected)


def test_the_end_of_the_longest_ticker_comes_round_to_its_start(sign):
    first, last = "the start", "the very end"
    keys = "speed = -200 px/frame"
    write_text(sign, [first, last], keys, size=20)
    expected = sign.render(SIZE, 1)[:, 50:320]
    (sign.path / "news.txt").write_text(f"{first}\n{prose(65500)}\n{last}\n")
    write_text(sign, [], f"text_file = news.txt; {keys}", size=20)
    assert_same(sign.render(SIZE, 1)[:, 50:320], expected)


@pytest.mark.parametrize("markup", [False, True])
def test_longest_ticker_takes_little_memory(sign, markup):
    words = "".join(f"<b>{i}</b> <i>x</i>\n" for i in range(3000)) if markup else prose(65536)
    (sign.path / "news.txt").write_text(words)
    write_text(sign, [], f"text_file = news.txt; speed = 100; markup = {markup}", size=54)
    command = [PARALLAXCTL, "render", sign.ini, "--size", "1920x80", "--frames", "2", "-o", "-"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.read(1)
        peak_kilobytes = kernel_figure(process, "VmHWM")
        process.stdout.read()
    assert process.returncode == 0
    skip_if_instrumented()
    # As one picture it would take over 100 MB.
    assert peak_kilobytes < 70_000


@pytest.mark.parametrize("lines", [["אחת 1", "שתיים 2", "שלוש 3"], ["واحد", "Two", "ثلاثة"]])
def test_a_ticker_that_runs_right_brings_its_first_line_first(sign, lines):
    alone = []
    for line in lines:
        write_text(sign, [line], "left = 10", size=20)
        alone.append(cropped(sign.render(SIZE)))
    write_text(sign, lines, "speed = -1 px/frame; repeat = none", size=20)
    picture = sign.render(SIZE, 10)
    from_the_right = runs(where(picture).any(axis=0), 20)[::-1]
    assert len(from_the_right) == len(lines)
    for (left, right), expected in zip(from_the_right, alone):
        assert_same(cropped(picture[:, left:right]), expected)


def test_a_long_right_to_left_line_keeps_its_order(sign):
    """It is set in pieces, some of which start with a Latin word."""
    line, size = " ".join(["אב", "internationalisation"] * 40), (8000, 30)
    write_text(sign, [line], size=12)
    expected = cropped(sign.render(size))
    write_text(sign, [line], "speed = -1 px/frame; repeat = none", size=12)
    assert_same(cropped(sign.render(size)), expected)


@pytest.mark.parametrize("lines, keys, advice", [
    (["שלום עולם 12"], "speed = 60", "negative"),
    (["BBC: مرحبا بالعالم"], "speed = 60", "negative"),
    (["<span weight='bold'>שלום</span>"], "speed = 60; markup = yes", "negative"),
    (["Fresh bread"], "speed = -60", "positive"),
    (["שלום עולם"], "speed = -60", None),
    (["Fresh bread"], "speed = 60", None),
    (["Fresh bread", "לחם טרי"], "speed = 60", None),
    (["Fresh bread", "לחם טרי"], "speed = -60", None),
    (["12:00 €"], "speed = -60", None),
    (["שלום עולם"], "speed = 60; width = 200", None),
])
def test_check_warns_of_a_ticker_that_runs_against_its_script(sign, lines, keys, advice):
    write_text(sign, lines, keys)
    result = sign.check()
    assert result.returncode == 0
    if advice:
        assert_names(sign, result.stderr, "text", "warning", "against its script", advice)
    else:
        assert result.stderr == ""
