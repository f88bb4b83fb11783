"""Text layers that stand still: scripts, layout, decoration, and what `check` says of them."""

import numpy as np
import pytest

from harness import assert_same
from lettering import FAMILY, WHITE, bounds, cropped, lines_of, runs, where, write_text
from reference import pixels
from reference.text import font, lettering, unlikeness
from samples import ROTATIONS, assert_names, noise, section

SIZE = (600, 300)
RED, BLUE = (255, 0, 0), (0, 0, 255)
MIDDLE = "left = center; top = center"


def assert_reads(picture, words, family=FAMILY, em=40):
    __tracebackhide__ = True
    ink, expected = cropped(picture)[..., 1], lettering(words, family, em)
    assert np.allclose(ink.shape, expected.shape, rtol=0.02, atol=3)
    assert unlikeness(ink, expected) < 0.2 < unlikeness(ink, lettering(words[::-1], family, em))


@pytest.mark.parametrize("words, family", [
    ("Crème brûlée 4 €", FAMILY),
    ("שלום עולם", FAMILY),
    ("مرحبا بالعالم", FAMILY),
    ("ab שלום 12", FAMILY),
    ("你好世界", "WenQuanYi Micro Hei"),
    ("<b> &amp; 5% ; # %s", FAMILY),
])
def test_scripts_and_signs(sign, words, family):
    write_text(sign, [words], MIDDLE)
    assert sign.check().stderr == ""
    assert_reads(sign.render(SIZE), words, family)


def test_emoji_have_their_own_colours(sign):
    write_text(sign, ["🍏🍎"], MIDDLE)
    halves = np.array_split(cropped(sign.render(SIZE)), 2, axis=1)
    green, red = (half.mean(axis=(0, 1)) for half in halves)
    assert green[1] > 2 * green[2] and green[1] > green[0] and red[0] > 2 * red[1]


def test_text_wraps_at_its_width(sign):
    write_text(sign, ["HELL THE FIT"], "width = 170; top = 0")
    lines = lines_of(sign.render(SIZE))
    assert len(lines) == 2
    assert_reads(lines[0], "HELL")
    assert_reads(lines[1], "THE FIT")


def test_a_word_that_is_too_long_is_broken_and_not_cut(sign):
    write_text(sign, ["H" * 30], "top = 0")
    stems = [runs(where(line)[2]) for line in lines_of(sign.render(SIZE))]
    assert [len(line) // 2 for line in stems] == [19, 11]  # and a hyphen


@pytest.mark.parametrize("words, align, share", [
    ("HIH", None, 0), ("HIH", "left", 0), ("HIH", "center", 0.5), ("HIH", "right", 1),
    ("םום", None, 1), ("םום", "left", 0), ("םום", "center", 0.5), ("םום", "right", 1),
])
def test_align(sign, words, align, share):
    write_text(sign, [words], "left = 100; width = 400" + (f"; align = {align}" if align else ""))
    left, _, right, _ = bounds(where(sign.render(SIZE)))
    room = 400 - font(FAMILY, 40).getlength(words)
    assert (left + right) / 2 == pytest.approx(100 + share * room + (400 - room) / 2, abs=2)


@pytest.mark.parametrize("tab", ["\t", "\\t"])
def test_prices_are_flush_right(sign, tab):
    write_text(sign, [f"TEA{tab}21", f"HOT MILK THEN TEA{tab}301"],
               "left = 50; width = 400; top = 0")
    first, second, third = lines_of(sign.render(SIZE))
    assert_reads(first[:, :350], "TEA")
    assert_reads(first[:, 350:], "21")
    assert_reads(second[:, 360:], "301")
    assert bounds(where(first))[2] == bounds(where(second))[2] == pytest.approx(447, abs=2)
    assert bounds(where(third))[2] < 360


def test_background_padding_and_place(sign):
    write_text(sign, ["HIH", "I"], "background = blue; right = 20; bottom = 10; padding = 7")
    picture = sign.render(SIZE)
    left, top, right, bottom = bounds(where(picture))
    face = font(FAMILY, 40)
    assert (right, bottom) == (580, 290)
    assert right - left == pytest.approx(face.getlength("HIH") + 14, abs=1)
    assert bottom - top == pytest.approx(2 * sum(face.getmetrics()) + 14, abs=2)
    assert where(picture[top:top + 7, left:right], BLUE).all()
    assert bounds(where(picture, WHITE))[0] == pytest.approx(left + 7 + 4, abs=1)


def test_text_is_centred_in_its_height(sign):
    write_text(sign, ["H"], "top = 0")
    at_the_top = sign.render(SIZE)
    write_text(sign, ["H"], "top = 0; height = 148")
    room = 148 - sum(font(FAMILY, 40).getmetrics())
    assert_same(sign.render(SIZE), np.roll(at_the_top, room // 2, axis=0))


def test_outline_surrounds_the_letters(sign):
    write_text(sign, ["H"], "outline = 4 red; left = 0; bottom = 0")
    picture = sign.render(SIZE)
    inside = np.array(bounds(picture[..., 1] > 127))
    assert np.allclose(bounds(picture[..., 0] > 127), inside + (-4, -4, 4, 4), atol=1)
    assert where(picture, RED).any()


def test_translucent_text_blends_like_a_picture(sign):
    write_text(sign, ["Half"], "opacity = 50%; background = blue; left = 0; top = 0",
               before=section("scene", "background = red"))
    picture = sign.render(SIZE)
    under = np.array([[RED]])
    for color in WHITE, BLUE:
        [[expected]] = pixels.blend(under, pixels.premultiply([[(*color, 128)]]))
        assert where(picture, expected).sum() > 100


def test_ink_that_leaves_its_box_is_whole(sign):
    write_text(sign, ["jǺf"], f"font = DejaVu Serif Italic; {MIDDLE}; padding = 30", size=100)
    with_room = sign.render(SIZE)
    write_text(sign, ["jǺf"], f"font = DejaVu Serif Italic; {MIDDLE}", size=100)
    assert_same(sign.render(SIZE), with_room)


def test_markup_runs_on_over_lines_and_tabs(sign):
    write_text(sign, ['H<span color="red">H', 'H\\tH</span><span color="blue">H</span>', "&lt;b"],
               "markup = yes; top = 0; width = 300")
    first, second, third = lines_of(sign.render(SIZE))
    assert bounds(where(first, WHITE))[2] < bounds(where(first, RED))[0]
    assert [start // 30 for start, _ in runs(where(second, RED).any(axis=0), 5)] == [0, 8]
    assert bounds(where(second, BLUE))[0] // 30 == 9 and not where(second, WHITE).any()
    assert_reads(third, "<b")


def test_text_is_sharp_over_enlarged_art(sign):
    write_text(sign, ["Sharp"], "left = 24; top = 12; outline = 6 red; padding = 6", size=48)
    unscaled = sign.render(SIZE)
    write_text(sign, ["Sharp"], "left = 4; top = 2; outline = 1 red; padding = 1", size=8,
               before=section("scene", "height = 50"))
    assert_same(sign.render(SIZE), unscaled)


@pytest.mark.parametrize("rotate", ROTATIONS)
def test_text_turns_with_the_panel(sign, rotate):
    sign.picture("art.png", noise(30, 30))
    art = section("layer art", "image = art.png; repeat = both")
    keys = "outline = 2 red; background = #00f8; left = -9; top = 11; font = DejaVu Serif Italic"
    write_text(sign, ["Turn 🍏\\tf", "שלום"], keys, before=art)
    upright = sign.render((260, 150))
    write_text(sign, ["Turn 🍏\\tf", "שלום"], keys,
               before=section("display", f"rotate = {rotate}") + art)
    panel = (150, 260) if rotate % 180 else (260, 150)
    assert_same(sign.render(panel, 0, "--panel"), np.rot90(upright, -rotate // 90))


@pytest.mark.parametrize("line, keys, words", [
    ("a", "font = DejaVu Snas", ['"DejaVu Snas" is not installed', "DejaVu Sans"]),
    ("a", "font = DejaVu Sans 12", ["set size"]),
    ("a\U000e0200\U0010fffd\U00013000", "", ["no installed font has a glyph", "U+"]),
    ("a", "height = 10", ["cut off"]),
])
def test_check_warns(sign, line, keys, words):
    write_text(sign, [line], keys)
    result = sign.check()
    assert result.returncode == 0
    assert_names(sign, result.stderr, "text", "warning", *words)


@pytest.fixture
def private_fonts(tmp_path):
    """The same fonts, but the serif faces go by a name that ends like a style."""
    (tmp_path / "fonts.conf").write_text(f"""<fontconfig>
        <dir>{font(FAMILY, 9).path.rpartition("/")[0]}</dir><cachedir>{tmp_path}</cachedir>
        <match target="scan"><test name="family"><string>DejaVu Serif</string></test>
        <edit name="family" mode="assign_replace"><string>Old Roman</string></edit></match>
        </fontconfig>""")
    return {"FONTCONFIG_FILE": str(tmp_path / "fonts.conf")}


def test_a_family_may_end_like_a_style(sign, private_fonts):
    write_text(sign, ["Times gone"], f"font = Old Roman; {MIDDLE}")
    assert sign.check(env=private_fonts).stderr == ""
    assert_reads(sign.render(SIZE, env=private_fonts), "Times gone", "DejaVu Serif")


def test_bad_markup_is_rejected(sign):
    write_text(sign, ["fish & chips"], "markup = yes")
    assert_names(sign, sign.rejection(), "text", "is not Pango markup")


@pytest.mark.parametrize("clock, date, frame, words", [
    ("%H:%M", "2027-03-01T09:41:59", 59, "09:41"),
    ("%H:%M", "2027-03-01T09:41:59", 60, "09:42"),
    ("%H:%M:%S", "2027-03-01T09:41:59", 150, "09:42:01"),
    ("%a %-d %b", "2027-02-28T23:59:59", 60, "Mon 1 Mar"),
    ("%H:%M %Z", "2027-03-28T01:59:59", 60, "03:00 CEST"),
    ("%H:%M %Z", "2027-10-31T01:59:59", 3601 * 60, "02:00 CET"),
    ("5%% %%Z", "2027-03-01T09:41:59", 0, "5% %Z"),
])
def test_clock(sign, clock, date, frame, words):
    write_text(sign, [words])
    expected = sign.render(SIZE)
    write_text(sign, [], f"clock = {clock}")
    berlin = {"TZ": "Europe/Berlin", "LC_ALL": "C"}
    assert_same(sign.render(SIZE, frame, "--date", date, env=berlin), expected)


def test_clock_ticks_within_one_render(sign):
    write_text(sign, [], "clock = %S")
    film = sign.film((80, 60), range(45, 55), "--date", "2027-03-01T09:41:19")
    for words, pictures in ("19", film[:5]), ("20", film[5:]):
        write_text(sign, [words])
        assert_same(np.vstack(pictures), np.vstack([sign.render((80, 60))] * 5))


def test_spaced_letters_stay_on_their_line(sign):
    def box(words):
        sign.write(f"[layer t]\nsize = 44\nbackground = red\nmarkup = yes\ntext = {words}\n")
        shown = sign.render((640, 360)).any(axis=2)
        return shown.any(axis=0).sum(), shown.any(axis=1).sum()

    plain, spaced = box("HELLO"), box('<span letter_spacing="4096">HELLO</span>')
    assert spaced[1] == plain[1] and spaced[0] >= plain[0] + 4 * 4


@pytest.mark.parametrize("before", ["", "Tea\\t"])
def test_markup_can_give_spaces_a_background(sign, before):
    write_text(sign, [f'{before}<span background="red">     </span>'], "markup = yes", size=20)
    left, top, right, bottom = bounds(where(sign.render((200, 48)), (255, 0, 0)))
    assert right - left == 5 * round(font(FAMILY, 20).getlength(" ")) and bottom - top >= 20


@pytest.mark.parametrize("attribute", [
    'font="DejaVu Snas Bold 20"', 'font_desc="DejaVu Snas"', 'face="DejaVu Snas"',
    'font_family="Serif, DejaVu Snas"'])
def test_a_missing_font_in_markup_is_like_one_in_the_key(sign, attribute):
    write_text(sign, ["a"], "font = DejaVu Snas; markup = yes")
    expected = sign.check().stderr
    assert "is not installed" in expected
    write_text(sign, [f"<span {attribute}>a</span>", '<span face="DejaVu Snas">b</span>'],
               "markup = yes")
    assert sign.check().stderr == expected


def test_installed_fonts_in_markup_are_no_warning(sign):
    write_text(sign, ['<tt>a</tt><span font="Bold 9">b</span><span font="dejavu serif 9">c</span>',
                      '<span face="sans-serif, Serif">d</span>'], "markup = yes")
    assert sign.check().stderr == ""


@pytest.mark.parametrize("heading, item, price, price_alone", [
    ("משקאות", "קפה הפוך", "12", "12"),
    ("مشروبات", "قهوة", "12", "12"),
    ("משקאות", "תה", "12 ₪", "₪ 12"),
    ("משקאות", "12:00", "תה", "תה"),
    ("משקאות", "0.5", "12", "12"),
    ("משקאות", "\u200fCola", "12", "12"),
    ("משקאות", "<b>ת</b>ה", '1<span color="red">2</span>3', '1<span color="red">2</span>3'),
])
def test_a_tab_pushes_to_the_left_in_right_to_left_text(sign, heading, item, price, price_alone):
    def render(lines, align=""):
        write_text(sign, lines, f"left = 50; width = 400; top = 0; markup = yes; {align}")
        return sign.render(SIZE)

    expected = render([heading, item], "align = right") | render(["", price_alone], "align = left")
    assert_same(render([heading, f"{item}\\t{price}"]), expected)


def test_a_right_to_left_item_wraps_clear_of_its_price(sign):
    write_text(sign, ["קפה הפוך גדול עם חלב סויה\\t301"], "left = 50; width = 400; top = 0")
    first, second = lines_of(sign.render(SIZE))
    assert_reads(first[:, :140], "301")
    assert bounds(where(second))[0] > 140
    assert bounds(where(second))[2] == pytest.approx(450, abs=5)


def render_words(sign, words, source, keys):
    (sign.path / "words.txt").write_bytes(words.encode())
    keys += "; background = blue"
    if source == "text":
        write_text(sign, words.split("\n"), keys, size=20)
    else:
        write_text(sign, [], f"text_file = words.txt; {keys}", size=20)
    return sign.render(SIZE)


@pytest.mark.parametrize("keys", ["", "speed = 60", "markup = yes"])
@pytest.mark.parametrize("source", ["text", "text_file"])
def test_control_characters(sign, source, keys):
    breaks = "\v\f\x85\u2028\u2029"
    others = "".join(chr(code) for code in [*range(1, 32), *range(127, 160), 0xfeff, 0xfffe]
                     if chr(code) not in f"\t\n\r{breaks}")
    words = "".join(f"Soup{each}" for each in breaks) + f"A{others}V\t2"
    assert_same(render_words(sign, words, source, keys),
                render_words(sign, "Soup\n" * len(breaks) + "AV\t2", source, keys))


@pytest.mark.parametrize("words, plain", [
    ("Soup\r\n\x1a", "Soup"), ("Soup\v\u2029", "Soup"), ("\x1a", ""), ("\v \x01\u2028", "")])
def test_control_characters_at_the_end_of_a_file_add_no_line(sign, words, plain):
    assert_same(render_words(sign, words, "text_file", ""),
                render_words(sign, plain, "text_file", ""))


def test_control_characters_that_markup_spells(sign):
    spelt = "a&#26;&#x2028;<b>b&#x9c;</b>c&#13;&#10;<u>d</u>&#11;e"
    assert_same(render_words(sign, spelt, "text", "markup = yes"),
                render_words(sign, "a\n<b>b</b>c\n<u>d</u>\ne", "text", "markup = yes"))
