"""Which scene shows when: `when`, `duration`, `fade` and `hours`."""

import time
from fractions import Fraction

import numpy as np
import pytest

import reference
from harness import assert_same
from reference import pixels
from samples import COLOR_PATHS, assert_names, section, sprite
from scenes import color_of, scenes
from service import wait_until

MONDAY = "2027-03-01"
MINUTE = 3600  # frames
CUT = section("scene", "fade = 0")


def shown(sign, date, frame=0, *args):
    return color_of(sign.render((2, 2), frame, "--date", date, *args, env={"TZ": "Europe/Berlin"}))


@pytest.mark.parametrize("when, inside, outside", [
    ("Mon-Fri 11:00-15:00", ["03-01T11:00:00", "03-05T14:59:59"],
     ["03-01T10:59:59", "03-01T15:00:00", "03-06T12:00:00"]),
    ("Fri,Sat 18:00-02:00", ["03-05T18:00:00", "03-06T00:00:00", "03-07T01:59:59"],
     ["03-05T01:00:00", "03-06T02:00:00", "03-07T18:00:00"]),
    ("Sat-Mon", ["03-06T00:00:00", "03-01T23:59:59"], ["03-02T00:00:00", "03-05T23:59:59"]),
    ("2027-12-01..2027-12-26", ["12-01T00:00:00", "12-26T23:59:59"],
     ["11-30T23:59:59", "12-27T00:00:00"]),
    ("2027-12-26 22:00-01:00", ["12-27T00:59:59"], ["12-26T00:30:00", "12-27T22:00:00"]),
    ("Mon; when = 08:00-09:00", ["03-01T20:00:00", "03-02T08:30:00"], ["03-02T20:00:00"]),
])
def test_when(sign, when, inside, outside):
    sign.write(scenes(red="", blue=f"when = {when}"))
    assert [shown(sign, f"2027-{date}") for date in inside] == ["blue"] * len(inside)
    assert [shown(sign, f"2027-{date}") for date in outside] == ["red"] * len(outside)


@pytest.mark.parametrize("date, when, by_the_minute", [
    ("2027-03-01T23:30:00", "Mon 23:45-00:15", {14: "red", 15: "blue", 44: "blue", 45: "red"}),
    # 02:00 becomes 03:00, and then 03:00 becomes 02:00.
    ("2027-03-28T01:30:00", "02:30-03:15", {29: "red", 30: "blue", 44: "blue", 45: "red"}),
    ("2027-03-28T01:30:00", "02:00-03:00", {29: "red", 30: "red", 60: "red"}),
    ("2027-10-31T01:30:00", "02:30-03:15",
     {59: "red", 60: "blue", 89: "blue", 90: "red", 120: "blue", 164: "blue", 165: "red"}),
])
def test_time_runs_over_midnight_and_daylight_saving(sign, date, when, by_the_minute):
    sign.write(CUT + scenes(red="", blue=f"when = {when}"))
    assert {minute: shown(sign, date, minute * MINUTE) for minute in by_the_minute} == by_the_minute


def test_scenes_take_turns_in_file_order(sign):
    sign.write(CUT + scenes(red="duration = 100ms", white="when = never", lime="duration = 160ms",
                            blue="duration = 140ms"))
    turns = ["red"] * 5 + ["lime"] * 8 + ["blue"] * 7
    assert list(map(color_of, sign.film((2, 2), range(40)))) == turns * 2
    late = 400 * 24 * 3600 * 50
    assert list(map(color_of, sign.film((2, 2), range(late, late + 20)))) == turns


def test_scenes_that_are_due_put_the_others_aside(sign):
    sign.write(CUT + scenes(red="", lime="when = 09:00-10:00", blue="when = Mon 09:00-09:02"))
    assert [shown(sign, f"{MONDAY}T08:59:30", turn * MINUTE // 2) for turn in range(7)] == [
        "red", "lime", "blue", "lime", "blue", "lime", "lime"]


def test_a_gap_is_filled_and_warned_of(sign):
    sign.write(scenes(white="when = never", red="when = 06:00-12:00", blue="when = 13:00-06:00"))
    assert shown(sign, f"{MONDAY}T12:30:00") == "red"
    result = sign.check("--date", f"{MONDAY}T09:00:00")
    assert result.returncode == 0
    assert_names(sign, result.stderr, "when = 06", "warning", "gap", f"{MONDAY} at 12:00")


def test_a_gap_while_the_screen_is_off_is_none(sign):
    sign.write(section("display", "hours = 07:00-11:00") + scenes(red="when = 06:00-12:00"))
    assert sign.check().stderr == ""


def test_hours(sign):
    sign.write(section("display", "hours = 07:00-12:00; hours = Mon 22:00-01:00") + scenes(red=""))
    times = ["01T06:59:59", "01T07:00:00", "01T12:00:00", "02T00:59:59", "03T00:59:59"]
    assert [shown(sign, f"2027-03-{time}") for time in times] == [
        "black", "red", "black", "red", "black"]
    assert shown(sign, f"{MONDAY}T05:00:00", 0, "--scene", "red") == "red"
    film = sign.film((2, 2), range(48, 52), "--date", f"{MONDAY}T06:59:59")
    assert list(map(color_of, film)) == ["black", "black", "red", "red"]


def test_render_without_a_date_disregards_hours(sign):
    sign.write(section("display", "hours = 2025-01-01") + scenes(red=""))
    assert color_of(sign.render()) == "red"


def test_a_clock_that_was_never_set_shows_the_default_scene(sign):
    sign.write(section("display", "hours = 07:00-12:00")
               + scenes(blue="when = 00:00-24:00", red=""))
    dates = ["1970-01-01T03:00:00", "2024-12-31T23:59:59", "2025-01-01T00:00:00"]
    assert [shown(sign, date) for date in dates] == ["red", "red", "black"]


def test_scene_option(sign):
    sign.write(scenes(red="", white="when = never"))
    assert shown(sign, f"{MONDAY}T09:00:00", MINUTE, "--scene", "white") == "white"
    assert "white" in sign.rejection("--scene", "whit")


@pytest.mark.parametrize("color_mode", COLOR_PATHS)
def test_fade_mixes_two_moving_scenes(sign, color_mode):
    size, layers = (67, 21), {}
    for seed, name in enumerate(["old", "shared", "new"]):
        sign.picture(f"{name}.png", sprite(23, 15, seed=seed))
        layers[name] = section(f"layer {name}", f"image = {name}.png; speed = {seed + 1} px/frame")
    frames = range(8, 20)
    alone = []
    for name in "old", "new":
        sign.write(layers[name] + layers["shared"])
        alone.append([reference.render(sign.ini, size, frame) for frame in frames])
    sign.write(section("scene", f"color_mode = {color_mode}; duration = 200ms")
               + section("scene a", "layers = old, shared; fade = 0")
               + section("scene b", "layers = new, shared; fade = 140ms")
               + "".join(layers.values()))
    for frame, picture, old, new in zip(frames, sign.film(size, frames), *alone):
        expected = pixels.fade(old, new, Fraction(max(frame - 10, 0), 7))
        assert_same(picture, expected)
        assert_same(sign.render(size, frame, "--rate", 50), expected)


@pytest.mark.parametrize("turn", [1, 2, 3, 1000])
def test_fade_is_right_when_earlier_frames_are_skipped(sign, turn):
    sign.write(scenes(red="", blue=""))
    old, new = ((255, 0, 0), (0, 0, 255))[::1 if turn % 2 else -1]
    for frame in 0, 10, 29, 30:
        picture = sign.render((1, 1), turn * 1800 + frame, "--date", f"{MONDAY}T09:00:00")
        assert_same(picture, pixels.fade([[old]], [[new]], Fraction(frame, 30)))


DAY = section("display", "hours = 07:00-20:00") + scenes(red="", blue="when = 12:00-14:00")


def state(daemon):
    display = daemon.display()
    return display["scene"] if display["powered"] else "off"


@pytest.mark.parametrize("time, before, after", [
    ("06:59", "off", "red"), ("11:59", "red", "blue"), ("19:59", "red", "off")])
def test_daemon_at_rest_wakes_for_the_schedule(sign, start, clock, time, before, after):
    sign.write(DAY)
    daemon = start(env=clock.set(f"{MONDAY}T{time}:00"))
    assert state(daemon) == before
    clock.set(f"{MONDAY}T{time}:59.5")
    daemon.ask("resume")  # in place of the kernel's word that the clock was set
    wait_until(lambda: state(daemon) == after)
    wait_until(lambda: color_of(daemon.screenshot()) == after.replace("off", "black"))


def test_a_stepped_clock_changes_the_scene_and_does_not_move_it(sign, start, clock):
    sign.write(DAY.replace("layers = ", "layers = belt, ")
               + section("layer belt", "fill = white; speed = 60"))
    began = time.monotonic()
    daemon = start(env=clock.set("1970-01-02T03:00:00"))
    assert state(daemon) == "red"
    offsets = []
    for date, expected in ("2031-05-05T13:00:00", "blue"), (f"{MONDAY}T09:00:00", "red"), (
            f"{MONDAY}T05:00:00", "off"):
        clock.set(date)
        wait_until(lambda: state(daemon) == expected)
        offsets.append(daemon.offsets()["belt"][0])
    assert np.diff(offsets).min() > 0 and offsets[-1] <= (time.monotonic() - began) * 60 + 2


@pytest.mark.parametrize("date, color", [("T09:30", "blue"), ("T09:29", "red"), ("", "red")])
def test_a_date_may_leave_out_the_seconds_or_the_time(sign, date, color):
    sign.write("[scene a]\nlayers = a\n[scene b]\nlayers = b\nwhen = 09:30-10:00\n"
               "[layer a]\nfill = red\n[layer b]\nfill = blue\n")
    assert shown(sign, MONDAY + date) == color
