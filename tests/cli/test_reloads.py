"""Reloads that come too fast, too early, too slowly or too often."""

import json
import os
import signal

import pytest

from harness import assert_same, instrumented, kernel_figure, skip_if_instrumented
from samples import noise, section, sprite
from service import wait_until

BELT = section("layer belt", "fill = red; width = 9; gap = 9; speed = 1 px/frame")


def replace(sign, text):
    (sign.path / "new").write_text(text)
    (sign.path / "new").rename(sign.ini)


def test_the_newest_file_wins_a_burst_of_signals(sign, start):
    sign.write(BELT)
    daemon = start()
    for number in range(200):
        replace(sign, section(f"layer v{number}", "fill = red"))
        daemon.process.send_signal(signal.SIGHUP)
        daemon.drain()
    wait_until(lambda: daemon.drain() or list(daemon.offsets()) == ["v199"])
    assert daemon.status()["error"] is None


@pytest.mark.parametrize("name", ["sign.ini", "art.png", "art.jpg"])
def test_a_half_written_file_leaves_the_old_picture(sign, start, name):
    for picture in "art.png", "art.jpg":
        sign.picture(picture, noise(32, 48))
    sign.write("[layer a]\nimage = art.png\n[layer b]\nright = 0\nimage = art.jpg\n")
    daemon = start()
    before, whole = daemon.screenshot(), (sign.path / name).read_bytes()
    # A PNG's last 20 bytes are checksums and its end, and no pixels.
    for length in 0, 5, len(whole) // 2, len(whole) - (25 if name == "art.png" else 5):
        (sign.path / name).write_bytes(whole[:length])
        assert name in daemon.ask("reload")["failure"]
        assert_same(daemon.screenshot(), before)
    (sign.path / name).write_bytes(whole)
    assert "failure" not in daemon.ask("reload")


def test_frames_go_on_during_a_slow_load_and_a_later_file_wins(sign, start):
    sign.write(BELT)
    sign.picture("large.png", noise(1000, 1000), compress_level=1)
    daemon = start()
    sign.write(BELT + "".join(section(f"layer {i}", f"image = large.png; width = {40 + i}")
                              for i in range(20)))
    with daemon.connect() as client:
        client.sendall(b'{"command": "reload"}\n')
        daemon.wait_for("RELOADING")
        daemon.wait_frames(5)
        assert list(daemon.offsets()) == ["belt"]
        sign.write(section("layer later", "fill = blue"))
        assert "failure" not in daemon.ask("reload")
        assert "failure" not in json.loads(client.makefile().readline())
    assert list(daemon.offsets()) == ["later"] and daemon.status()["reloads"] == 2


@pytest.mark.slow
def test_ten_thousand_reloads_leave_nothing_behind(sign, start):
    def reload(numbers):
        for number in numbers:
            source = ["image = art.png", "image = none.png", f"text = {number}", "fill = bleu",
                      f"text_file = {number % 3}.txt", "image = 0.txt"][number % 6]
            sign.write(BELT + section(f"layer {number}", f"{source}; top = {number % 41}"))
            assert ("failure" in daemon.ask("reload")) == (number % 2 == 1)
            daemon.drain()
        return kernel_figure(daemon.process, "VmRSS"), descriptors()

    def descriptors():
        return len(os.listdir(f"/proc/{daemon.process.pid}/fd"))

    sign.picture("art.png", sprite(40, 30))
    (sign.path / "0.txt").write_text("words")
    sign.write(BELT)
    daemon = start()
    kilobytes, open_files = reload(range(300))
    # Sanitizers and emulators are slow.
    later, _ = reload(range(300, 600 if instrumented() else 10_000))
    wait_until(lambda: descriptors() <= open_files)
    skip_if_instrumented()
    assert later < kilobytes + 500
