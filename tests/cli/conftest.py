"""Fixtures of the command-line tests. Plain functions and paths are in harness.py."""

import pytest

pytest.register_assert_rewrite("harness", "service")

import harness  # noqa: E402
import service  # noqa: E402


@pytest.fixture
def ctl():
    return harness.ctl


@pytest.fixture
def sign(tmp_path):
    folder = tmp_path / "sign"
    folder.mkdir()
    return harness.Sign(folder)


@pytest.fixture(scope="session")
def clock(tmp_path_factory):
    if harness.emulated():
        pytest.skip("the library that shifts the clock is built for this machine")
    return service.Clock(tmp_path_factory.mktemp("clock"))


@pytest.fixture
def start(sign):
    """Starts a headless daemon on the sign's INI file, and waits until it is ready."""
    daemons = []

    def start(*args, ready=True, **options):
        daemons.append(service.Daemon(sign.ini, *args, **options))
        if ready:
            daemons[-1].ready = daemons[-1].wait_for("READY")
        return daemons[-1]

    yield start
    for daemon in daemons:
        daemon.close()
