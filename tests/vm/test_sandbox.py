"""What the unit lets the service do, and what it does not."""

import io
import re

import numpy
import pytest
from PIL import Image

import image
from harness import BUILD, assert_same
from kiosk import INI, SIGN, picture
from machine import wait_until

# Only makes each socket, and tells whether that was allowed.
SOCKET_PROBE = b"""#!/usr/bin/perl
use Socket;
print "$_->[0]: ", socket(my $s, $_->[1], SOCK_STREAM, 0) ? "yes" : "no", "\\n"
    for ["unix", AF_UNIX], ["inet", AF_INET], ["inet6", AF_INET6];
"""


def test_exposure_is_low():
    report = image.host("systemd-analyze", "security", "--offline=true",
                        BUILD / "systemd/parallaxd.service")
    assert float(re.search(r"Overall exposure level for \S+ ([\d.]+)", report)[1]) <= 1.5


@pytest.mark.kernel("no-vblank")
def test_no_network_and_screenshots_as_the_caller(kiosk):
    kiosk.machine.write("/srv/probe", SOCKET_PROBE)
    kiosk.machine.write("/run/systemd/system/parallaxd.service.d/probe.conf",
                        b"[Service]\nExecStartPost=/srv/probe\n")
    assert "inet: yes" in kiosk.run("chmod +x /srv/probe; /srv/probe").stdout
    kiosk.start(SIGN)
    assert "unix: yes\ninet: no\ninet6: no\n" in kiosk.journal()

    # The service does not even see /root.
    owner = kiosk.run("cd /root; parallaxctl screenshot shot.png; stat -c %U shot.png").stdout
    assert owner == "root\n"
    shot = Image.open(io.BytesIO(kiosk.machine.read("/root/shot.png"))).convert("RGB")
    assert_same(numpy.array(shot), picture(SIGN))


@pytest.mark.kernel("no-vblank")
def test_text_is_drawn_and_unreadable_art_is_explained(kiosk):
    kiosk.machine.write("/srv/news.txt", "█".encode())
    kiosk.start("[layer news]\ntext_file = /srv/news.txt\nsize = 100\ncolor = yellow\n")

    def blocks():
        """Each is 0.77 em wide in DejaVu Sans."""
        return round((kiosk.machine.screen()[300] == (255, 255, 0)).all(axis=1).sum() / 77)

    assert blocks() == 1
    kiosk.machine.write("/srv/news.txt", "███".encode())
    wait_until(lambda: blocks() == 3, "the new text")
    assert kiosk.run(f"journalctl --sync; journalctl -o cat _PID={kiosk.unit('MainPID')}") \
        .stdout.count("\n") == 1, "no library complains"

    for path, permissions, reason in (
            ("/home/art.png", "644", "it sees nothing in /home/"),
            ("/srv/art.png", "600", "/srv/art.png is closed to the user parallaxd")):
        kiosk.run(f"install -m {permissions} /usr/local/share/parallaxd/city/cars.png {path}")
        assert kiosk.reload(f"[layer art]\nimage = {path}\n").returncode != 0
        for message in kiosk.status()["error"], kiosk.run("parallaxctl check").stderr:
            assert f"{INI}:2: [layer art] image:" in message
            assert f"may not read {path}, as {reason}; put it under /etc/parallaxd" in message
    assert blocks() == 3
