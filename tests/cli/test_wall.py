"""A wall: one picture over several displays, which moves by the system clock alone."""

import math
import time
from datetime import datetime
from fractions import Fraction

import numpy as np
import pytest

import reference
from harness import assert_same
from samples import noise, section, sprite
from scenes import color_of, scenes

DATE = "2027-03-01T09:30:07Z"
UNIX_TIME = int(datetime.fromisoformat(DATE.replace("Z", "+00:00")).timestamp())
# Three panels of 64x48, with bezels between them. The last hangs on its side.
PLACES = {"a": (0, 8, 0), "b": (70, 8, 180), "c": (141, 0, 90)}
WALL = section("wall", "size = 189x64") + "".join(
    section(f"display {name}", f"left = {left}; top = {top}; rotate = {rotate}; host = {name}")
    for name, (left, top, rotate) in PLACES.items())
PICTURES = (section("scene", "height = 32; background = teal")
            + section("layer sky", "fill = navy #f80; height = 50%")
            + section("layer photo", "image = photo.png; width = 70; left = center")
            + section("layer far", "image = art.png; speed = 7.3; top = 2")
            + section("layer near",
                      "image = art.png; speed = -0.7 px/frame; speed_y = 59.9; gap = 3"))


@pytest.fixture(autouse=True)
def art(sign):
    sign.picture("art.png", sprite(19, 13))
    sign.picture("photo.png", noise(50, 20))


def offsets_at(seconds):
    """The scene is enlarged twice, and a frame counts as a sixtieth of a second."""
    def offset(speed):
        return math.floor(Fraction(speed) * 2 * seconds)

    return {"sky": (0, 0), "photo": (0, 0), "far": (offset("7.3"), 0),
            "near": (offset("-42"), offset("59.9"))}


@pytest.mark.parametrize("rate, frame", [(60, 0), (60, 31), ("59.94", 5_000_003), (50, 77)])
def test_offsets_follow_from_unix_time(sign, rate, frame):
    layers = PICTURES.replace("width = 70", "filter = nearest\nwidth = 70")
    sign.write(layers)
    expected = reference.render(sign.ini, (189, 64), offsets_at(UNIX_TIME + frame / Fraction(rate)))
    sign.write(WALL + layers)
    assert_same(sign.render((64, 48), frame, "--rate", rate, "--date", DATE), expected)


def assert_parts_are_cut_from_the_whole(sign, frame=0):
    whole = sign.render((64, 48), frame, "--date", DATE)
    for name, (left, top, _) in PLACES.items():
        part = sign.render((64, 48), frame, "--date", DATE, "--display", name)
        height, width = part.shape[:2]
        assert_same(part, whole[top:top + height, left:left + width])


@pytest.mark.parametrize("frame", [0, 1234])
def test_parts_are_cut_from_the_whole(sign, frame):
    sign.write(WALL + PICTURES
               + section("layer sprite",
                         "image = art.png; frames = 19; fps = 7; width = 90; height = 4")
               + section("layer title",
                         "text = Welcome in; size = 14; left = center; outline = 1 red")
               + section("layer news",
                         "text = news; speed = 33; size = 8; top = 4; background = #0008"))
    assert_parts_are_cut_from_the_whole(sign, frame)


@pytest.mark.parametrize("family", ["DejaVu Sans", "DejaVu Serif"])
@pytest.mark.parametrize("outline", [1, 2])
def test_outlines_are_cut_from_the_whole(sign, family, outline):
    # Cairo shades a stroke's edge by what else is on the canvas, which shows at only a few sizes.
    for size in range(20, 26):
        sign.write(WALL + section("scene", "height = 32; background = teal")
                   + section("layer title", f"text = Welcome in; font = {family}; size = {size}; "
                             f"left = center; outline = {outline} red"))
        assert_parts_are_cut_from_the_whole(sign)


def test_turns_follow_from_unix_time(sign):
    sign.write(WALL + scenes(red="duration = 7s", blue="duration = 4s"))
    for second in range(11):
        date = datetime.utcfromtimestamp(UNIX_TIME + second).isoformat() + "Z"
        expected = "red" if (UNIX_TIME + second) % 11 < 7 else "blue"
        assert color_of(sign.render((64, 48), 45, "--date", date, "--display", "b")) == expected


def test_a_player_holds_only_its_own_part_of_a_still_picture(sign):
    sign.picture("photo.png", noise(400, 100))
    layer = section("layer photo", "image = photo.png; fit = cover")
    sign.write(section("wall", "size = 4000x1000") + section("display", "left = 2000; top = 300")
               + layer)
    assert sign.summary("--size", "500x400")[1] == pytest.approx(500 * 400 * 4 / 1e6, rel=0.2)


def test_running_players_agree_with_the_clock(sign, start):
    sign.write(section("wall", "size = 200x48") + section("layer belt", "fill = red; speed = 1000"))
    players = [start("64x48@60"), start("64x48@59.94")]
    players[0].ask("reload")
    for player in players:
        before = time.time()
        player.wait_frames(3)
        offset = player.offsets()["belt"][0]
        # What is being drawn is seen a frame from now.
        assert np.clip(offset, before * 1000, time.time() * 1000 + 40) == offset
