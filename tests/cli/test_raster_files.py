"""Raster files that are large, old, half-copied or oddly put together."""

import resource

import numpy as np
import pytest

from harness import assert_same, instrumented
from samples import quadrants, write_layer
from test_found_files import encode, show

needs_cap = pytest.mark.skipif(instrumented(), reason="this build's memory cannot be capped")


def check_within(sign, contents, megabytes):
    """With a memory budget of that size."""
    (sign.path / "art").write_bytes(contents)
    write_layer(sign, "image = art; width = 64")
    limit = (2 * megabytes * 10**6,) * 2
    return sign.check(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, limit))


@pytest.mark.parametrize("kind, options", [
    ("tiff", {}), ("tiff", {"compression": "packbits", "strip_size": 1 << 30}), ("tga", {}),
    ("bmp", {}), ("ppm", {})])
def test_a_large_file(sign, kind, options):
    contents = encode(quadrants(4096, 3072), kind, **options)
    assert len(contents) > 32 << 20
    shown = show(sign, contents, "width = 64; filter = nearest", (64, 48))
    assert_same(shown, quadrants(64, 48))


@needs_cap
def test_a_tiff_past_the_budget_is_not_called_damaged(sign):
    result = check_within(sign, encode(quadrants(4096, 3072), "tiff"), 100)
    assert "memory budget of 100.0 MB" in result.stderr and "damaged" not in result.stderr


@needs_cap
def test_a_ppm_is_charged_once(sign):
    result = check_within(sign, encode(np.zeros((2000, 2000, 3)), "ppm"), 100)
    assert result.returncode == 0, result.stderr
