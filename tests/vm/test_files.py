"""No file takes the installed service down: its decoders, its mounts and its memory."""

import io

import pytest
from PIL import Image

from kiosk import SIZE
from machine import wait_until
from mounts import DEAD_MOUNT
from samples import indices, noise, section

BLUE, RED, LIME = (0, 0, 255), (255, 0, 0), (0, 255, 0)
BACK = section("layer back", "fill = blue")
CLOCK = section("layer time", "clock = %s; opacity = 0%")
SLOW_SVG = ('<svg xmlns="http://www.w3.org/2000/svg" width="900" height="900"><filter id="f">'
            + '<feMorphology radius="400"/>' * 400
            + '</filter><rect width="900" height="900" filter="url(#f)"/></svg>').encode()

one_kernel = pytest.mark.kernel("no-vblank")


def encode(picture, format="PNG", **options):
    file = io.BytesIO()
    if isinstance(picture, tuple):
        picture = Image.new("RGB", (16, 9), picture)
    picture.save(file, format, **options)
    return file.getvalue()


def poster(path, name="poster"):
    return section(f"layer {name}", f"image = {path}; fit = cover")


def configure(kiosk, *settings):
    kiosk.machine.write("/run/systemd/system/parallaxd.service.d/test.conf", "\n".join(
        ["[Service]", "Environment=PARALLAXD_DEBUG=1", *settings, ""]).encode())
    kiosk.run("systemctl daemon-reload")


def errors(kiosk):
    return {problem["layer"]: problem["message"] for problem in kiosk.status()["problems"]
            if problem["severity"] == "error"}


def texts(kiosk):
    return {layer["name"]: layer.get("text") for layer in kiosk.display()["layers"]}


def assert_goes_on(kiosk):
    shown = texts(kiosk)["time"]
    wait_until(lambda: texts(kiosk)["time"] != shown, "the clock to tick")
    assert (kiosk.unit("NRestarts"), kiosk.unit("ActiveState")) == ("0", "active")


def decodings(kiosk):
    return kiosk.journal().count("decoding /")


def test_a_decoder_that_is_killed_or_slow_costs_its_layer(kiosk):
    configure(kiosk, "Environment=PARALLAXD_DECODE_SECONDS=15")
    kiosk.machine.write("/srv/art", encode(RED))
    kiosk.start(CLOCK + poster("/srv/art") + "watch = yes\n")
    kiosk.wait_for_color(RED)
    for number, (signal, words) in enumerate([("KILL", "was killed"), ("ABRT", "crashed"),
                                              ("STOP", "takes longer")]):
        kiosk.machine.write("/srv/art", SLOW_SVG + b" " * number)
        decoder = wait_until(lambda: kiosk.run("pgrep decode-svg", check=False).stdout.strip(),
                             "the decoder")
        # It has one more than those of the unit.
        filters = f"cd /proc; grep -h _filters {decoder}/status {kiosk.unit('MainPID')}/status"
        wait_until(lambda: len(set(kiosk.run(filters).stdout.splitlines())) == 2, "its sandbox")
        kiosk.run(f"kill -{signal} {decoder}")
        if signal == "STOP":
            kiosk.machine.plug(800, 600)
            wait_until(lambda: kiosk.display()["width"] == 800, "the new mode")
            kiosk.machine.plug(*SIZE)
        wait_until(lambda: words in errors(kiosk).get("poster", ""), "the layer's fault")
        assert_goes_on(kiosk)
        if signal != "STOP":
            kiosk.wait_for_color(RED)
    kiosk.machine.write("/srv/art", encode(LIME))
    kiosk.wait_for_color(LIME)


@one_kernel
def test_the_kernel_kills_a_decoder_and_not_the_unit(kiosk):
    kiosk.machine.write("/srv/art", encode(RED))
    kiosk.start(CLOCK + poster("/srv/art") + "watch = yes\n")
    # Behind the back of the budget, which is set at start.
    kiosk.run("systemctl set-property --runtime parallaxd MemoryMax=70M")
    kiosk.machine.write("/srv/art", encode(Image.new("1", (6000, 5000))))
    wait_until(lambda: "was killed" in errors(kiosk).get("poster", ""), "the layer's fault")
    assert_goes_on(kiosk)
    kiosk.wait_for_color(RED)


def test_a_stick_that_is_mounted_later_and_a_mount_that_is_dead(kiosk):
    kiosk.run("mkdir /media/stick /mnt/dead /root/files")
    kiosk.machine.write("/root/files/art.png", encode(RED))
    kiosk.run("echo first > /root/files/news.txt; mke2fs -q -d /root/files /root/stick 2M")
    kiosk.run("modprobe fuse; " + DEAD_MOUNT.format("/mnt/dead") + "; sleep 999 >/dev/null 2>&1 &")
    kiosk.start(BACK + CLOCK + poster("/mnt/dead/art.png", "dead") + poster("/media/stick/art.png")
                + section("layer news", "text_file = /media/stick/news.txt; opacity = 0%"))
    kiosk.wait_for_color(BLUE)
    assert errors(kiosk).keys() == {"dead", "poster", "news"}
    assert "does not answer" in errors(kiosk)["dead"]
    kiosk.run("mount -o loop /root/stick /media/stick")
    kiosk.wait_for_color(RED)
    kiosk.run("echo second > /media/stick/news.txt")
    wait_until(lambda: texts(kiosk)["news"] == "second", "the new text")
    kiosk.machine.write("/media/stick/news.txt", "Café".encode("cp1252"))
    wait_until(lambda: "not UTF-8" in kiosk.run("parallaxctl health", check=False).stdout, "health")
    assert texts(kiosk)["news"] == "second"
    assert_goes_on(kiosk)
    kiosk.run("umount /media/stick; systemctl stop parallaxd")
    assert kiosk.unit("Result") == "success"


@one_kernel
def test_a_deleted_poster_after_a_power_cut(kiosk):
    configure(kiosk)
    for name, color in ("poster", LIME), ("photo", RED):
        kiosk.machine.write(f"/srv/{name}.png", encode(color))
    kiosk.start(CLOCK + poster("/srv/photo.png", "photo") + poster("/srv/poster.png"))
    kiosk.run("rm /srv/poster.png; systemctl restart parallaxd")
    kiosk.wait_for_color(RED)
    assert kiosk.run("parallaxctl health", check=False).returncode == 1
    assert "a layer is broken" in kiosk.unit("StatusText")
    assert_goes_on(kiosk)
    kiosk.machine.write("/srv/poster.png", encode(LIME))
    kiosk.wait_for_color(LIME)
    assert decodings(kiosk) == 4


@one_kernel
def test_the_budget_of_a_small_board(kiosk):
    def photos(count):
        keys = "speed = 1; repeat = both"
        return "".join(section(f"layer {n}", f"image = /srv/current/{n}.jpg; {keys}")
                       for n in range(count))

    configure(kiosk, "MemoryMax=160M")
    kiosk.run("mkdir /srv/one; ln -s one /srv/current")
    for number in range(30):
        photo = Image.fromarray(noise(20, 20, seed=number)).resize((1000, 1000))
        kiosk.machine.write(f"/srv/one/{number}.jpg", encode(photo, "JPEG"))
    kiosk.start(photos(14))
    assert errors(kiosk) == {}
    before = decodings(kiosk)
    kiosk.run("chmod -R a+rX /srv; systemctl reload parallaxd; "
              "cp -r /srv/one /srv/two; ln -sfn two /srv/current; systemctl reload parallaxd")
    assert decodings(kiosk) == before
    assert kiosk.reload(photos(30)).returncode != 0
    [message] = kiosk.status()["error"].splitlines()
    assert "takes about" in message and "budget of 83.9 MB" in message

    frames = [Image.fromarray(indices(16, 9, seed=n)).resize((1920, 1080), Image.NEAREST)
              for n in range(12)]
    kiosk.machine.write("/srv/film.gif", encode(frames[0], "GIF", save_all=True,
                                                append_images=frames[1:]))
    kiosk.machine.write("/srv/art.svg",
                        b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">'
                        b'<circle id="c" r="9" fill="red"/><use href="#c" x="9"/></svg>')
    assert kiosk.reload(BACK).returncode == 0
    before = decodings(kiosk)
    scenes = "".join(section(f"scene s{n}", "layers = poster, film") for n in range(64))
    film = section("layer film", "image = /srv/film.gif; width = 320")
    assert kiosk.reload(scenes + poster("/srv/art.svg") + film).returncode == 0
    assert decodings(kiosk) <= before + 3, "one may have had to wait for the other"
    assert tuple(kiosk.machine.screen()[0, 0]) == RED
    assert kiosk.unit("NRestarts") == "0"
