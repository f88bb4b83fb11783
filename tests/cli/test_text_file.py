"""Text that changes while the daemon runs: watched files and clocks."""

import os
import time

import numpy as np
import pytest

from harness import assert_same
from lettering import write_text
from samples import assert_names
from service import relink, wait_until

SIZE = (200, 48)


def in_place(path, words):
    path.write_text(words)


def renamed_over(path, words):
    path.with_name("new").write_text(words)
    path.with_name("new").rename(path)


def removed_first(path, words):
    path.unlink()
    path.write_text(words)


def folder_replaced(path, words):
    path.parent.rename(path.parent.with_name(f"before {words}"))
    path.parent.mkdir()
    path.write_text(words)


def wait_for_text(daemon, words):
    wait_until(lambda: daemon.texts()["words"] == words)


@pytest.fixture
def news(sign):
    path = sign.path / "feed/news.txt"
    path.parent.mkdir()
    path.write_text("first\n")
    write_text(sign, [], "text_file = feed/news.txt", size=20)
    return path


@pytest.mark.parametrize("through_link", [False, True])
@pytest.mark.parametrize("change", [in_place, renamed_over, removed_first, folder_replaced])
def test_changes_are_shown(sign, start, news, change, through_link):
    if through_link:
        (sign.path / "link.txt").symlink_to("feed/news.txt")
        write_text(sign, [], "text_file = link.txt", size=20)
    daemon = start("200x48")
    for words in "second", "third", "Café <4> & 5%":
        change(news, words)
        wait_for_text(daemon, words)
    assert daemon.status()["reloads"] == 0
    write_text(sign, [words], size=20)
    assert_same(daemon.screenshot(), sign.render(SIZE))


@pytest.mark.parametrize("link, path", [("link.txt", "link.txt"), ("today", "today/news.txt")])
def test_a_link_that_is_retargeted_is_followed(sign, start, news, link, path):
    def target(folder):
        return sign.path / folder / "news.txt" if link == path else folder

    relink(sign.path / link, target("feed"))
    write_text(sign, [], f"text_file = {path}")
    daemon = start()
    for folder in "monday", "tuesday":
        (sign.path / folder).mkdir()
        (sign.path / folder / "news.txt").write_text(folder)
        relink(sign.path / link, target(folder))
        wait_for_text(daemon, folder)
        (sign.path / folder / "news.txt").write_text("edited")
        wait_for_text(daemon, "edited")


@pytest.mark.parametrize("spoil, reason", [
    (os.unlink, "no such file"),
    (lambda path: path.write_bytes(b"caf\xe9"), "not UTF-8"),
    (lambda path: path.write_bytes(b"x" * 65537), "64 KiB"),
])
def test_a_file_that_cannot_be_used_leaves_the_last_text(start, news, spoil, reason):
    daemon = start()
    spoil(news)
    wait_until(lambda: reason in daemon.log())
    assert "the last text stays" in daemon.log() and daemon.texts() == {"words": "first"}
    news.write_text("back")
    wait_for_text(daemon, "back")


def test_a_missing_file_keeps_its_text_over_a_reload(start, news):
    daemon = start()
    news.unlink()
    result = daemon.ctl("reload")
    assert result.returncode == 0 and "the last text stays" in result.stderr
    assert daemon.texts() == {"words": "first"}


def test_a_file_and_its_folder_may_come_later(sign, start):
    write_text(sign, [], "text_file = feed/news.txt")
    assert_names(sign, sign.check().stderr, "text_file", "warning", "no such file")
    daemon = start()
    assert not daemon.screenshot().any()
    (sign.path / "feed").mkdir()
    (sign.path / "feed/news.txt").write_text("here")
    wait_for_text(daemon, "here")


def test_an_empty_file_shows_nothing(sign, start, news):
    write_text(sign, [], "text_file = feed/news.txt; background = blue; speed = 60")
    daemon = start()
    for words in "", "again":
        news.write_text(words)
        wait_for_text(daemon, words)
        assert daemon.screenshot().any() == bool(words)


def test_ticker_does_not_jump_when_its_text_changes(sign, start, news):
    keys = "text_file = feed/news.txt; speed = 1 px/frame; gap = 10"
    news.write_text("H")
    write_text(sign, [], keys, size=20)
    daemon = start("200x48")
    period = 15 + 10
    wait_until(lambda: daemon.offsets()["words"][0] > 2 * period)
    before = daemon.offsets()["words"][0]
    news.write_text(" ".join(map(str, range(300))))
    wait_until(lambda: daemon.texts()["words"] != "H")
    shot = daemon.screenshot()
    after = daemon.offsets()["words"][0]
    # The new text starts where the copy of the old one did that was leaving the screen.
    strip = sign.render((after + 200, 48))
    places = range(after - before // period * period + 1)
    assert any(np.array_equal(shot, strip[:, x:x + 200]) for x in places)


def test_clock_follows_the_time(sign, start):
    write_text(sign, [], "clock = %s")
    began = time.time()
    daemon = start()
    wait_until(lambda: int(daemon.texts()["words"]) > began + 1)
    assert int(daemon.texts()["words"]) <= time.time()
    assert daemon.display()["frames"] <= 3 + time.time() - began


def test_a_neighbour_of_a_folder_that_came_late_does_no_harm(sign, start):
    write_text(sign, [], "text_file = feed/news.txt", size=20)
    daemon = start("200x48")
    time.sleep(0.3)
    (sign.path / "feed").mkdir()
    (sign.path / "feed/news.txt").write_text("late")
    wait_until(lambda: daemon.texts().get("words") == "late")
    (sign.path / "neighbour").write_text("")
    (sign.path / "feed/news.txt").write_text("later")
    wait_until(lambda: daemon.texts().get("words") == "later")


def test_spaces_at_the_ends_of_lines_change_nothing(sign):
    write_text(sign, [], "text_file = words.txt; align = right", size=16)
    (sign.path / "words.txt").write_text("one\nthree\n")
    clean = sign.render(SIZE)
    (sign.path / "words.txt").write_text("one  \nthree\t\n")
    assert clean.any()
    assert_same(sign.render(SIZE), clean)
