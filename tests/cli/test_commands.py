"""Steering a running daemon, with one display or several."""

import socket

import pytest

from samples import assert_names, section
from scenes import color_of, scenes
from service import wait_until

SETTINGS = section("scene", "fade = 0; duration = 1h")
THREE = SETTINGS + scenes(red="", white="when = never", lime="", blue="")
TWO_DISPLAYS = (section("display left", "scenes = red, white")
                + section("display right", "scenes = lime, blue; rotate = 90") + THREE)


def after(daemon, *command):
    result = daemon.ctl(*command)
    assert (result.returncode, result.stderr) == (0, "")
    return [display["scene"] if display["powered"] else "off"
            for display in daemon.status()["displays"]]


def test_next_goes_round_the_scenes_that_are_due(sign, start):
    sign.write(THREE)
    daemon = start()
    for name in "lime", "blue", "red":
        assert after(daemon, "next") == [name] == [color_of(daemon.screenshot())]
    assert not daemon.display()["held"]


def test_next_lends_a_turn_to_a_scene_that_is_not_due(sign, start):
    sign.write(scenes(red="", blue="when = 2025-01-01; duration = 300ms; fade = 0"))
    daemon = start()
    wait_until(lambda: daemon.display()["frames"] == 2)
    daemon.ask("next")
    wait_until(lambda: daemon.display()["frames"] > 3 and daemon.scenes() == ["red"])


def test_show_holds_until_resume(sign, start):
    sign.write(THREE.replace("1h", "100ms"))
    daemon = start()
    assert after(daemon, "show", "white") == after(daemon, "reload") == ["white"]
    assert color_of(daemon.screenshot()) == "white" and daemon.display()["held"]
    assert after(daemon, "next") == after(daemon, "reload") == ["lime"]
    after(daemon, "resume")
    for name in "blue", "red":
        wait_until(lambda: daemon.scenes() == [name])


def test_a_held_scene_that_is_removed_gives_way(sign, start):
    sign.write(THREE)
    daemon = start()
    after(daemon, "show", "white")
    sign.write(SETTINGS + scenes(blue="", lime=""))
    assert after(daemon, "reload") == ["blue"] and not daemon.display()["held"]


def test_a_reload_keeps_the_turn(sign, start):
    sign.write(THREE)
    daemon = start()
    after(daemon, "next")
    sign.write(SETTINGS + scenes(blue="", red="", white="", lime=""))
    assert after(daemon, "reload") == ["lime"]


@pytest.mark.parametrize("hours, command, by_hours, held", [
    ("always", "off", "red", "off"), ("2199-01-01", "on", "off", "red")])
def test_power_holds_until_resume(sign, start, hours, command, by_hours, held):
    sign.write(section("display", f"hours = {hours}") + THREE)
    daemon = start()
    assert after(daemon, command) == after(daemon, "reload") == [held]
    assert color_of(daemon.screenshot()) == held.replace("off", "black")
    assert after(daemon, "resume") == [by_hours]


@pytest.mark.parametrize("command, words", [
    (["show", "lim"], ['no scene "lim"', '"lime"']),
    (["show", "lime", "--display", "left"], ['no scene "lime"']),
    (["off", "--display", "rihgt"], ['no display "rihgt"', '"right"']),
])
def test_wrong_names(sign, start, command, words):
    sign.write(TWO_DISPLAYS)
    result = start().ctl(*command)
    assert result.returncode == 1 and all(word in result.stderr for word in words), result.stderr


def test_each_display_has_its_own_scenes_and_commands(sign, start):
    sign.write(TWO_DISPLAYS)
    daemon = start()
    assert after(daemon, "next", "--display", "right") == ["red", "blue"]
    assert after(daemon, "show", "white") == ["white", "blue"]
    assert after(daemon, "off", "--display", "left") == ["off", "blue"]
    shot = daemon.screenshot("--display", "right")
    assert (shot.shape, color_of(shot)) == ((64, 48, 3), "blue")
    assert after(daemon, "resume") == ["red", "blue"]


def test_displays_come_and_go_with_a_reload(sign, start):
    sign.write(TWO_DISPLAYS)
    daemon = start()
    after(daemon, "show", "blue")
    sign.write(TWO_DISPLAYS.replace("display left", "display top"))
    assert after(daemon, "reload") == ["red", "blue"]
    assert [display["name"] for display in daemon.status()["displays"]] == ["top", "right"]


def test_render_and_check_by_display(sign):
    sign.write(TWO_DISPLAYS)
    assert color_of(sign.render()) == "red"
    assert color_of(sign.render((64, 48), 0, "--display", "right")) == "lime"
    assert sign.render((64, 48), 0, "--scene", "blue").shape == (64, 48, 3)
    listing = [line.split(":")[0] for line in sign.check().stdout.splitlines()[1:]]
    assert listing == ["display left", "  scene red", "  scene white",
                       "display right", "  scene lime", "  scene blue"]
    message = sign.rejection("--display", "left", "--scene", "blue")
    assert_names(sign, message, "scenes = red", "blue")


def test_host_chooses_the_display(sign, start):
    other = section("display there", "host = elsewhere; scenes = red")
    sign.write(other + section("display here", f"host = {socket.gethostname()}; scenes = blue")
               + THREE)
    assert [display["name"] for display in start().status()["displays"]] == ["here"]
    assert color_of(sign.render()) == "blue"
    sign.write(other + THREE)
    assert socket.gethostname() in sign.rejection()
    assert color_of(sign.render((64, 48), 0, "--display", "there")) == "red"


def test_layers_move_on_while_hidden_and_keep_their_place(sign, start):
    def write(speed):
        sign.write(SETTINGS + section("scene a", "layers = steady, belt")
                   + section("scene b", "layers = steady")
                   + section("scene c", "layers = steady, belt")
                   + section("layer steady", "fill = red; speed = 1 px/frame")
                   + section("layer belt", f"fill = blue; speed = {speed} px/frame"))

    def lead():
        (steady, _), (belt, _) = daemon.offsets().values()
        return belt - steady

    write(5)
    daemon = start()
    daemon.wait_frames(5)
    after(daemon, "show", "b")
    first = daemon.offsets()["steady"][0]
    write(1)
    after(daemon, "reload")
    last = daemon.offsets()["steady"][0]
    daemon.wait_frames(5)
    after(daemon, "show", "c")
    gained = lead()
    assert gained in range(4 * first, 4 * last + 1, 4)
    after(daemon, "show", "a")
    assert lead() == gained


def test_status_reads_at_a_glance(sign, start):
    sign.write(TWO_DISPLAYS)
    daemon = start()
    after(daemon, "off", "--display", "right")
    sign.write("[layer a]\nfill = bleu\n")
    daemon.ask("reload")
    general, error, left, right = daemon.ctl("status").stdout.split("\n\n")
    assert str(sign.ini) in general and f"{sign.ini}:2: [layer a] fill:" in error
    assert left.startswith("left: 64x48 at 60 Hz\n") and "Scene:   red" in left
    assert "switched off" in right and "parallaxctl resume" in right
