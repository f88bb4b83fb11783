"""The page's playbook, on three headless daemons that each have a folder for their root."""

import json
import os
import re
import shlex
import subprocess
import sys

import pytest
from PIL import Image

import page
from harness import PARALLAXCTL, ROOT
from service import wait_until

NAMES = ["one", "two", "three"]
RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
PICTURE = "[layer art]\nimage = art/plain.png\n"


class Player:
    """As the package leaves it: the demo, in a folder that is no link."""

    def __init__(self, root, start):
        self.root, self.start = root, start
        self.link, self.releases = root / "etc/parallaxd", root / "srv/parallaxd"
        self.ini = self.link / "parallaxd.ini"
        for folder in "srv", "state":
            (root / folder).mkdir(parents=True)
        subprocess.run(["sh", ROOT / "config/install.sh", "keep", ROOT / "config/parallaxd.ini",
                        self.ini, ROOT / "assets"], check=True, capture_output=True)
        self.boot()

    def boot(self):
        self.daemon = self.start(self.ini, mode="64x48@10",
                                 env={"STATE_DIRECTORY": str(self.root / "state")})

    def variables(self):
        return {"link": str(self.link), "releases": str(self.releases),
                "ctl": shlex.join([str(PARALLAXCTL), "--socket", str(self.daemon.socket)]),
                "ansible_remote_tmp": str(self.root / "tmp")}

    def release(self):
        return self.link.readlink().name

    def layers(self):
        return list(self.daemon.offsets())

    def assert_healthy(self):
        result = self.daemon.ctl("health")
        assert result.returncode == 0 and "error" not in result.stdout, result.stdout

    def assert_shows(self, color):
        self.assert_healthy()
        wait_until(lambda: tuple(self.daemon.screenshot()[0, 0]) == color)


class Fleet:
    def __init__(self, folder, start):
        self.folder, self.sign = folder, folder / "my signs/sign"
        self.players = {name: Player(folder / name, start) for name in NAMES}
        (self.sign / "art").mkdir(parents=True)
        self.playbook = self.sign.with_name("roll-out.yml")
        # Each player's variables take the place of these, so nothing here reaches the real ones.
        text, count = re.subn(r"^    (link|releases|ctl): .*\n", "",
                              page.block("- name: Roll out"), flags=re.M)
        assert count == 3 and not re.search("/etc|/srv|parallaxctl", text)
        self.playbook.write_text(text)

    def __iter__(self):
        return iter(self.players.values())

    def design(self, color, text=PICTURE):
        Image.new("RGB", (64, 48), color).save(self.sign / "art/plain.png")
        (self.sign / "parallaxd.ini").write_text(text)

    def roll_out(self, failing=()):
        """Keeps what Ansible printed, and returns how many tasks changed something."""
        (self.folder / "players.json").write_text(json.dumps({"all": {
            "hosts": {name: player.variables() for name, player in self.players.items()},
            "vars": {"ansible_connection": "local", "ansible_become": False,
                     "ansible_python_interpreter": sys.executable}}}))
        (self.folder / "ansible.cfg").write_text("[connection]\npipelining = true\n")
        # The umask is the worst that a player's root may have.
        result = subprocess.run(
            ["ansible-playbook", "-i", "players.json", self.playbook], cwd=self.folder,
            env={"PATH": os.environ["PATH"], "HOME": str(self.folder), "LC_ALL": "C.UTF-8"},
            stdin=subprocess.DEVNULL, capture_output=True, text=True, umask=0o077, timeout=600)
        self.output = result.stdout + result.stderr
        for player in self:
            player.daemon.drain()
        recap = re.findall(r"^(\w+) +: ok=\d+ +changed=(\d+) +unreachable=(\d+) +failed=(\d+)",
                           result.stdout, re.M)
        assert len(recap) == len(NAMES), self.output
        failed = {name for name, _, *faults in recap if faults != ["0", "0"]}
        assert (failed, result.returncode != 0) == (set(failing), bool(failing)), self.output
        return sum(int(changed) for _, changed, *_ in recap)

    def report(self, name):
        return re.search(rf"^fatal: \[{name}\].*", self.output.split("[Report the reason]")[1],
                         re.M)[0]

    def state(self):
        return [(player.release(), player.link.lstat().st_ino, player.daemon.status()["reloads"])
                for player in self]


@pytest.fixture
def fleet(tmp_path, start):
    return Fleet(tmp_path, start)


def test_first_release_then_a_rerun_then_new_art(fleet):
    fleet.design(RED)
    fleet.roll_out()
    assert len({player.release() for player in fleet}) == 1
    for player in fleet:
        player.assert_shows(RED)
        release = player.link.resolve()
        for path in player.releases, release, *release.rglob("*"):
            assert path.stat().st_mode & 0o777 == (0o755 if path.is_dir() else 0o644), path

    before = fleet.state()
    fleet.design(RED)
    assert fleet.roll_out() == 0
    assert fleet.state() == before

    fleet.design(GREEN)
    fleet.roll_out()
    for player in fleet:
        player.assert_shows(GREEN)
        assert len(list(player.releases.iterdir())) == 3


def test_rejected_first_release_goes_back_to_the_demo(fleet):
    demos = [player.layers() for player in fleet]
    fleet.design(RED, "[layer art]\nimage = absent.png\n")
    fleet.roll_out(failing=NAMES)
    for name, player, demo in zip(NAMES, fleet, demos):
        assert re.search("absent.png.*original, which is healthy", fleet.report(name))
        assert (player.release(), player.layers()) == ("original", demo)
        player.assert_healthy()


def test_only_the_unhealthy_player_goes_back(fleet):
    fleet.design(RED)
    fleet.roll_out()
    one, two, three = fleet
    old = two.release()
    for player in one, three:
        (player.root / "srv/news.txt").write_text(".\n")
    # The players share a file system, so only a relative path can be missing on just one.
    fleet.design(BLUE, PICTURE + "[layer news]\ntext_file = ../../news.txt\ntop = 50%\n")
    fleet.roll_out(failing=["two"])
    assert re.search(f"news.txt.*{old}, which is healthy", fleet.report("two"))
    assert one.release() == three.release() != two.release() == old
    assert two.daemon.status()["reloads"] == 3, "it took both releases, and then the first again"
    for player, color in zip(fleet, [BLUE, RED, BLUE]):
        player.assert_shows(color)

    two.daemon.stop()
    assert (two.root / "state/last-good.ini").read_text() == PICTURE
    two.boot()
    two.assert_shows(RED)


def test_player_with_no_daemon_keeps_its_release(fleet):
    one, two, three = fleet
    two.daemon.stop()
    fleet.design(RED)
    fleet.roll_out(failing=["two"])
    assert re.search("cannot reach the daemon.*which is not healthy", fleet.report("two"))
    assert one.release() == three.release() != two.release() == "original"


@pytest.mark.parametrize("blocked", ["srv/parallaxd", "tmp"], ids=["failed", "unreachable"])
def test_none_swaps_unless_all_have_the_copy(fleet, blocked):
    """Ansible calls a host unreachable if it cannot make its temporary folder there."""
    (fleet.players["three"].root / blocked).touch()
    fleet.design(RED)
    fleet.roll_out(failing=["three"])
    for player in fleet:
        assert not player.link.is_symlink()
        assert player.daemon.status()["reloads"] == 0
