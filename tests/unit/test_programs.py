"""Runs each case of the unit test programs as a test of its own."""

import subprocess
from pathlib import Path

import pytest

from harness import BUILD

# Fixed, so that a run can be repeated. Without --seed, a program picks one and prints it.
SEEDS = ["R02S" + digit * 32 for digit in "123"]


def cases():
    for source in sorted(Path(__file__).parent.glob("test_*.c")):
        program = BUILD / "tests" / source.stem
        listing = subprocess.run([program, "-l"], capture_output=True, text=True, check=True)
        for path in listing.stdout.split():
            if path.startswith("/"):
                for seed in SEEDS if "random" in path else SEEDS[:1]:
                    yield pytest.param(program, path, seed, id=f"{path}-{seed[-1]}")


@pytest.mark.parametrize("program, path, seed", cases())
def test_unit(program, path, seed):
    result = subprocess.run([program, "-p", path, "--seed", seed], capture_output=True, text=True,
                            timeout=600)
    assert result.returncode == 0 and f"ok 1 {path}" in result.stdout, result.stdout + result.stderr
