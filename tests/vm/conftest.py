"""Gives each test a fresh guest: on each kernel, or on the one that its `kernel` mark names."""

import shutil
import subprocess

import pytest

import image
from faults import Faults
from harness import BUILD, CC, ROOT
from kiosk import Kiosk
from machine import Machine, wait_until


def pytest_configure(config):
    config.addinivalue_line("markers", "kernel(name): the kernel makes no difference to the test")


@pytest.hookimpl(tryfirst=True)  # xdist reads the groups in its own
def pytest_collection_modifyitems(items):
    def is_wanted(item):
        mark = item.get_closest_marker("kernel")
        return not mark or item.callspec.params["booted"] in mark.args

    items[:] = filter(is_wanted, items)
    # One worker for each kernel boots it once. Tests of the packages alone go with the tests that
    # install them, which share the build.
    for item in items:
        parameters = item.callspec.params if hasattr(item, "callspec") else {}
        item.add_marker(pytest.mark.xdist_group(parameters.get("booted", "vblank")))


@pytest.fixture(scope="session", params=list(image.KERNELS))
def booted(request, tmp_path_factory):
    """A Snapshot of the guest at its login prompt: booting is slow, and restoring is not."""
    directory = tmp_path_factory.mktemp(request.param)
    with Machine(request.param) as machine:
        wait_until(lambda: "login:" in machine.console(), "the login prompt")
        snapshot = machine.save(directory)
    yield snapshot
    shutil.rmtree(directory)


@pytest.fixture
def machine(booted):
    with booted.restore() as machine:
        yield machine


@pytest.fixture(scope="session")
def tree(tmp_path_factory):
    """What `meson install` installs, and the tests' own programs for the guest."""
    tree = tmp_path_factory.mktemp("tree")
    subprocess.run(["meson", "install", "-C", BUILD, "--no-rebuild", "--quiet", "--destdir", tree],
                   check=True)
    for source, library, target, options in (
            ("faults.c", "libdrm", "lib/faults.so", ["-shared", "-fPIC"]),
            ("gadget.c", "libevdev", "bin/gadget", [])):
        target = tree / "usr/local" / target
        target.parent.mkdir(parents=True, exist_ok=True)
        image.host(*CC, "-O2", "-Wall", "-Wextra", "-Werror", "-D_GNU_SOURCE", *options,
                   "-o", target, ROOT / "tests/vm/guest" / source,
                   *image.host("pkg-config", "--cflags", "--libs", library).split())
    return tree


@pytest.fixture(scope="session")
def installed(booted, tree, tmp_path_factory):
    """The same guest with that tree in it."""
    directory = tmp_path_factory.mktemp("installed")
    with booted.restore() as machine:
        machine.install(tree)
        machine.run((ROOT / "systemd/register.sh").read_text() + "parallaxctl check")
        snapshot = machine.save(directory)
    yield snapshot
    shutil.rmtree(directory)


@pytest.fixture
def kiosk(installed):
    with installed.restore() as machine:
        yield Kiosk(machine)


@pytest.fixture
def faults(kiosk):
    return Faults(kiosk.machine)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    """Adds the guest's journal to the report of a test that failed."""
    report = (yield).get_result()
    if report.failed:
        for machine in Machine.running:
            report.sections.append(("guest journal", journal(machine)))


def journal(machine):
    try:
        machine.resume()
        return machine.run("journalctl --no-hostname -o short-monotonic -n 100", timeout=20).stdout
    except (OSError, RuntimeError) as error:
        return f"unreadable: {error}\n{machine.log()}"
