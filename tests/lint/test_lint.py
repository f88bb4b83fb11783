"""Formatters and linters."""

import subprocess

import pytest

from harness import BUILD, ROOT


def files(*patterns):
    return sorted(str(path.relative_to(ROOT)) for each in patterns for path in ROOT.glob(each))


C_FILES = files("daemon/**/*.[ch]", "tests/**/*.[ch]")


def run(*command):
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def test_clang_format():
    run("clang-format-22", "--dry-run", "--Werror", *C_FILES)


@pytest.mark.parametrize("path", [path for path in C_FILES if path.endswith(".c")])
def test_clang_tidy(path):
    run("clang-tidy-22", "--quiet", "-p", BUILD, path)


def test_shellcheck():
    run("shellcheck", "--external-sources", ".ci/run", "dev",
        *files("*/*.sh", "docs/**/*.*sh", "debian/*.p*rm"))


def test_flake8():
    run("/usr/bin/python3", "-m", "flake8", "--max-line-length=100", "assets", "tests")


def test_mypy():
    run("/usr/bin/python3", "-m", "mypy", "--strict", "--ignore-missing-imports",
        f"--cache-dir={BUILD}/mypy", "assets")
