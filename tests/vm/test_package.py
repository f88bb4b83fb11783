"""The Debian packages: built by ./dev deb, then installed, upgraded and purged in the guest."""

import re
import shutil

import pytest
from PIL import Image

from harness import ROOT
from image import host
from kiosk import INI, Kiosk
from machine import wait_until

RED = "[layer a]\nfill = red\nspeed = 60\n"
STATE = "/var/lib/parallaxd"
DPKG_TIMEOUT_S = 600

# What boots the guest and lets the tests in.
BARE_SYSTEM = ["systemd-sysv", "kmod", "qemu-guest-agent"]

# Packaging is the same on every kernel.
one_kernel = pytest.mark.parametrize("booted", ["vblank"], indirect=True)


@pytest.fixture(scope="module")
def debs():
    host(ROOT / "dev", "deb")
    return {path.name.split("_")[0]: path for path in ROOT.glob("build/deb/*.deb")}


class Packages:
    """What a guest has installed, and what of it each package asks for."""

    def __init__(self, machine):
        fields = "${Package};${Essential};${Provides};${Pre-Depends},${Depends}\\n"
        self.essential, self.providers, self.depends = [], {}, {}
        for line in machine.run(f"dpkg-query -W -f '{fields}'").stdout.splitlines():
            name, essential, provides, self.depends[name] = line.split(";")
            self.essential += [name] * (essential == "yes")
            for alias in self.names_in(provides):
                self.providers.setdefault(alias, name)
        self.providers |= {name: name for name in self.depends}

    @staticmethod
    def names_in(relations):
        return re.findall(r"(?:^|[,|]) *([a-z0-9][a-z0-9.+-]+)", relations)

    def needed_for(self, depends):
        """The essential packages and a Depends field, with all that those depend on."""
        needed, waiting = set(), self.essential + depends.split(",")
        while waiting:
            choices = [self.providers.get(name) for name in self.names_in(waiting.pop())]
            name = next(filter(None, choices), None)
            if name and name not in needed:
                needed.add(name)
                waiting += self.depends[name].split(",")
        return needed


def install(machine, deb):
    machine.write("/root/package.deb", deb.read_bytes())
    machine.run("dpkg --install /root/package.deb </dev/null", timeout=DPKG_TIMEOUT_S)


@pytest.fixture(scope="module")
def packaged(booted, debs, tmp_path_factory):
    """The guest, stripped of all that the package does not ask for, and then given the package."""
    directory = tmp_path_factory.mktemp("packaged")
    depends = host("dpkg-deb", "--field", debs["parallaxd"], "Depends")
    with booted.restore() as machine:
        packages = Packages(machine)
        spare = packages.depends.keys() - packages.needed_for(",".join([*BARE_SYSTEM, depends]))
        machine.run(f"dpkg --purge {' '.join(spare)}", timeout=DPKG_TIMEOUT_S)
        install(machine, debs["parallaxd"])
        snapshot = machine.save(directory)
    yield snapshot
    shutil.rmtree(directory)


@pytest.fixture
def kiosk(packaged):
    with packaged.restore() as machine:
        yield Kiosk(machine)


@pytest.fixture(scope="module")
def newer(debs, tmp_path_factory):
    """The same package, as a later version."""
    tree = tmp_path_factory.mktemp("newer") / "tree"
    host("dpkg-deb", "--raw-extract", debs["parallaxd"], tree)
    control = tree / "DEBIAN/control"
    control.write_text(re.sub(r"(?m)^Version: .*", "Version: 99", control.read_text()))
    host("dpkg-deb", "--build", "--root-owner-group", "-Znone", tree)
    return tree.with_suffix(".deb")


def test_lintian_finds_no_error_or_warning(debs):
    assert debs.keys() == {"parallaxd", "parallax-preview"}
    assert host("lintian", "--fail-on=error,warning", *debs.values()) == ""


def test_version_is_the_programs(debs, tmp_path):
    host("dpkg-deb", "--extract", debs["parallaxd"], tmp_path)
    version = host("dpkg-deb", "--field", debs["parallaxd"], "Version").strip()
    assert host(tmp_path / "usr/bin/parallaxd", "--version").split() == ["parallaxd", version]


@one_kernel
def test_screen_is_left_alone_until_the_unit_is_enabled(kiosk):
    assert (kiosk.unit("UnitFileState"), kiosk.unit("ActiveState")) == ("disabled", "inactive")
    kiosk.wait_for_console()
    assert kiosk.run(f"stat -c '%U %a' {STATE}").stdout == "parallaxd 700\n"
    kiosk.run("systemctl enable --now parallaxd")
    assert kiosk.demo_frame() < kiosk.demo_frame()


@one_kernel
def test_declared_dependencies_suffice(kiosk, tmp_path):
    ini = "[layer text]\ntext = Open\n[layer svg]\nimage = /usr/share/parallaxd/cafe/sun.svg\n"
    for ending in "png", "jpeg", "gif", "webp", "bmp", "tiff":
        path = tmp_path / f"picture.{ending}"
        Image.new("RGB", (8, 8), "red").save(path)
        kiosk.machine.write(f"/etc/parallaxd/{path.name}", path.read_bytes())
        ini += f"[layer {ending}]\nimage = {path.name}\nspeed = 60\n"
    kiosk.start(ini)
    kiosk.wait_for_motion()
    assert "error" not in [problem["severity"] for problem in kiosk.status()["problems"]]

    # The guest agent's own libraries could not be taken away, so see whose files are in use.
    maps = kiosk.run(f"cat /proc/{kiosk.unit('MainPID')}/maps").stdout
    # dpkg knows some files by their place before /usr was merged.
    paths = set(re.findall(r" /usr(/\S+\.(?:so|ttf)\S*)", maps))
    patterns = " ".join(f"'*{path}'" for path in paths)
    owners = set(re.findall(r"(?m)^[^:]+", kiosk.run(f"dpkg --search {patterns}").stdout))
    assert {"libglib2.0-0", "fonts-dejavu-core"} <= owners
    assert owners <= Packages(kiosk.machine).needed_for("parallaxd")


@one_kernel
def test_upgrade_keeps_the_edited_file_and_the_picture(kiosk, newer):
    kiosk.start(RED)
    kiosk.wait_for_color((255, 0, 0))
    old_process = kiosk.unit("MainPID")
    kiosk.machine.write("/root/newer.deb", newer.read_bytes())
    kiosk.run("(dpkg --install /root/newer.deb; touch /run/done) </dev/null >/dev/null 2>&1 &")

    def done():
        for _ in range(20):
            assert (kiosk.machine.screen() == (255, 0, 0)).all()
        return kiosk.run("test -e /run/done", check=False).returncode == 0

    wait_until(done, "the upgrade", DPKG_TIMEOUT_S)
    state = kiosk.run("dpkg-query -W -f '${Version} ${Status}' parallaxd").stdout
    assert state == "99 install ok installed"
    assert kiosk.machine.read(INI).decode() == RED
    assert kiosk.unit("MainPID") not in (old_process, "0")
    kiosk.wait_for_motion()


@one_kernel
def test_upgrade_does_not_start_a_stopped_sign(kiosk, newer):
    kiosk.run("systemctl enable parallaxd")
    install(kiosk.machine, newer)
    assert (kiosk.unit("UnitFileState"), kiosk.unit("ActiveState")) == ("enabled", "inactive")


@one_kernel
def test_removal_frees_the_screen_and_purge_leaves_nothing(kiosk):
    kiosk.run("systemctl enable parallaxd")
    kiosk.start(RED)
    wait_until(lambda: kiosk.run(f"ls {STATE}").stdout == "last-good.ini\n", "the last good copy")
    kiosk.run("dpkg --remove parallaxd", timeout=DPKG_TIMEOUT_S)
    assert kiosk.unit("ActiveState") == "inactive"
    kiosk.wait_for_console()
    assert kiosk.machine.read(INI).decode() == RED

    kiosk.run("dpkg --purge parallaxd", timeout=DPKG_TIMEOUT_S)
    assert kiosk.run("find /etc /usr /var /run -name '*parallax*'").stdout == ""
