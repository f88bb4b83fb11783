"""Fixtures of the command-line tests. Plain functions and paths are in harness.py."""

import pytest

pytest.register_assert_rewrite("harness")

import harness  # noqa: E402


@pytest.fixture
def ctl():
    return harness.ctl


@pytest.fixture
def sign(tmp_path):
    folder = tmp_path / "sign"
    folder.mkdir()
    return harness.Sign(folder)
