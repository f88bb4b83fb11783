"""Fixtures of the tests with Prometheus's tools and Ansible."""

import contextlib
import os

import pytest

pytest.register_assert_rewrite("harness", "service")

from harness import ROOT  # noqa: E402
from service import Daemon  # noqa: E402


@pytest.fixture(autouse=True)
def unpacked_tools(monkeypatch):
    """Where ./dev puts those that are not installed."""
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}:{ROOT}/build/tools")


@pytest.fixture
def start():
    """Starts a headless daemon on an INI file, and waits until it is ready."""
    with contextlib.ExitStack() as stack:
        def start(ini, **options):
            daemon = Daemon(ini, **options)
            stack.callback(daemon.close)
            daemon.wait_for("READY")
            return daemon

        yield start
