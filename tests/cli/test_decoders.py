"""Pictures are decoded by child processes, which can do no harm, and share one memory budget."""

import ctypes
import json
import os
import re
import resource
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from harness import (BUILD, PARALLAXD, assert_same, emulated, instrumented, kernel_figure,
                     skip_if_instrumented)
from samples import assert_as_reference, assert_names, indices, noise, palette, section
from service import relink, wait_until

CLOCK = section("layer time", "clock = %s; size = 12")
BAD = section("layer bad", "image = bad.png")
DEBUG = {"PARALLAXD_DEBUG": "1"}
LANDLOCK_CREATE_RULESET = 444

needs_cap = pytest.mark.skipif(instrumented(), reason="this build's memory cannot be capped")


def budget_of(megabytes):
    return lambda: resource.setrlimit(resource.RLIMIT_DATA, (2_000_000 * megabytes,) * 2)


@pytest.fixture
def rogue(sign, tmp_path):
    """Puts tests/decoders/rogue.c in the PNG decoder's place, and returns the environment."""
    (tmp_path / "decode-png").symlink_to(BUILD / "tests/test_rogue")

    def misbehave(words, seconds=60):
        (sign.path / "bad.png").write_bytes(b"\x89PNG " + words.encode())
        return {"PARALLAXD_DECODERS": str(tmp_path), "PARALLAXD_DECODE_SECONDS": str(seconds)}

    sign.write(CLOCK + BAD)
    return misbehave


def decoders_of(daemon):
    found = subprocess.run(["pgrep", "-P", str(daemon.process.pid)], capture_output=True, text=True)
    return list(map(int, found.stdout.split()))


def wait_for_tick(daemon):
    shown = daemon.texts()["time"]
    wait_until(lambda: daemon.texts()["time"] != shown)


@pytest.mark.skipif(emulated(), reason="a script stands in for the program")
def test_the_daemon_links_no_codec():
    needed = subprocess.run(["readelf", "-d", PARALLAXD], capture_output=True, text=True).stdout
    assert "libdrm" in needed
    assert not re.search("png|jpeg|gif|webp|rsvg|pixbuf|lcms|exif|xml", needed)


@pytest.mark.skipif(emulated(), reason="the emulator has no seccomp")
@pytest.mark.parametrize("kind", ["plain", "reader"])
def test_a_decoder_is_shut_in(sign, rogue, tmp_path, kind):
    (tmp_path / "secret").write_text("")
    (sign.path / "bad.png.link").symlink_to(tmp_path / "secret")
    has_landlock = ctypes.CDLL(None).syscall(LANDLOCK_CREATE_RULESET, 0, 0, 1) > 0
    allowed = "" if kind == "plain" else " read" if has_landlock else " read outside device"
    assert f"bad.png: could:{allowed}.\n" in sign.check(env=rogue(f"escape {kind}")).stderr


@pytest.mark.parametrize("lie", ["width", "natural", "frames", "palette", "link", "type", "early",
                                 "twice", "indices"])
def test_what_a_decoder_says_is_checked(sign, rogue, lie):
    assert sign.check(env=rogue("lie about nothing")).returncode == 0
    result = sign.check(env=rogue(f"lie {lie}"))
    assert result.returncode == 1
    assert_names(sign, result.stderr, "image", "no pixels" if lie == "width" else "no sense")


@pytest.mark.parametrize("behaviour, words", [
    ("crash", "its decoder crashed"), ("quit", "its decoder crashed"),
    ("hang", "longer to decode than the limit of 2 seconds"),
    pytest.param("hog", "more memory to decode than", marks=needs_cap)])
def test_a_decoder_that_fails_costs_its_layer_once(start, rogue, behaviour, words):
    daemon = start(env=rogue(behaviour, 2 if behaviour == "hang" else 60) | DEBUG)
    [problem] = daemon.errors()
    assert problem["layer"] == "bad" and words in problem["message"]
    for _ in range(2):
        wait_for_tick(daemon)
    assert daemon.log().count("decoding ") == 1 and not decoders_of(daemon)


def test_a_broken_layer_is_tried_again_when_its_file_is_saved_unchanged(sign, start, rogue):
    daemon = start(env=rogue("crash") | DEBUG)
    wait_until(lambda: rogue("crash") and daemon.log().count("decoding ") >= 2)


def test_a_missing_decoder_is_named(sign, rogue, tmp_path):
    environment = rogue("")
    (tmp_path / "decode-png").unlink()
    assert_names(sign, sign.check(env=environment).stderr, "image", "decode")


def test_a_decoder_has_only_its_own_descriptors_and_may_be_killed(sign, start, rogue):
    environment = rogue("hang")
    sign.write(CLOCK)
    with open(sign.ini) as inherited:
        daemon = start(env=environment, pass_fds=[inherited.fileno()])
    sign.write(CLOCK + BAD)
    with daemon.connect() as client:
        client.sendall(b'{"command": "reload"}\n')
        [decoder] = wait_until(lambda: decoders_of(daemon))
        wait_for_tick(daemon)
        assert "failure" not in daemon.ask("next")
        process = Path(f"/proc/{decoder}")
        if not emulated():
            wait_until(lambda: "Seccomp:\t2" in (process / "status").read_text())
            assert sorted(re.match("pipe|/memfd|", os.readlink(fd))[0]
                          for fd in (process / "fd").iterdir()) == ["/memfd"] * 3 + ["pipe"] * 2
            assert (process / "oom_score_adj").read_text() == "1000\n"
        os.kill(decoder, signal.SIGKILL)
        failure = json.loads(client.makefile().readline())["failure"]
    assert "[layer bad]" in failure and "was killed" in failure


@pytest.mark.skipif(emulated(), reason="the emulator does not pass the request on")
def test_decoders_run_side_by_side_and_die_with_the_daemon(sign, start, rogue):
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("there is one core")
    environment = rogue("hang")
    (sign.path / "other.png").write_bytes(b"\x89PNG hang as well")
    sign.write(BAD + section("layer other", "image = other.png"))
    daemon = start(env=environment, ready=False)
    wait_until(lambda: len(decoders_of(daemon)) == 2)
    statuses = [Path(f"/proc/{pid}/status") for pid in decoders_of(daemon)]
    daemon.stop()

    def is_gone(status):
        try:
            return "zombie" in status.read_text()
        except OSError:
            return True

    wait_until(lambda: all(map(is_gone, statuses)))


def test_a_slow_svg_runs_out_of_time(sign):
    (sign.path / "slow.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="900" height="900"><filter id="f">'
        + '<feMorphology radius="400"/><feTurbulence baseFrequency=".1" numOctaves="9"/>' * 400
        + '</filter><rect width="900" height="900" filter="url(#f)"/></svg>')
    sign.write(section("layer a", "image = slow.svg"))
    result = sign.check(env={"PARALLAXD_DECODE_SECONDS": "1"})
    assert_names(sign, result.stderr, "image", "slow.svg: takes longer to decode than the limit")


def write_photos(folder, count):
    """Each takes 4 MB, and they are all different."""
    folder.mkdir()
    for number in range(count):
        Image.fromarray(noise(125, 125, seed=number)).resize((1000, 1000)).save(
            folder / f"{number}.jpg")
    return "".join(section(f"layer {number}", f"image = current/{number}.jpg; speed = 1; "
                           "repeat = both") for number in range(count))


@needs_cap
@pytest.mark.parametrize("change", ["chmod", "swap"])
def test_unchanged_art_is_shared_near_the_budget(sign, start, change):
    sign.write(write_photos(sign.path / "one", 18))
    relink(sign.path / "current", "one")
    daemon = start(preexec_fn=budget_of(100), env=DEBUG)
    assert not daemon.errors()
    decoded = daemon.log().count("decoding ")
    if change == "swap":
        write_photos(sign.path / "two", 18)
        relink(sign.path / "current", "two")
    else:
        subprocess.run(["chmod", "-R", "a+rX", sign.path], check=True)
    assert "failure" not in daemon.ask("reload")
    assert daemon.log().count("decoding ") == decoded


@needs_cap
def test_a_sign_that_does_not_fit_gets_one_message_with_the_total(sign, start):
    sign.write(write_photos(sign.path / "current", 60))
    result = sign.check(preexec_fn=budget_of(100))
    [message] = result.stderr.splitlines()
    total = float(re.search(r"takes about ([\d.]+) MB", message)[1])
    assert result.returncode == 1 and 240 < total < 260 and "budget of 100.0 MB" in message
    assert sign.check(preexec_fn=budget_of(round(total + 1))).returncode == 0

    daemon = start(preexec_fn=budget_of(100))
    assert 20 <= len(daemon.offsets()) == 60 - len(daemon.errors())


@needs_cap
def test_an_expired_scene_leaves_the_memory_to_the_others(sign):
    old, new = (", ".join(map(str, numbers)) for numbers in (range(15), range(15, 30)))
    sign.write(section("scene old", f"layers = {old}; when = 2025-12-01")
               + section("scene new", f"layers = {new}") + write_photos(sign.path / "current", 30))
    result = sign.check(preexec_fn=budget_of(100))
    assert result.returncode == 0 and "warning: is the first of" in result.stderr


@needs_cap
def test_pictures_that_fit_only_one_at_a_time_may_come_at_once(sign, start):
    (sign.path / "later").mkdir()
    for number in range(5):
        Image.fromarray(noise(50, 50, seed=number)).resize((3000, 3000)).save(
            sign.path / f"later/{number}.png", compress_level=1)
    sign.write(CLOCK + "".join(section(f"layer {n}", f"image = art/{n}.png; width = 30")
                               for n in range(5)))
    daemon = start(preexec_fn=budget_of(100))
    (sign.path / "later").rename(sign.path / "art")
    wait_until(lambda: not daemon.errors())


@needs_cap
def test_the_total_counts_what_a_decoder_asks_for(sign):
    Image.new("RGB", (6000, 6000), "red").save(sign.path / "a.jpg", progressive=True, subsampling=0)
    sign.write(section("layer a", "image = a.jpg; width = 60"))
    total = re.search(r"about ([\d.]+) MB", sign.check(preexec_fn=budget_of(100)).stderr)[1]
    assert sign.check(preexec_fn=budget_of(round(float(total)) + 1)).returncode == 0


@needs_cap
@pytest.mark.parametrize("count", [1, 2])
def test_an_svg_may_take_most_of_the_budget(sign, count):
    """Each group is drawn on a canvas of its own, of 8 MB."""
    for number in range(count):
        (sign.path / f"{number}.svg").write_text(
            '<svg xmlns="http://www.w3.org/2000/svg" width="1920" height="1080">'
            + f'<g opacity=".9"><rect width="{1920 - number}" height="1080"/>' * 20
            + "</g>" * 20 + "</svg>")
    sign.write("".join(section(f"layer {n}", f"image = {n}.svg") for n in range(count)))
    assert sign.check(preexec_fn=budget_of(250)).returncode == 0
    assert "more memory to decode than" in sign.check(preexec_fn=budget_of(100)).stderr


def test_a_swap_during_a_load_never_mixes_two_releases(sign, start):
    for release, color in ("red", (255, 0, 0)), ("blue", (0, 0, 255)):
        (sign.path / release).mkdir()
        for number in range(8):
            sign.picture(f"{release}/{number}.png", np.full((8, 8, 3), color))
        (sign.path / release / "sign.ini").write_text(
            section("scene", f"background = {release}")
            + "".join(section(f"layer {n}", f"image = {n}.png; left = {8 * n}") for n in range(8)))
    relink(sign.path / "current", "red")
    sign.ini = sign.path / "current/sign.ini"
    daemon, seen = start(), set()
    swapper = subprocess.Popen(["sh", "-c", "while ln -sfn $1 new && mv -T new current; do "
                                "set -- $2 $1; done", "sh", "blue", "red"], cwd=sign.path)

    def reload():
        assert "failure" not in daemon.ask("reload")
        daemon.drain()
        shot = daemon.screenshot()
        assert (shot == shot[0, 0]).all()
        seen.add(tuple(shot[0, 0]))
        return len(seen) == 2 and daemon.status()["reloads"] > 15

    try:
        wait_until(reload)
    finally:
        swapper.kill()
        swapper.wait()


def test_scenes_share_an_svg_that_refers_to_itself(sign, start):
    (sign.path / "art.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">'
        '<circle id="c" r="4" fill="red"/><use href="#c" x="9"/></svg>')
    sign.write("".join(section(f"scene s{n}", "layers = art") for n in range(64))
               + section("layer art", "image = art.svg; fit = cover"))
    daemon = start(env=DEBUG)
    assert "failure" not in daemon.ask("reload")
    assert daemon.log().count("decoding ") == 1


@pytest.mark.parametrize("kind", ["gif", "webp"])
@pytest.mark.slow
def test_a_large_animation_shown_small_is_never_held_whole(sign, start, kind):
    frames = [Image.fromarray(indices(16, 9, seed=n)).resize((1920, 1080), Image.NEAREST)
              for n in range(6 if instrumented() else 50)]
    frames[0].save(sign.path / f"film.{kind}", save_all=True, append_images=frames[1:], method=0)
    sign.write(section("layer a", "fill = red"))
    daemon = start()
    before = kernel_figure(daemon.process, "VmHWM")
    sign.write(section("layer a", f"image = film.{kind}; width = 320; speed = 1; repeat = both"))
    assert "failure" not in daemon.ask("reload")
    skip_if_instrumented()
    assert kernel_figure(daemon.process, "VmHWM") - before < 35_000
    assert sign.check(preexec_fn=budget_of(70)).returncode == 0


@pytest.mark.parametrize("keys", [
    "width = 23", "width = 23; filter = nearest", "width = 23; cycle = 3-9 20/s",
    "width = 20; height = 30; fit = cover; opacity = 60%", "width = 30; height = 40; fit = cover",
    "width = 23; transparent = 5; speed = 1 px/frame"])
def test_an_animation_that_is_shrunk_frame_by_frame_looks_as_its_frames_do(sign, keys):
    frames = [indices(60, 40, 16, seed=number) for number in range(3)]
    colors = palette(16)
    pictures = [Image.open(sign.picture("one.png", frame, colors)).copy() for frame in frames]
    pictures[0].save(sign.path / "film.gif", save_all=True, append_images=pictures[1:],
                     duration=100, optimize=False, palette=colors.tobytes())
    for number, frame in enumerate(frames):
        sign.picture("one.png", frame, colors)
        sign.write(section("scene", "background = teal")
                   + section("layer a", f"image = one.png; {keys}"))
        assert_as_reference(sign, frames=[6 * number], tolerance=1)
        still = sign.render(frame=6 * number)
        sign.write(sign.ini.read_text().replace("one.png", "film.gif"))
        assert_same(sign.render(frame=6 * number), still)
