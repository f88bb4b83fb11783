"""What status, health and check tell, and the files that parallaxctl will not write over."""

import hashlib
import json

import pytest

from harness import ctl
from samples import assert_names, noise, section
from service import wait_until

RED = section("layer a", "fill = red; speed = 60")


def test_a_healthy_daemon(sign, start):
    sign.write(RED)
    daemon = start("64x48@5")
    status = daemon.status()
    assert status["config_sha256"] == hashlib.sha256(sign.ini.read_bytes()).hexdigest()
    assert status["version"] == ctl("--version").stdout.split()[1]
    assert daemon.errors() == [] and status["displays"][0]["draw_ms"] > 0
    assert daemon.ctl("health").returncode == 0
    wait_until(lambda: daemon.status()["uptime_s"] > status["uptime_s"])


def test_no_daemon_is_an_error(tmp_path):
    result = ctl("health", "--socket", tmp_path / "none")
    assert result.returncode == 1 and result.stdout.startswith("error: cannot reach the daemon")


def test_a_rejected_file_is_an_error_until_one_loads(sign, start):
    sign.write(RED)
    daemon = start()
    shown = daemon.status()["config_sha256"]
    sign.write(RED + "fit = none\n")
    daemon.ask("reload")
    result = daemon.ctl("health")
    assert result.returncode == 1 and "was rejected" in result.stdout
    assert_names(sign, result.stdout, "fit", "error: ")
    assert daemon.status()["config_sha256"] == shown
    sign.write(RED)
    daemon.ask("reload")
    assert daemon.errors() == []


def test_a_warning_fails_only_a_strict_check(sign, start):
    sign.write(section("layer a", "text = Soup; font = Nonesuch"))
    daemon = start()
    daemon.ask("reload")
    for run in lambda *args: daemon.ctl("health", *args), sign.check:
        lenient, strict = run(), run("--strict")
        assert (lenient.returncode, strict.returncode) == (0, 1)
        assert "warning" in strict.stdout + strict.stderr and "is fine" not in strict.stdout


def test_check_in_json(sign):
    sign.picture("art.png", noise(100, 100))
    sign.write(section("scene day", "layers = art, time, gone")
               + section("scene night", "layers = time")
               + section("layer art", "image = art.png; gap = 3")
               + section("layer time", 'clock = %H "%M') + section("layer gone", "image = <b>.png"))
    result = sign.check("--json", "--date", "2027-03-01T09:30")
    assert (result.returncode, result.stderr) == (1, "")
    answer = json.loads(result.stdout)
    assert [(problem["line"], problem["severity"]) for problem in answer["problems"]] \
        == [(7, "warning"), (11, "error")]
    assert "<b>.png: no such file" in answer["problems"][1]["message"]
    day, night = answer["scenes"]
    assert day["layers"] == [{"name": "art", "text": None}, {"name": "time", "text": '09 "30'}]
    assert night["name"] == "night" and day["memory_bytes"] - night["memory_bytes"] > 40000


@pytest.mark.parametrize("text", [None, "[nonsense]\n"])
def test_check_in_json_of_a_file_that_is_no_sign(sign, text):
    if text:
        sign.write(text)
    result = sign.check("--json")
    answer = json.loads(result.stdout)
    assert result.returncode == 1 and answer["problems"] and answer["scenes"] == []


@pytest.mark.parametrize("window, hint", [
    ("Mon 9:00-5:00", "09:00-17:00"), ("09:00-05:30", "09:00-17:30"), ("12:00-2:00", "12:00-14:00"),
    ("2025-01-01..2025-01-09", "never comes on"), ("2027-03-01 08:00-09:00", "never comes on"),
    ("Mon 2027-02-20..2027-03-07 08:00-09:00", "never comes on"),
    ("18:00-02:00", None), ("22:00-6:00", None), ("11:00-02:00", None), ("7:00-0:30", None),
    ("2027-02-28 20:00-10:00", None), ("2027-03-01", None), ("never", None)])
def test_hours_that_are_hardly_meant(sign, window, hint):
    sign.write(section("display", f"hours = {window}") + RED)
    result = sign.check("--date", "2027-03-01T09:30")
    assert result.returncode == 0
    if hint:
        assert_names(sign, result.stderr, "hours", "warning", hint)
    else:
        assert result.stderr == ""


@pytest.mark.parametrize("target", ["art.png", "link.png", "../sign/art.png", "inner.png",
                                    "unused.png"])
def test_the_signs_own_files_are_not_written_over(sign, start, target):
    for name in "art.png", "inner.png", "unused.png", "earlier.png":
        sign.picture(name, noise(9, 9))
    (sign.path / "link.png").symlink_to("art.png")
    (sign.path / "art.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">'
        '<image href="inner.png"/></svg>')
    sign.write(section("scene", "layers = a, b") + section("layer a", "image = art.png")
               + section("layer b", "image = art.svg") + section("layer c", "image = unused.png"))
    daemon, before = start(), (sign.path / target).read_bytes()
    for write in (lambda path: ctl("render", "sign.ini", "--size=9x9", "-o", path, cwd=sign.path),
                  lambda path: daemon.ctl("screenshot", path)):
        result = write(sign.path / target)
        assert result.returncode == 1 and "which the sign uses" in result.stderr
        assert (sign.path / target).read_bytes() == before
        assert write(sign.path / "earlier.png").returncode == 0


@pytest.mark.parametrize("text, words", [
    (section("display", "hours = 2025-01-01..2025-02-01"), "never comes on again"),
    (section("scene", "layers = a") + section("layer b", "fill = bleu"), "bleu")],
    ids=["hours", "unused layer"])
def test_what_shows_nowhere_is_a_warning(sign, start, tmp_path, text, words):
    sign.write(section("layer a", "fill = red") + text)
    daemon = start(env={"STATE_DIRECTORY": str(tmp_path)})
    health = daemon.ctl("health", "--strict")
    assert health.returncode == 1 and words in health.stdout
