"""Input past a limit, files that are no files, and control clients that misbehave."""

import contextlib
import json
import os
import resource
import select
import signal
import socket
import stat
import struct
import threading
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import png
import pytest

from harness import instrumented
from samples import noise
from service import TIMEOUT_S, wait_until

MIB = 1 << 20
MEMORY_CAP = 200_000_000
FILL = "[layer a]\nfill = red\n"
MOVING = "[layer a]\nimage = art.png\nspeed = 1 px/frame\n"

# A sanitizer maps terabytes at the start, and an emulator's own memory and time would count.
IS_PLAIN = not instrumented()
needs_cap = pytest.mark.skipif(not IS_PLAIN, reason="this build's memory cannot be capped")


def cap():
    """Whatever asks for the memory first, or grows with the square of its input, is killed."""
    resource.setrlimit(resource.RLIMIT_CPU, (10 if IS_PLAIN else 100,) * 2)
    if IS_PLAIN:
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP,) * 2)


def refusal(sign, *args):
    """The one message about the sign."""
    result = sign.check(*args, preexec_fn=cap)
    assert result.returncode == 1, result.stdout
    [message] = result.stderr.replace(f"{sign.path}/", "").splitlines()
    return message


def numbered(pattern, count):
    return "".join(pattern.format(number) for number in range(count))


def write_black_png(path, width, height, whole=True):
    packer = zlib.compressobj(1)
    rows = [packer.compress(bytes(1 + (width + 7) // 8)) for _ in range(height if whole else 1)]
    with open(path, "wb") as file:
        png.write_chunks(file, [(b"IHDR", struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, 0)),
                                (b"IDAT", b"".join(rows) + packer.flush()), (b"IEND", b"")])


@pytest.fixture(autouse=True)
def art(sign):
    sign.picture("art.png", noise(100, 48))


# An INI file with so many of a thing, the most that it may have, and the message for more.
COUNTED = {
    "bytes": (lambda n: FILL.ljust(n, "\n"), MIB, "sign.ini: is larger than the limit of 1 MiB"),
    "layers": (lambda n: numbered("[layer {}]\nfill = red\n", n), 256,
               "sign.ini:513: [layer 256]: is past the limit of 256 layers"),
    "scenes": (lambda n: FILL + "[scene]\nlayers = a\n" + numbered("[scene {}]\n", n), 64,
               "sign.ini:69: [scene 64]: is past the limit of 64 scenes"),
    "displays": (lambda n: FILL + numbered("[display {}]\n", n), 256,
                 "sign.ini:259: [display 256]: is past the limit of 256 displays"),
    "tiles": (lambda n: FILL + numbered("[tile {}]\nchar = x\nimage = x\n", n), 4096,
              "sign.ini:12291: [tile 4096]: is past the limit of 4096 tiles"),
    "windows": (lambda n: FILL + "[display]\n" + "hours = Mon\n" * n, 1000,
                "sign.ini:1004: [display] hours: is past the limit of 1000 such lines"),
    "text": (lambda n: "[layer a]\nspeed = 9\nsize = 4\ntext = " + ("ab cd" * n)[:n], 65536,
             "sign.ini:4: [layer a] text: is longer than the limit of 64 KiB"),
    "wall": (lambda n: FILL + f"[wall]\nsize = {n}x32768\n", 32768, "the limit of 32768"),
    "mode": (lambda n: FILL + f"[display]\nmode = 8x{n}\n", 32768, "no side above 32768"),
}


@pytest.mark.parametrize("thing", COUNTED)
def test_limit_may_be_reached(sign, thing):
    ini, most, _ = COUNTED[thing]
    sign.ini.write_text(ini(most))
    result = sign.check("--size", "64x48", preexec_fn=cap)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("excess", ["one", "fivefold"])
@pytest.mark.parametrize("thing", COUNTED)
def test_past_a_limit(sign, thing, excess):
    ini, most, message = COUNTED[thing]
    sign.ini.write_text(ini(most + 1 if excess == "one" else 5 * most))
    assert message in refusal(sign)


def test_too_many_layers_are_refused_before_any_is_loaded(sign):
    sign.write(numbered("[layer {}]\nimage = missing.png\n", 257))
    assert "limit of 256 layers" in refusal(sign)


def test_screen_past_the_limit(sign):
    sign.write(FILL)
    assert sign.check("--size", "32768x32768", preexec_fn=cap).returncode == 0
    result = sign.check("--size", "32769x8", preexec_fn=cap)
    assert result.returncode == 2 and "32768" in result.stderr


@pytest.mark.parametrize("size", [(65536, 1), (1, 65536), (16000, 8001), (65535, 65535)])
@pytest.mark.parametrize("keys", ["image = huge.png", "image = art.png\nmask = huge.png"])
def test_picture_past_the_limit(sign, size, keys):
    write_black_png(sign.path / "huge.png", *size, whole=False)
    sign.write(f"[layer a]\n{keys}\n")
    assert refusal(sign).endswith("huge.png: is {}x{}, past the limit of 65535 pixels a side and "
                                  "128 megapixels".format(*size))


@pytest.mark.parametrize("size", [(65535, 1), (1, 65535)])
def test_picture_at_the_limit(sign, size):
    write_black_png(sign.path / "long.png", *size)
    sign.write("[layer a]\nimage = long.png\n")
    assert sign.check(preexec_fn=cap).returncode == 0


@pytest.mark.parametrize("key, contents, message", [
    ("text_file", "x" * 65537, "limit of 64 KiB"),
    ("text_file", "x\n" * 100_000, "limit of 65535 lines"),
    ("text_file", "x" * (MIB + 1), "limit of 1 MiB"),
    ("map", " " * 65536, "limit of 65535 a side"),
    ("map", "\n" * 16 * MIB, "limit of 65535 lines"),
    ("map", " " * (16 * MIB + 1), "limit of 16 MiB"),
], ids=lambda value: value[:20])
def test_file_past_its_limit(sign, key, contents, message):
    (sign.path / "file").write_text(contents)
    sign.write(f"[layer a]\n{key} = file\n")
    assert message in refusal(sign)


@needs_cap
@pytest.mark.parametrize("keys", [
    "image = large.png", "image = sparse.png", "map = ragged.txt",
    "image = art.png\nspeed = 1\nspeed_y = 1\nwidth = 11000\nheight = 11000\nfilter = smooth",
    "text = W\nsize = 2000\nwidth = 30000\nheight = 4000\nspeed = 1\nspeed_y = 1"])
def test_past_the_memory_budget(sign, keys):
    write_black_png(sign.path / "large.png", 16000, 8000)
    with open(sign.path / "sparse.png", "wb") as file:
        file.truncate(1 << 30)
    (sign.path / "ragged.txt").write_text(" " * 65535 + "\n " * 65534)
    sign.write(f"[layer a]\n{keys}\n")
    assert refusal(sign).endswith("is left of the memory budget of 100.0 MB")


@needs_cap
def test_budget_covers_the_old_scene_beside_the_new(sign, start):
    def write_scene(first):
        """Two of these are more than the budget."""
        for number in range(14):
            sign.picture(f"{first + number}.png", noise(1000, 1000, seed=first + number),
                         compress_level=0)
        sign.write("".join(f"[layer {n}]\nimage = {n}.png\nspeed = 60\nrepeat = both\n"
                           for n in range(first, first + 14)))

    write_scene(0)
    daemon = start(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP,) * 2))
    assert daemon.status()["error"] is None
    write_scene(100)
    assert sign.check("--size", "64x48", preexec_fn=cap).returncode == 0
    assert "memory budget of 100.0 MB" in daemon.ask("reload")["failure"]
    daemon.wait_frames(2)
    assert "0" in daemon.offsets()
    sign.write(FILL)
    assert "failure" not in daemon.ask("reload")


@pytest.mark.parametrize("head, line", [
    ("", "x\n"), ("", "[scene]\n"), ("", "[x{}]\n"), (FILL, "k{}=1\n"), (FILL, "fill=red\n"),
    (FILL + "[input]\n", "key.k{}=next\n"), (FILL + "[scene]\n", "when=Mnday\n"),
    (numbered("[layer name{}]\nfill=red\n", 256) + "[scene]\nlayers=", "nam{},"),
], ids=lambda value: value[-12:].strip())
def test_a_megabyte_of_mistakes_gets_a_bounded_report(sign, head, line):
    sign.ini.write_text((head + numbered(line, MIB // 2))[:MIB])
    result = sign.check(preexec_fn=cap)
    assert result.returncode == 1 and 1000 <= len(result.stderr.splitlines()) <= 1001


def test_a_long_value_gets_a_short_message(sign):
    sign.write(FILL + "speed = " + "é" * 400_000)
    message = refusal(sign)
    assert len(message) < 1100 and message.startswith('sign.ini:3: [layer a] speed: "éé')
    assert message.endswith('éé" is not a speed; write 120 px/s or 2 px/frame')


NO_FILE = "is a pipe, a socket or a device, not a regular file"


@pytest.fixture(params=["pipe", "socket", "/dev/zero", "/dev/null"])
def special_file(request, sign):
    path = sign.path / "special"
    if request.param == "pipe":
        os.mkfifo(path)
    elif request.param == "socket":
        os.mknod(path, stat.S_IFSOCK | 0o600)
    else:
        path.symlink_to(request.param)
    return path


@pytest.mark.parametrize("ini", [
    "[layer a]\nimage = special", "[layer a]\nimage = art.png\nmask = special",
    "[layer a]\ntext_file = special", "[layer a]\nmap = special",
    FILL + "[scene]\npalette = special",
    "[layer a]\nmap = map.txt\n[tile t]\nchar = t\ncolors = red blue\ncharset = special",
], ids=lambda ini: ini.split()[-3])
def test_path_that_is_no_file(sign, special_file, ini):
    (sign.path / "map.txt").write_text("t")
    sign.write(ini)
    assert refusal(sign).endswith(f"{ini.split()[-3]}: special: {NO_FILE}")


def test_frames_go_on_when_a_path_is_no_file(sign, special_file, start):
    sign.write(MOVING)
    daemon = start()
    for path in sign.path / "art.png", sign.ini:
        path.unlink()
        path.symlink_to(special_file)
        assert f"{path}: {NO_FILE}" in daemon.ask("reload")["failure"]
        before = daemon.offsets()["a"]
        wait_until(lambda: daemon.offsets()["a"] != before)


@pytest.fixture
def daemon(sign, start):
    sign.write(MOVING)
    # Its screenshot is more than a socket holds.
    return start("640x480")


def descriptor_count(daemon):
    return len(os.listdir(f"/proc/{daemon.process.pid}/fd"))


def read_to_end(client):
    received = bytearray()
    with contextlib.suppress(ConnectionResetError):
        while data := client.recv(MIB):
            received += data
    return received


@pytest.mark.slow
def test_clients_that_stall_are_dropped_and_hold_nobody_up(daemon):
    with contextlib.ExitStack() as stack:
        silent, halting, deaf = (stack.enter_context(daemon.connect()) for _ in range(3))
        halting.sendall(b'{"command": "sta')
        deaf.sendall(b'{"command": "screenshot"}\n')
        daemon.wait_frames(5)
        hang_ups = select.poll()
        for client in silent, halting, deaf:
            hang_ups.register(client, select.POLLHUP)
        wait_until(lambda: len(hang_ups.poll(0)) == 3)
        assert read_to_end(silent) == read_to_end(halting) == b""
        assert 0 < len(read_to_end(deaf)) < 640 * 480 * 4
    daemon.wait_frames(2)


def test_a_crowd_of_idle_clients_keeps_nobody_out(daemon):
    before = descriptor_count(daemon)
    with contextlib.ExitStack() as stack:
        for _ in range(200):
            stack.enter_context(daemon.connect())
            # Each answer also shows that the queue of connections has been emptied.
            assert daemon.status()["error"] is None
        assert descriptor_count(daemon) <= before + 40
    wait_until(lambda: descriptor_count(daemon) <= before)


@pytest.mark.parametrize("request_text", [
    b'{"command": "status"}\n' * 100, b'{"command": "reload"}\n', b'{"command": "screenshot"}\n',
    b"x" * 100_000], ids=["status", "reload", "screenshot", "garbage"])
def test_frames_go_on_in_a_flood(sign, start, request_text):
    """The clients leave without waiting for their answers."""
    sign.write(MOVING)
    daemon = start("640x480", ready=False, as_service=False)
    wait_until(lambda: "showing" in daemon.log())
    daemon.wait_frames(2)
    stop, sent = threading.Event(), []

    def flood():
        while not stop.is_set():
            with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX) as client:
                client.connect(str(daemon.socket))
                sent.append(client.send(request_text))

    def frames():
        """A daemon that is crowded with reloads turns requests away."""
        result = daemon.ctl("status", "--json")
        return json.loads(result.stdout)["displays"][0]["frames"] if result.returncode == 0 else 0

    descriptors = descriptor_count(daemon)
    thread = threading.Thread(target=flood)
    thread.start()
    try:
        wait_until(lambda: len(sent) > 100)
        goal = wait_until(frames) + 20
        wait_until(lambda: frames() >= goal)
    finally:
        stop.set()
        thread.join(TIMEOUT_S)
    wait_until(lambda: descriptor_count(daemon) <= descriptors)
    assert np.ptp(daemon.screenshot()) > 0 and daemon.status()["error"] is None


@pytest.mark.parametrize("request_text, message", [
    (b"status\n", "one line of JSON"), (b'["status"]\n', "one line of JSON"),
    (b'{"command": "status"} x\n', "one line of JSON"), (b"[" * 4000 + b"\n", "one line of JSON"),
    (b'{"command": "\xff"}\n', "one line of JSON"), (b" " * 5000, "at most 4096 bytes"),
    (b"{}\n", "no such command"), (b'{"command": 7}\n', "no such command"),
    (b'{"command": "show"}\n', "there is no scene"),
    (b'{"command": "off", "display": "x"}\n', 'there is no display "x"'),
], ids=lambda value: repr(value)[:24])
def test_bad_request_gets_a_clear_refusal(daemon, request_text, message):
    with daemon.connect() as client:
        client.sendall(request_text)
        assert message in json.loads(read_to_end(client))["failure"]
    daemon.wait_frames(2)


BUSY = """
    [scene]
    duration = 400ms
    fade = 300ms
    layers = back, front, news, time
    [scene one]
    [scene other]
    layers = front, news
    [layer back]
    image = glass.png
    speed = {}
    [layer front]
    image = glass.png
    speed = 77
    [layer news]
    text_file = news.txt
    speed = 40
    [layer time]
    clock = %T
"""


def test_everything_at_once(sign, start):
    """Keeps every thread of the daemon at work, above all for ThreadSanitizer."""
    sign.picture("glass.png", noise(300, 720, 4))
    (sign.path / "news.txt").write_text("News")
    sign.write(BUSY.format(1))
    daemon = start("1280x720@1000")
    with ThreadPoolExecutor(1) as photographer:
        for turn in range(1, 11):
            shot = photographer.submit(daemon.screenshot)
            (sign.path / "news.txt").write_text(f"News {turn}")
            sign.write(BUSY.format(turn if turn % 3 else "fast"))
            daemon.process.send_signal(signal.SIGHUP)
            assert ("failure" in daemon.ask("reload")) == (turn % 3 == 0)
            daemon.drain()
            assert "failure" not in daemon.ask("next")
            daemon.wait_frames(3)
            assert shot.result().any()
