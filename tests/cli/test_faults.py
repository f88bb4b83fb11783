"""A file that is missing or broken costs only its own layer, and that comes back by itself."""

import numpy as np
import pytest

from harness import assert_same
from mounts import DEAD_MOUNT, Mounts
from samples import assert_names, indices, noise, palette, section
from scenes import color_of, scenes
from service import wait_until

ART = noise(64, 48)
BACK = section("layer back", "fill = blue")
POSTER = section("layer poster", "image = art.png")
CLOCK = section("layer time", "clock = %s; size = 12")
DEBUG = {"PARALLAXD_DEBUG": "1"}
PAST = "when = 2025-12-01..2025-12-26"


def broken(daemon):
    return sorted(problem["layer"] for problem in daemon.errors() if problem["layer"])


def wait_for_picture(daemon, picture):
    wait_until(lambda: np.array_equal(daemon.screenshot(), picture))


def half(path):
    path.write_bytes(path.read_bytes()[:path.stat().st_size // 2])


@pytest.fixture
def serve(start, tmp_path):
    def serve(last_good=None):
        if last_good:
            (tmp_path / "last-good.ini").write_text(last_good)
        return start(env={"STATE_DIRECTORY": str(tmp_path)} | DEBUG)

    return serve


@pytest.mark.parametrize("file, last_good, showing, color", [
    ("fill = red", "fill = lime", "file", "red"),
    ("fill = red|image = gone", "fill = lime", "last-good", "lime"),
    ("fill = red|image = gone", "fill = lime|image = gone", "file", "red"),
    ("fill = red|fill = bleu", None, "file", "red"),
    ("fill = red|fill = blue; colour = 1", None, "file", "red"),
    ("image = gone", "fill = lime|image = gone", "last-good", "lime"),
    ("fill = red; [nonsense]", "fill = lime|image = gone", "last-good", "lime"),
    ("image = gone", "image = lost", "card", None),
])
def test_the_order_at_start(sign, serve, file, last_good, showing, color):
    def layers(text):
        return "".join(section(f"layer {n}", keys) for n, keys in enumerate(text.split("|")))

    sign.write(layers(file))
    daemon = serve(last_good and layers(last_good))
    assert daemon.status()["showing"] == showing
    assert color is None or color_of(daemon.screenshot()) == color
    assert daemon.ctl("health").returncode == (file != "fill = red")


def test_the_error_screen_obeys_the_display(sign, serve):
    sign.write(section("display", "margin = 5; hours = never") + POSTER)
    daemon = serve()
    assert not daemon.display()["powered"]
    daemon.ask("on")
    shot = daemon.screenshot()
    assert not shot[:5].any() and shot[5:-5, 5:-5].any(axis=2).all()


MAP = (section("layer poster", "map = map.txt; cell = 64x48")
       + section("tile t", "char = t; image = art.png"))


@pytest.mark.parametrize("layer, late", [
    (POSTER, "art.png"), (POSTER + "mask = mask.png\n", "mask.png"), (MAP, "map.txt"),
    (MAP, "art.png"), (POSTER + "cycle = 1-5 0.0001/s\n", "art.png"),
    (POSTER + section("scene", "palette = colors.png"), "colors.png"),
], ids=["image", "mask", "map", "tile", "cycle", "palette"])
@pytest.mark.parametrize("color_mode", ["indexed", "truecolor"])
def test_a_broken_layer_comes_back_with_its_file(sign, serve, layer, late, color_mode):
    sign.picture("art.png", indices(64, 48, 16), palette(16))
    sign.picture("colors.png", indices(4, 4, 16), palette(16, seed=1))
    sign.picture("mask.png", indices(64, 48, 2) * 255)
    sign.picture("other.png", indices(9, 9, 5), palette(5, seed=2))
    (sign.path / "map.txt").write_text("t")
    scene = "" if "[scene]" in layer else "[scene]\n"
    sign.write(BACK + layer + scene + f"color_mode = {color_mode}\n"
               + section("layer other", "image = other.png"))
    whole, contents = sign.render(), (sign.path / late).read_bytes()
    (sign.path / late).unlink()
    daemon = serve()
    assert "poster" in broken(daemon) and daemon.errors()[0]["file"] == str(sign.path / late)
    assert "broken" in daemon.log() and not np.array_equal(daemon.screenshot(), whole)
    (sign.path / late).write_bytes(contents)
    wait_for_picture(daemon, whole)
    wait_until(lambda: not daemon.errors())
    assert daemon.status()["reloads"] == 0
    assert late == "colors.png" or daemon.log().count("other.png with") == 1


@pytest.mark.parametrize("last_good", [None, BACK])
def test_nothing_is_decoded_again_while_a_photo_is_missing(sign, serve, last_good):
    for number in range(1, 6):
        sign.picture(f"{number}.jpg", noise(64, 48, seed=number))
    half(sign.picture("half.jpg", ART))
    sign.write("".join(section(f"layer {name}", f"image = {name}.jpg")
                       for name in ["half", *range(6)]))
    daemon = serve(last_good)
    assert daemon.log().count("decoding ") == 6
    if last_good:
        wait_until(lambda: daemon.log().count("nothing in its way has changed") >= 3)
    (sign.path / "1.jpg").touch()
    assert "failure" not in daemon.ask("next") and daemon.log().count("decoding ") == 6
    sign.picture("half.jpg", noise(64, 48, seed=9))
    sign.picture("0.jpg", ART)
    wait_until(lambda: not daemon.errors())
    assert len(daemon.offsets()) == 7
    assert last_good or daemon.log().count("decoding ") == 8


def test_only_a_new_fault_blocks_a_reload(sign, serve):
    sign.write(BACK + POSTER)
    daemon = serve()
    sign.write("# moved down\n" + BACK.replace("blue", "red") + POSTER)
    result = daemon.ctl("reload")
    assert result.returncode == 0 and color_of(daemon.screenshot()) == "red"
    assert_names(sign, result.stderr, "image", "warning", "no such file")
    assert broken(daemon) == ["poster"] and sign.check().returncode == 1
    for edit in POSTER + "left = 1\n", POSTER + section("layer new", "image = art.png"):
        sign.write(BACK + edit)
        assert daemon.ctl("reload").returncode == 1 and color_of(daemon.screenshot()) == "red"


def test_a_new_fault_in_a_file_blocks_a_reload(sign, serve):
    sign.picture("art.png", ART)
    sign.write(POSTER)
    daemon = serve()
    (sign.path / "art.png").unlink()
    assert daemon.ctl("reload").returncode == 1 and daemon.ctl("health").returncode == 1
    assert_same(daemon.screenshot(), ART)


@pytest.mark.parametrize("when", ["", "when = always"])
def test_a_scene_with_nothing_of_its_own_is_passed_over(sign, serve, when):
    sign.write(section("scene", "fade = 0; duration = 1h")
               + section("scene offer", f"layers = back, poster; {when}")
               + section("scene menu", "layers = back, prices")
               + BACK + POSTER + section("layer prices", "fill = red"))
    daemon = serve()
    assert daemon.scenes() == ["menu"]
    sign.picture("art.png", ART)
    wait_until(lambda: not daemon.errors())
    if not when:
        daemon.ask("next")
    wait_for_picture(daemon, ART)


@pytest.mark.parametrize("own, others, shown", [
    ("back, poster, time", "", "offer"), ("back, poster", "when = 2199-01-01", "offer"),
    ("poster", "when = 2199-01-01", "menu")], ids=["has its own", "alone due", "blank"])
def test_when_a_scene_is_not_passed_over(sign, serve, own, others, shown):
    sign.write(section("scene offer", f"layers = {own}; when = always")
               + section("scene menu", f"layers = back; {others}") + BACK + POSTER + CLOCK)
    assert serve().scenes() == [shown]


@pytest.mark.parametrize("when", [PAST, "when = never"])
def test_a_layer_that_no_other_active_scene_has_is_a_scenes_own(sign, serve, when):
    sign.write(section("scene offer", "layers = back, poster, time; when = always")
               + section("scene old", f"layers = time; {when}")
               + section("scene menu", "layers = back") + BACK + POSTER + CLOCK)
    assert serve().scenes() == ["offer"]


@pytest.mark.parametrize("last_good", [None, BACK])
def test_too_many_colours_are_told_of_and_a_new_picture_mends_them(sign, serve, last_good):
    sign.picture("art.png", ART)
    sign.write(section("scene", "color_mode = indexed") + POSTER)
    daemon = serve(last_good)
    assert "indexed holds 256 colours" in daemon.errors()[-1]["message"]
    sign.picture("art.png", indices(64, 48, 9), palette(9))
    if not last_good:
        daemon.ask("reload")
    wait_for_picture(daemon, sign.render())
    assert not daemon.errors()


def test_an_expired_scene_fills_no_gap_and_its_faults_are_warnings(sign, serve):
    sign.write(section("scene christmas", f"layers = poster; {PAST}") + POSTER
               + scenes(red="when = 2199-01-01"))
    result = sign.check()
    assert result.returncode == 0
    assert_names(sign, result.stderr, "image", "warning", "no such file")
    assert sign.check("--date", "2025-12-26T23:59").returncode == 1
    daemon = serve(BACK)
    assert (daemon.status()["showing"], daemon.scenes()) == ("file", ["red"])
    assert daemon.ctl("health").returncode == 0 and daemon.ctl("health", "--strict").returncode == 1
    sign.picture("art.png", ART)
    assert color_of(sign.render((8, 8))) == "red"


def test_a_layer_that_a_current_scene_has_too_is_not_excused(sign):
    sign.write(section("scene christmas", f"layers = poster; {PAST}")
               + section("scene menu", "layers = poster") + POSTER)
    [message] = sign.rejection().splitlines()
    assert "warning" not in message


@pytest.mark.parametrize("color_mode", ["indexed", "truecolor"])
def test_a_watched_picture_follows_its_file_and_keeps_the_last(sign, serve, color_mode):
    sign.picture("art.png", indices(64, 48, 9), palette(9))
    sign.picture("still.png", ART[-4:, :4])
    sign.write(section("scene", f"color_mode = {color_mode}") + POSTER + "watch = yes\n"
               + section("layer still", "image = still.png"))
    daemon = serve()
    for seed in 1, 2:
        sign.picture("art.png", indices(40, 30, 9, seed), palette(9, seed))
        expected = sign.render()
        wait_for_picture(daemon, expected)
    sign.picture("still.png", noise(4, 4, seed=5))
    half(sign.path / "art.png")
    wait_until(lambda: "half-copied" in str(daemon.errors()))
    assert "the last picture stays" in daemon.errors()[0]["message"]
    assert_same(daemon.screenshot(), expected)
    sign.picture("still.png", ART[-4:, :4])
    assert daemon.ctl("reload").returncode == 0
    assert_same(daemon.screenshot(), expected)
    sign.picture("art.png", ART)
    wait_for_picture(daemon, ART)


@pytest.mark.parametrize("contents, reason", [
    ("Café".encode("cp1252"), "not UTF-8"), (b"<b>bold", "not Pango markup")])
def test_a_bad_text_file_is_told_of(sign, serve, contents, reason):
    news = sign.path / "news.txt"
    news.write_text("first")
    sign.write(section("layer news", "text_file = news.txt; markup = yes"))
    daemon = serve()
    news.write_bytes(contents)
    [problem] = wait_until(daemon.errors)
    assert (problem["layer"], problem["file"]) == ("news", str(news))
    assert daemon.texts() == {"news": "first"} and reason in daemon.ctl("status").stdout
    health = daemon.ctl("health")
    assert health.returncode == 1 and reason in health.stdout
    news.write_text("second")
    wait_until(lambda: daemon.ctl("health").returncode == 0)


@pytest.fixture
def mounts(sign):
    (sign.path / "stick").mkdir()
    mounts = Mounts()
    yield mounts
    mounts.close()


ON_STICK = (section("layer poster", "image = stick/art.png")
            + section("layer news", "text_file = stick/news.txt; opacity = 0%"))


@pytest.mark.parametrize("others", [BACK, ""], ids=["beside others", "alone"])
def test_a_stick_that_is_mounted_later(sign, mounts, others):
    (sign.path / "device").mkdir()
    sign.picture("device/art.png", ART)
    (sign.path / "device/news.txt").write_text("first")
    sign.write(others + ON_STICK)
    daemon = mounts.start(sign.ini)
    assert daemon.status()["showing"] == ("file" if others else "card")
    for words in "first", "again":
        mounts.need(f"mount --bind {sign.path}/device {sign.path}/stick")
        wait_until(lambda: not daemon.errors())
        assert_same(daemon.screenshot(), ART)
        assert daemon.texts()["news"] == words
        (sign.path / "device/news.txt").write_text("second")
        wait_until(lambda: daemon.texts()["news"] == "second")
        assert mounts.run(f"umount {sign.path}/stick")
        wait_until(lambda: broken(daemon) == ["news"])
        (sign.path / "device/news.txt").write_text("again")


@pytest.mark.parametrize("ending", ["exec 9>&-", "true"], ids=["calls fail", "calls stay stuck"])
@pytest.mark.slow
def test_a_dead_mount_costs_only_its_layers(sign, mounts, ending):
    sign.picture("stick/art.png", ART)
    (sign.path / "stick/news.txt").write_text("first")
    sign.write(BACK + ON_STICK + CLOCK
               + "".join(section(f"layer p{n}", f"image = stick/{n}.png") for n in range(20)))
    mounts.need(DEAD_MOUNT.format(sign.path / "stick"))
    daemon = mounts.start(sign.ini)
    assert len(broken(daemon)) == 22
    assert all("does not answer" in problem["message"] for problem in daemon.errors())
    shown = daemon.texts()["time"]
    wait_until(lambda: daemon.texts()["time"] != shown)
    assert "failure" not in daemon.ask("reload")
    assert mounts.run(f"{ending}; umount --no-canonicalize --lazy {sign.path}/stick")
    wait_until(lambda: not {"poster", "news"} & set(broken(daemon)))
    assert daemon.texts()["news"] == "first"
