"""Gives each test a fresh guest, on each kernel."""

import shutil
import subprocess

import pytest

import image
from harness import BUILD, ROOT
from kiosk import Kiosk
from machine import Machine, wait_until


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
def installed(booted, tmp_path_factory):
    """The same guest after `meson install`."""
    tree, directory = tmp_path_factory.mktemp("tree"), tmp_path_factory.mktemp("installed")
    subprocess.run(["meson", "install", "-C", BUILD, "--no-rebuild", "--quiet", "--destdir", tree],
                   check=True)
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
