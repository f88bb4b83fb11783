"""Each layer changes, fails and costs by itself."""

import signal
import time

import pytest

from harness import assert_same, kernel_figure, skip_if_instrumented
from lettering import FAMILY
from samples import ROTATIONS, prose, section
from scenes import color_of, scenes
from service import wait_until

CLOCK = section("layer time", "clock = %s; size = 12; top = 0")
OUTLINED = "speed = 9; outline = 3"
ROLL = f"text_file = credits.txt; font = {FAMILY}; top = 0"


def credits(count):
    return "".join(f"{prose(8 + number % 23, number)}\t{number}\n" if number % 5 else "\n"
                   for number in range(1, count + 1))


def test_credits_grow_while_the_sign_goes_on(sign, start):
    path = sign.path / "credits.txt"
    path.write_text(credits(10))
    sign.write(section("layer back", "fill = navy") + CLOCK
               + section("layer roll", f"{ROLL}; size = 54; speed_y = 60"))
    daemon = start("1280x200")
    path.write_text(credits(911))
    wait_until(lambda: daemon.texts()["roll"] == credits(911).rstrip())
    assert (daemon.status()["showing"], daemon.status()["error"]) == ("file", None)
    assert list(daemon.offsets()) == ["back", "time", "roll"]
    assert (daemon.screenshot()[20:] == 255).all(axis=2).any()


@pytest.mark.parametrize("rotate", ROTATIONS)
@pytest.mark.parametrize("keys", [
    "", "outline = 2 red; background = #0008; padding = 7; align = center; width = 170"])
def test_long_credits_are_like_short_ones(sign, rotate, keys):
    """Long ones are stored in slices, and short ones whole."""
    size = (2000, 300) if rotate % 180 else (300, 2000)
    sign.write(section("display", f"rotate = {rotate}") + section("scene", "background = teal")
               + section("layer roll", f"{ROLL}; size = 20; speed_y = 1500 px/frame; "
                         f"{keys or 'width = 290'}"))
    opening = f"Ǻ 🍏 שלום\n{prose(300)}\n"
    (sign.path / "credits.txt").write_text(opening + credits(150))
    whole = sign.film(size, range(2))
    (sign.path / "credits.txt").write_text(opening + credits(1500))
    for picture, expected in zip(sign.film(size, range(2)), whole):
        assert_same(picture, expected)


@pytest.mark.parametrize("rotate", [0, 90])
@pytest.mark.parametrize("middle", [credits(3300), prose(65000), "i\n" * 32000],
                         ids=["lines", "paragraph", "letters"])
@pytest.mark.slow
def test_the_longest_credits_roll_to_their_end(sign, middle, rotate):
    size = (120, 640) if rotate else (640, 120)
    sign.write(section("display", f"rotate = {rotate}")
               + section("layer roll", f"{ROLL}; size = 30; width = 100%; speed_y = -60 px/frame"))
    (sign.path / "credits.txt").write_text("the\nstart\n.\n.\nvery\nend")
    expected = sign.render(size, 1)
    (sign.path / "credits.txt").write_text(f"the\nstart\n{middle}\nvery\nend")
    assert 60000 < (sign.path / "credits.txt").stat().st_size <= 65536
    assert_same(sign.render(size, 1), expected)
    # As one picture they would take over 100 MB.
    assert sign.summary("--size", "{}x{}".format(*size))[1] < 40


def test_a_text_that_cannot_be_drawn_costs_only_its_own_change(sign, start):
    path = sign.path / "news.txt"
    path.write_text("first")
    sign.write(CLOCK + section("layer news", "text_file = news.txt; size = 2000; speed = 9"))
    daemon = start()
    path.write_text("W" * 20000)
    wait_until(lambda: "the last text stays" in daemon.log())
    assert "past the limit" in daemon.log()
    shown = daemon.texts()["time"]
    wait_until(lambda: daemon.texts()["time"] != shown)
    assert daemon.texts()["news"] == "first" and daemon.status()["showing"] == "file"
    assert "past the limit" in daemon.ask("reload")["warnings"]
    assert daemon.texts()["news"] == "first"


def test_scenes_that_share_a_ticker_share_its_pixels(sign, start):
    def growth(scene_count):
        path.write_text("first")
        sign.write("".join(section(f"scene s{number}", "layers = news")
                           for number in range(scene_count))
                   + section("layer news", f"text_file = news.txt; size = 54; {OUTLINED}"))
        daemon = start("640x80")
        before = kernel_figure(daemon.process, "VmHWM")
        path.write_text(prose(2000))
        wait_until(lambda: daemon.texts()["news"] == prose(2000))
        daemon.ask("show", scene=f"s{scene_count - 1}")
        assert daemon.texts()["news"] == prose(2000)
        return kernel_figure(daemon.process, "VmHWM") - before

    path = sign.path / "news.txt"
    one, forty = growth(1), growth(40)
    skip_if_instrumented()
    assert forty < one + 2000


def test_a_slow_text_holds_up_neither_a_clock_nor_another_text(sign, start):
    for name in "slow", "quick":
        (sign.path / f"{name}.txt").write_text("first")
    sign.write(CLOCK + section("layer slow", f"text_file = slow.txt; size = 400; {OUTLINED}")
               + section("layer quick", "text_file = quick.txt; size = 12"))
    daemon = start()
    (sign.path / "slow.txt").write_text(prose(60000))
    time.sleep(0.2)
    (sign.path / "quick.txt").write_text("second")
    now = time.time()
    wait_until(lambda: daemon.texts()["quick"] == "second" and int(daemon.texts()["time"]) > now)
    assert daemon.texts()["slow"] == "first"


def test_only_the_file_that_was_saved_is_read(sign, start):
    for name in "saved", "open":
        (sign.path / f"{name}.txt").write_text("first")
    sign.write("".join(section(f"layer {name}", f"text_file = {name}.txt")
                       for name in ("saved", "open")))
    daemon = start()
    with open(sign.path / "open.txt", "w") as half_written:
        for words in "second", "third":
            sign.path.touch()
            (sign.path / "saved.txt").write_text(words)
            wait_until(lambda: daemon.texts()["saved"] == words)
        assert daemon.texts()["open"] == "first"
        half_written.write("whole")
    wait_until(lambda: daemon.texts()["open"] == "whole")


def test_a_save_during_a_reload_is_not_lost(sign, start):
    sign.write(CLOCK)
    daemon = start()
    (sign.path / "news.txt").write_text("first")
    sign.write(section("layer news", "text_file = news.txt")
               + section("layer slow", f"size = 100; {OUTLINED}") + f"text = {prose(4000)}\n")
    with daemon.connect() as client:
        client.sendall(b'{"command": "reload"}\n')
        daemon.wait_for("RELOADING")
        time.sleep(0.1)
        (sign.path / "news.txt").write_text("second")
        wait_until(lambda: daemon.texts().get("news") == "second")


def test_a_slow_reload_does_not_bring_older_words_back(sign, start):
    def loaded():
        texts = daemon.texts()
        seen.append(texts["news"] == "first")
        return "slow" in texts

    news = section("layer news", f"text_file = news.txt; size = 54; {OUTLINED}")
    (sign.path / "news.txt").write_text("first")
    sign.write(news)
    daemon, seen = start(), []
    sign.write(news + section("layer slow", f"size = 54; {OUTLINED}") + f"text = {prose(9000)}\n")
    daemon.process.send_signal(signal.SIGHUP)
    daemon.wait_for("RELOADING")
    time.sleep(0.1)
    (sign.path / "news.txt").write_text(prose(900))
    wait_until(loaded)
    assert seen == sorted(seen, reverse=True)


@pytest.mark.slow
def test_many_slow_texts_leave_the_clock_ticking(sign, start):
    names = [f"t{number}" for number in range(12)]
    sign.write(CLOCK + "".join(
        section(f"layer {name}", f"text_file = {name}; size = 400; {OUTLINED}") for name in names))
    daemon = start()
    for name in names:
        (sign.path / name).write_text(prose(60000))
    now = time.time()
    wait_until(lambda: int(daemon.texts()["time"]) > now + 1)
    assert not any(daemon.texts()[name] for name in names)


def test_more_files_than_workers_are_all_followed(sign, start):
    names = [f"t{number}" for number in range(40)]
    sign.write("".join(section(f"layer {name}", f"text_file = {name}") for name in names))
    daemon = start()
    for name in names:
        (sign.path / name).write_text(name)
    wait_until(lambda: daemon.texts() == dict(zip(names, names)))


def test_a_clock_in_another_scene_draws_no_frames(sign, start):
    sign.write(scenes(red="") + section("scene other", "when = never; layers = time") + CLOCK)
    daemon = start(env={"PARALLAXD_DEBUG": "1"})
    wait_until(lambda: daemon.log().count("followed the time") >= 3)
    assert daemon.display()["frames"] == 2
    began = time.time()
    daemon.ask("show", scene="other")
    assert int(daemon.texts()["time"]) >= began - 2


def test_what_a_text_lacks_is_told_once(sign, start):
    sign.write(section("layer news", "text_file = news.txt; font = Nonesuch"))
    (sign.path / "news.txt").write_text("first")
    daemon = start()
    for words in "second", "\U00013000", "\U00013000 again":
        (sign.path / "news.txt").write_text(words)
        wait_until(lambda: daemon.texts()["news"] == words)
    assert daemon.log().count("Nonesuch") == daemon.log().count("U+13000") == 1


def test_debug_messages_are_off_unless_asked_for(sign, start):
    sign.write(scenes(red=""))
    assert start().log() == "showing on headless, 64x48 at 60 Hz\n"
    assert "the mode is set" in start(env={"PARALLAXD_DEBUG": "1"}).log()


@pytest.mark.parametrize("time_of_day, blue", [
    ("17:59", 0), ("18:00", 0), ("18:02", 51), ("18:05", 128), ("18:09:30", 242), ("18:10", 255)])
def test_a_date_within_a_long_fade(sign, time_of_day, blue):
    sign.write(scenes(red="", blue="when = 18:00-23:00; fade = 10min"))
    picture = sign.render((8, 8), 0, "--date", f"2027-03-01T{time_of_day}")
    assert (picture == (255 - blue, 0, blue)).all()


def test_the_minute_of_a_short_fade_shows_the_new_scene(sign):
    sign.write(scenes(red="", blue="when = 18:00-23:00; fade = 4s"))
    assert color_of(sign.render((8, 8), 0, "--date", "2027-03-01T18:00")) == "blue"
    assert color_of(sign.render((8, 8), 0, "--date", "2027-03-01T18:00:01")) == (191, 0, 64)


def test_a_daemon_that_starts_within_a_fade_goes_on_with_it(sign, start, clock):
    sign.write(scenes(red="", blue="when = 18:00-23:00; fade = 10h"))
    daemon = start(env=clock.set("2027-03-01T20:00:00"))
    assert color_of(daemon.screenshot()) == (204, 0, 51)
