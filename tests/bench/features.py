"""Times the running daemon from outside, and each feature through check, bench and render.

Usage: features.py [daemon] [features]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
from harness import PARALLAXCTL, ROOT  # noqa: E402
from service import Daemon  # noqa: E402

RANDOM = np.random.default_rng(1996)
CITY = (ROOT / "config/parallaxd.ini").read_text().replace("../assets", str(ROOT / "assets"))
PORTRAIT = "[display]\nrotate = 90\n"
STILL = "[layer photo]\nimage = 2.jpg\nfit = cover\n"
MOVING = STILL + "speed = 1 px/frame\n"
TICKER = "[layer ticker]\ntext = Fresh bread from seven\nspeed = 120\nbackground = #0008\n"
FADING = CITY + "".join(f"[scene {name}]\nlayers = clouds, buildings, cars\nduration = 1s\n"
                        "fade = 1s\n" for name in "ab")

DAEMON_SCENES = {
    "the demo": CITY,
    "the demo in portrait": PORTRAIT + CITY,
    "the demo, always fading": FADING,
    "a moving photo": MOVING,
    "a ticker over it, still": STILL + TICKER,
    "the same in portrait": PORTRAIT + STILL + TICKER,
    "a still photo": STILL,
}


def photo(width, height):
    """Smooth shapes with a little grain, which compress as a photo does."""
    coarse = Image.fromarray(RANDOM.integers(0, 240, (height // 40, width // 40, 3), np.uint8))
    smooth = np.array(coarse.resize((width, height), Image.BICUBIC)).clip(0, 248)
    return Image.fromarray(smooth + RANDOM.integers(0, 8, smooth.shape[:2] + (1,), np.uint8))


def make_files(folder):
    for megapixels, size in (2, (1920, 1080)), (12, (4000, 3000)):
        picture = photo(*size)
        picture.save(folder / f"{megapixels}.jpg", quality=90)
        picture.save(folder / f"{megapixels}.png", compress_level=1)
        picture.save(folder / f"{megapixels}.webp", method=0)
        picture.save(folder / f"{megapixels}.bmp")
    photo(8000, 6000).save(folder / "48.jpg", quality=90)
    photo(640, 360).save(folder / "small.png")
    photo(1920, 1080).convert("P").save(folder / "indexed.png")
    frames = [photo(480, 270).convert("P") for _ in range(24)]
    frames[0].save(folder / "movie.gif", save_all=True, append_images=frames[1:], duration=40)
    y, x = np.mgrid[:128, :128 * 8]
    balls = np.array(photo(128 * 8, 128).convert("RGBA"))
    balls[..., 3] = ((62 - np.hypot(x % 128 - 64, y - 64)) * 128).clip(0, 255)
    Image.fromarray(balls).save(folder / "balls.png")
    photo(80, 80).resize((16, 16)).save(folder / "tile.png")
    rows = ["".join(RANDOM.choice(list("ab "), 4000)) for _ in range(25)]
    (folder / "map.txt").write_text("\n".join(rows))
    (folder / "news.txt").write_text("".join(f"News item {n}, in brief\n" for n in range(2500)))


def covering(name):
    return f"[layer a]\nimage = {name}\nfit = cover\nspeed = 1 px/frame\n"


def sprites(count):
    return "".join(f"[layer {n}]\nimage = balls.png\nframes = 8\nrepeat = none\n"
                   f"speed = {n % 7 + 1} px/frame\nleft = {n * 733 % 1900}\n"
                   f"top = {n * 397 % 950}\n" for n in range(count))


def example(name):
    text = (ROOT / f"config/examples/{name}.ini").read_text()
    return text.replace("../../assets", str(ROOT / "assets"))


HD = "1920x1080"
FEATURES = [
    *((f"the demo at {size}", CITY, size) for size in ("320x240", HD, "3840x2160", "7680x4320")),
    *((f"{kind.upper()}, {size} megapixels", covering(f"{size}.{kind}"), HD)
      for kind in ("jpg", "png", "webp", "bmp") for size in (2, 12)),
    ("JPG, 48 megapixels", covering("48.jpg"), HD),
    ("JPG, 12 megapixels, portrait 4K", PORTRAIT + covering("12.jpg"), "3840x2160"),
    ("640x360 enlarged smoothly to 4K", covering("small.png"), "3840x2160"),
    ("GIF of 24 frames", covering("movie.gif"), HD),
    ("palette cycling", covering("indexed.png") + "cycle = 10-225 30/s\n", HD),
    ("map of 4000x25 cells", "[scene]\nheight = 200\n[layer m]\nmap = map.txt\nspeed = 60\n"
     "[tile a]\nchar = a\nimage = tile.png\n[tile b]\nchar = b\nimage = tile.png\nfollow = 50%\n",
     HD),
    *((f"{count} sprites", sprites(count), HD) for count in (1, 16, 256)),
    ("ticker of 60 kB", "[layer t]\ntext_file = news.txt\nspeed = 120\n", HD),
    *((f"{name}.ini", example(name), HD) for name in ("cafe", "museum", "lobby")),
]


def cpu_seconds(*arguments):
    """The least of three runs of parallaxctl, with its decoders."""
    runs = []
    for _ in range(3):
        process = subprocess.Popen([PARALLAXCTL, *arguments], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, arguments
        runs.append(usage.ru_utime + usage.ru_stime)
    return min(runs)


def time_features(ini):
    print(f"\n{'ms':34}{'check':>8}{'a frame':>9}{'render to PNG':>15}")
    for name, text, size in FEATURES:
        ini.write_text(text)
        options = [ini, "--size", size]
        bench = subprocess.check_output([PARALLAXCTL, "bench", *options, "--frames=200", "--json"])
        print(f"{name:34}{cpu_seconds('check', *options) * 1e3:8.0f}"
              f"{json.loads(bench)['ms_per_frame']:9.2f}"
              f"{cpu_seconds('render', *options, '-o', ini.with_suffix('.png')) * 1e3:15.0f}",
              flush=True)


def running_totals(daemon):
    """Frames, and nanoseconds on a CPU."""
    frames = daemon.display()["frames"]
    time.sleep(0.05)
    tasks = [path.read_text().split()
             for path in Path(f"/proc/{daemon.process.pid}/task").glob("*/schedstat")]
    return np.array([frames, sum(int(task[0]) for task in tasks)])


def time_reload(daemon, ini, text):
    times = []
    for speed in range(2, 7):
        ini.write_text(text.replace("speed = 1 px", f"speed = {speed} px"))
        start = time.perf_counter()
        daemon.ask("reload")
        times.append(time.perf_counter() - start)
        daemon.drain()
        time.sleep(0.05)
    return np.median(times)


def time_daemon(ini):
    print(f"\n{'--headless 1920x1080@60':26}{'start ms':>9}{'CPU ms a frame':>16}{'RSS MB':>8}"
          f"{'reload ms':>11}{'missed':>8}")
    for name, text in DAEMON_SCENES.items():
        ini.write_text(text)
        start = time.perf_counter()
        daemon = Daemon(ini, HD)
        daemon.wait_for("READY")
        startup = time.perf_counter() - start
        time.sleep(1.5)
        before = running_totals(daemon)
        time.sleep(4)
        frames, cpu_ns = running_totals(daemon) - before
        pages = int(Path(f"/proc/{daemon.process.pid}/statm").read_text().split()[1])
        cost = f"{cpu_ns / frames / 1e6:.2f}" if frames else "no frames"
        print(f"{name:26}{startup * 1e3:9.0f}{cost:>16}"
              f"{pages * os.sysconf('SC_PAGESIZE') / 1e6:8.0f}"
              f"{time_reload(daemon, ini, text) * 1e3:11.1f}{daemon.display()['missed']:8}",
              flush=True)
        daemon.close()


if __name__ == "__main__":
    parts = {"daemon": time_daemon, "features": time_features}
    with tempfile.TemporaryDirectory() as scratch:
        make_files(Path(scratch))
        for part in sys.argv[1:] or parts:
            parts[part](Path(scratch) / "sign.ini")
