"""Runs each fuzz target on its corpus: once through, or as a start for libFuzzer."""

import os
import subprocess
from pathlib import Path

import pytest

from harness import BUILD

CORPUS = Path(__file__).parent / "corpus"
# Set only for a build that has libFuzzer.
FUZZ_SECONDS = os.environ.get("PARALLAXD_FUZZ_SECONDS")


def fuzzer_arguments(target):
    """What it learns stays in the build's folder for the next run, and so does what it breaks."""
    learnt = BUILD / "corpus" / target
    learnt.mkdir(parents=True, exist_ok=True)
    return [f"-max_total_time={FUZZ_SECONDS}", "-max_len=8192", "-timeout=60",
            f"-artifact_prefix={BUILD}/{target}-", learnt, CORPUS / target]


@pytest.mark.parametrize("target", sorted(folder.name for folder in CORPUS.iterdir()))
def test_target(target):
    inputs = sorted((CORPUS / target).iterdir())
    result = subprocess.run([BUILD / f"tests/test_fuzz_{target}",
                             *(fuzzer_arguments(target) if FUZZ_SECONDS else inputs)],
                            capture_output=True, text=True, errors="replace")
    assert result.returncode == 0, result.stderr[-5000:]
    assert "DONE" in result.stderr if FUZZ_SECONDS else str(inputs[-1]) in result.stderr
