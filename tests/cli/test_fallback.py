"""What a service shows when its file does not load, and what it may not read."""

import tempfile
from pathlib import Path

import pytest

from harness import Sign, assert_same
from lettering import bounds, runs, where
from samples import assert_names, noise, section
from service import wait_until

GOOD = "[layer a]\nimage = art.png\n"
BAD = "[layer a]\nimage = art.png\nspeed = fast\n"
ART = noise(64, 48)


@pytest.fixture
def copy(sign, tmp_path):
    (tmp_path / "state").mkdir()
    sign.picture("art.png", ART)
    sign.write(GOOD)
    return tmp_path / "state/last-good.ini"


@pytest.fixture
def serve(start, copy):
    return lambda *args: start(*args, env={"STATE_DIRECTORY": str(copy.parent)})


def settle(daemon):
    """The copy is written after a load, and before the next."""
    daemon.ask("reload")
    daemon.ask("reload")


def test_last_good_file_shows_until_the_file_loads(sign, serve, copy):
    daemon = serve()
    wait_until(copy.exists)
    sign.write(BAD)
    settle(daemon)
    daemon.stop()
    assert copy.read_text() == GOOD

    daemon = serve()
    assert daemon.status()["showing"] == "last-good" and "fast" in daemon.status()["error"]
    assert "fast" in daemon.ready["STATUS"]
    assert_same(daemon.screenshot(), ART)
    assert "the last file that loaded" in daemon.ctl("status").stdout
    sign.write("[layer b]\nfill = red\n")
    wait_until(lambda: daemon.status()["showing"] == "file")
    assert daemon.status()["error"] is None and list(daemon.offsets()) == ["b"]
    wait_until(lambda: copy.read_text() == sign.ini.read_text())


def test_an_unchanged_copy_is_not_written_again(serve, copy):
    copy.write_text(GOOD)
    before = copy.stat()
    settle(serve())
    assert (copy.stat().st_ino, copy.stat().st_ctime_ns) == (before.st_ino, before.st_ctime_ns)


def test_a_state_folder_that_cannot_be_written_is_only_a_warning(serve, copy):
    copy.parent.rmdir()
    copy.parent.write_text("not a folder")
    daemon = serve()
    wait_until(lambda: "cannot keep a copy" in daemon.log())
    assert daemon.ctl("reload").returncode == 0
    assert_same(daemon.screenshot(), ART)


def test_card_shows_until_missing_art_arrives(sign, serve, copy):
    copy.write_text(GOOD)
    (sign.path / "art.png").rename(sign.path / "elsewhere")
    daemon = serve()
    assert daemon.status()["showing"] == "card" and "art.png" in daemon.texts()["card"]
    settle(daemon)
    assert daemon.status()["showing"] == "card"
    (sign.path / "elsewhere").rename(sign.path / "art.png")
    wait_until(lambda: daemon.status()["showing"] == "file")
    assert_same(daemon.screenshot(), ART)


def test_card_follows_the_problem_and_the_log_tells_each_once(sign, serve):
    sign.ini.unlink()
    daemon = serve()
    assert "no such file" in daemon.texts()["card"]
    sign.write(BAD)
    wait_until(lambda: "fast" in daemon.texts()["card"])
    assert daemon.log().count("no such file") == daemon.log().count('"fast"') == 1


def test_warnings_do_not_crowd_out_the_error(sign, serve):
    sign.write("".join(section(f"layer w{i}", "fill = red; gap = 1") for i in range(9))
               + section("scene", "fade = fast"))
    daemon = serve()
    assert "warning" in daemon.status()["error"].splitlines()[0]
    assert '"fast"' in daemon.texts()["card"] and '"fast"' in daemon.ready["STATUS"]


@pytest.mark.parametrize("mode, text", [
    ("640x360", BAD),
    ("640x360", section("display", "rotate = 90") + BAD),
    ("640x360", section("display", "host = elsewhere") + GOOD),
    ("640x360", section("display", "margin = 60%") + section("wall", "size = 9000x9000") + BAD),
    ("640x360", GOOD + "".join(f'<b>&{i}{"W" * 400} = "\\t ; #\n' for i in range(40))),
    ("1280x240", GOOD + "".join(f"{i}{'word ' * 80} = 1\n" for i in range(40))),
], ids=["plain", "portrait", "host", "wall", "long", "bar"])
def test_card_is_whole_and_upright(sign, serve, mode, text):
    sign.write(text)
    daemon = serve(mode)
    assert daemon.status()["error"].splitlines()[0][:100] in daemon.texts()["card"]
    shot = daemon.screenshot()
    height, width = shot.shape[:2]
    assert (height > width) == ("rotate" in text)
    ink = shot[..., 0] > 128
    left, top, right, bottom = bounds(ink)
    assert 0 < left < right < width and top > 0
    assert bottom < height or width > 2 * height
    assert len(runs(ink.any(axis=1))) >= 2 and not where(shot, (0, 0, 0)).any()


@pytest.fixture
def installed():
    """A sign in a place that the service can see, as it cannot see /tmp."""
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        Path(folder).chmod(0o755)
        sign = Sign(Path(folder))
        (sign.path / "art").mkdir(0o755)
        sign.picture("art/a.png", ART).chmod(0o644)
        sign.write("[layer a]\nimage = art/a.png\n")
        sign.ini.chmod(0o644)
        yield sign


@pytest.mark.parametrize("closed", ["art", "art/a.png"])
def test_check_warns_of_art_that_is_closed_to_the_service(installed, closed):
    assert installed.check().stderr == ""
    (installed.path / closed).chmod(0o700)
    result = installed.check()
    assert result.returncode == 0
    assert_names(installed, result.stderr, "image", "warning", f"{closed} is closed",
                 "/etc/parallaxd")


def test_check_warns_of_art_that_is_hidden_from_the_service(installed):
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        draft = Sign(Path(folder))
        (installed.path / "link.png").symlink_to(draft.picture("link.png", ART))
        for sign in installed, draft:
            sign.write("[layer a]\nimage = link.png\n")
        assert_names(installed, installed.check().stderr, "image", "sees nothing in /tmp/")
        assert draft.check().stderr == ""
