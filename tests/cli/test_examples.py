"""The shipped examples, on a player that has only the fonts of fonts-dejavu-core."""

import configparser
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import fonts
from harness import ROOT, assert_same, ctl, read_rgb
from service import wait_until

EXAMPLES = ROOT / "config/examples"
DEMO = ROOT / "config/parallaxd.ini"
MONDAY, SUNDAY = "2027-03-01T", "2027-03-07T"
ANIMALS = ["turtle", "shark", "jelly", "clownfish"]
WALL_PLACES = {"left": 0, "middle": 1960, "right": 3920}


@pytest.fixture(scope="module")
def core_fonts(tmp_path_factory):
    return fonts.configure(tmp_path_factory.mktemp("fonts"), fonts.CORE)


@pytest.fixture(scope="module")
def other_fonts(tmp_path_factory):
    """More fonts, and "Sans" and "Serif" mean others, as they do once Noto is installed."""
    return fonts.configure(tmp_path_factory.mktemp("fonts"), fonts.ALL,
                           sans="WenQuanYi Micro Hei", serif="DejaVu Sans Mono")


@pytest.fixture(autouse=True)
def bare_player(core_fonts, monkeypatch):
    monkeypatch.setenv("FONTCONFIG_FILE", core_fonts)
    monkeypatch.setenv("TZ", "UTC")


@pytest.fixture
def render(tmp_path):
    def render(ini, *args, time=MONDAY + "12:00:00", size="640x360", remark=""):
        output = tmp_path / "frame.png"
        result = ctl("render", EXAMPLES / ini, "-o", output, "--size", size, "--date", time, *args)
        assert result.returncode == 0, result.stderr
        assert remark in result.stderr if remark else not result.stderr, result.stderr
        return read_rgb(output)

    return render


def adopt(name, sign):
    """Installs an example as the sign's file, with its own copy of the art."""
    shutil.copytree(ROOT / "assets" / name, sign.path / name)
    subprocess.run([ROOT / "config/install.sh", "replace", EXAMPLES / f"{name}.ini", sign.ini,
                    sign.path], check=True, capture_output=True)


def changed(first, second):
    return (first != second).any(axis=2)


def distance(first, second):
    return np.abs(first.astype(int) - second).mean()


@pytest.mark.parametrize("size", ["1366x768", "1920x1080", "3840x2160"])
@pytest.mark.parametrize("name", sorted(path.stem for path in EXAMPLES.glob("*.ini")))
def test_checks_without_a_warning(name, size):
    result = ctl("check", EXAMPLES / f"{name}.ini", "--size", size)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("ini", [DEMO, *sorted(EXAMPLES.glob("*.ini"))], ids=lambda ini: ini.stem)
def test_other_fonts_change_nothing(render, other_fonts, monkeypatch, ini):
    text = ini.read_text(encoding="utf-8")
    views = [["--scene", name] for name in re.findall(r"(?m)^\[scene (\S+)]", text)] or [[]]
    if ini.stem == "menus":
        views = [[*view, "--display", "drinks" if "drinks" in view else "food"] for view in views]
    expected = [render(ini, *view) for view in views]
    monkeypatch.setenv("FONTCONFIG_FILE", other_fonts)
    for view, picture in zip(views, expected):
        assert_same(render(ini, *view), picture)


@pytest.mark.parametrize("ini, scene", [
    ("cafe.ini", "breakfast"), ("museum.ini", "reef"), ("museum.ini", "turtle"),
    ("menus.ini", "drinks"),
])
def test_layout_is_the_same_at_any_size(render, ini, scene):
    small, large = (
        np.array(Image.fromarray(picture).resize((48, 48), Image.BOX))
        for picture in (render(ini, "--scene", scene, size=size)
                        for size in ("1366x768", "3840x2160")))
    assert distance(small, large) < 2


@pytest.mark.parametrize("name", ["cafe", "lobby", "museum"])
def test_art_is_what_its_script_draws(name, tmp_path):
    subprocess.run([sys.executable, "-B", ROOT / "assets" / f"{name}.py", tmp_path], check=True)
    drawn, shipped = ({path.name: path.read_bytes() for path in folder.glob("*.svg")}
                      for folder in (tmp_path, ROOT / "assets" / name))
    assert drawn.keys() == shipped.keys()
    assert [file for file in drawn if drawn[file] != shipped[file]] == []


def test_cafe_stands_on_its_side(render):
    upright = render("cafe.ini")
    assert upright.shape == (640, 360, 3)
    assert_same(render("cafe.ini", "--panel"), np.rot90(upright, -1))


@pytest.mark.parametrize("time, scene", [
    (MONDAY + "06:30:00", "breakfast"), (MONDAY + "10:59:59", "breakfast"),
    (MONDAY + "11:00:00", "lunch"), (MONDAY + "14:59:59", "lunch"),
    (MONDAY + "15:00:00", "teatime"), (MONDAY + "19:59:59", "teatime"),
    (SUNDAY + "08:00:00", "breakfast"), ("1970-01-01T03:00:00", "teatime"),
])
def test_cafe_menu_follows_the_time(render, time, scene):
    shown = render("cafe.ini", time=time)
    assert [name for name in ("breakfast", "lunch", "teatime")
            if np.array_equal(shown, render("cafe.ini", "--scene", name, time=time))] == [scene]


@pytest.mark.parametrize("time", [MONDAY + "00:00:00", MONDAY + "06:29:59", MONDAY + "20:00:00",
                                  SUNDAY + "07:59:59", SUNDAY + "18:00:00"])
def test_cafe_is_dark_when_closed(render, time):
    assert not render("cafe.ini", time=time, remark="hours").any()


def test_cafe_fades_from_breakfast_to_lunch(render):
    def at(frame, *args):
        return render("cafe.ini", "--frame", frame, *args, time=MONDAY + "10:59:59")

    # Lunch starts at frame 60, and the fade takes 120 frames.
    breakfast, lunch = at(120, "--scene", "breakfast"), at(120, "--scene", "lunch")
    assert distance(breakfast, lunch) > 10
    assert_same(at(120), (breakfast.astype(int) + lunch) // 2, tolerance=3)
    assert_same(at(59), at(59, "--scene", "breakfast"))
    assert_same(at(181), at(181, "--scene", "lunch"))


def test_cafe_backdrop_drifts_behind_a_still_menu(render):
    moved = changed(render("cafe.ini"), render("cafe.ini", "--frame", 120))
    assert not moved[180:420, 45:315].any()
    assert moved[510:570].mean() > 0.5


def test_cafe_clock_ticks_in_its_corner(render):
    ticked = changed(render("cafe.ini"), render("cafe.ini", time=MONDAY + "12:01:00"))
    assert 0 < ticked[605:, :67].sum() == ticked.sum()


def test_cafe_prices_are_flush_right(render):
    prices = render("cafe.ini", size="1920x1080")[700:1260, 140:950].min(axis=2) > 150
    rows = np.flatnonzero(prices.any(axis=1))
    lines = np.split(rows, np.flatnonzero(np.diff(rows) > 10) + 1)
    ends = [140 + np.flatnonzero(prices[line].any(axis=0))[-1] for line in lines]
    assert len(ends) == 6 and len(set(ends)) == 1
    assert 154 + 772 - 8 < ends[0] < 154 + 772


def test_cafe_ticker_shows_its_file_on_a_translucent_band(render, sign):
    adopt("cafe", sign)
    shipped = render(sign.ini)
    assert_same(shipped, render("cafe.ini"))
    news = sign.path / "cafe/news.txt"
    news.write_text("Closed on Friday\n")
    assert changed(shipped, render(sign.ini))[605:].any()
    assert_same(shipped[:605], render(sign.ini)[:605])

    news.write_text("")
    under, band = render(sign.ini)[613, 70:], shipped[613, 70:]
    assert (band < under).all()
    assert len(np.unique(band, axis=0)) > 1


def test_museum_loop_keeps_to_the_reef(render):
    for frame in 0, 45 * 60, 600 * 60:
        assert_same(render("museum.ini", "--frame", frame),
                    render("museum.ini", "--frame", frame, "--scene", "reef"))
    assert changed(render("museum.ini"), render("museum.ini", "--frame", 120)).mean() > 0.2


def test_museum_has_a_tap_for_each_page_and_a_way_back():
    ini = configparser.ConfigParser(strict=False, interpolation=None, inline_comment_prefixes=";")
    ini.read(EXAMPLES / "museum.ini", encoding="utf-8")

    def taps(scene):
        layers = ini[f"scene {scene}"]["layers"].split(", ")
        return {ini[f"layer {name}"].get("tap") for name in layers} - {None}

    assert taps("reef") == {f"show {animal}" for animal in ANIMALS}
    for animal in ANIMALS:
        assert taps(animal) == {"previous", "next", "resume"}


def test_museum_pages_differ_and_their_words_fit_the_panel(render):
    pages = [render("museum.ini", "--scene", animal, size="1920x1080") for animal in ANIMALS]
    for page, other in zip(pages, pages[1:] + pages[:1]):
        assert changed(page, other)[200:800, 100:860].mean() > 0.1
        assert changed(page, other)[390:800, 994:1770].mean() > 0.05
        for margin in page[810:845, 970:1790], page[170:810, 1780:1825]:
            assert (margin == (0x06, 0x23, 0x3f)).all()


def test_museum_daemon_shows_a_page_and_resumes(sign, start):
    adopt("museum", sign)
    daemon = start("640x360")
    assert daemon.display()["scene"] == "reef"
    for command, scene in (["show", "jelly"], "jelly"), (["resume"], "reef"):
        assert daemon.ctl(*command).returncode == 0
        wait_until(lambda: daemon.display()["scene"] == scene)


@pytest.mark.parametrize("frame", [0, 100_003])
def test_lobby_displays_are_parts_of_the_wall(render, frame):
    wall = render("lobby.ini", "--frame", frame, size="1920x1080")
    assert wall.shape == (1080, 5840, 3)
    for display, left in WALL_PLACES.items():
        assert_same(render("lobby.ini", "--frame", frame, "--display", display, size="1920x1080"),
                    wall[:, left:left + 1920])


def test_lobby_players_agree_whenever_they_started(render):
    def middle(time, *args):
        return render("lobby.ini", "--display", "middle", *args, time=MONDAY + time,
                      size="1920x1080")

    late = middle("12:00:10")
    assert_same(middle("12:00:00", "--frame", 600), late)
    assert changed(middle("12:00:00"), late).mean() > 0.05


def test_lobby_host_line_picks_this_players_display(render, sign):
    adopt("lobby", sign)
    hostname = Path("/proc/sys/kernel/hostname").read_text().strip()
    text, hosts = re.subn(r"(?m)^# host", "host", sign.ini.read_text(encoding="utf-8"))
    assert hosts == 3
    sign.write(text)
    assert "host" in sign.rejection()
    sign.write(text.replace("lobby-right", hostname))
    assert sign.check().returncode == 0
    assert_same(render(sign.ini, "--display", "right", size="1920x1080"),
                render("lobby.ini", "--display", "right", size="1920x1080"))


@pytest.mark.parametrize("time, food", [("05:59:59", "kitchen"), ("06:00:00", "breakfast"),
                                        ("10:59:59", "breakfast"), ("11:00:00", "kitchen")])
def test_menu_boards_each_keep_their_own_scenes(render, time, food):
    def board(display, *args):
        return render("menus.ini", "--display", display, *args, time=MONDAY + time)

    assert_same(board("drinks"), board("drinks", "--scene", "drinks"))
    assert_same(board("food"), board("food", "--scene", food))
    assert changed(board("drinks"), board("food"))[:, :380].mean() > 0.05
