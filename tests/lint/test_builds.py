"""The builds that no other test uses: another compiler, a 32-bit machine, and nothing optional."""

import os
import subprocess

import pytest
from PIL import Image

import cross
from harness import ROOT


def meson(*arguments, **environment):
    result = subprocess.run(["meson", *arguments], cwd=ROOT, env=os.environ | environment,
                            capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def build_without_warnings(name, *options, **environment):
    folder = ROOT / "build" / name
    again = ["--reconfigure"] if (folder / "build.ninja").exists() else []
    meson("setup", folder, "-Dwerror=true", *again, *options, **environment)
    meson("compile", "-C", folder)
    return folder


def test_clang():
    folder = build_without_warnings("clang", "-Dauto_features=enabled", "-Dtests=true",
                                    CC="clang-22")
    assert b"clang version" in (folder / "daemon/parallax-preview").read_bytes()


def test_armhf():
    folder = build_without_warnings("armhf", "-Dauto_features=enabled", "-Dtests=true",
                                    "--cross-file", cross.write_cross_file("armhf"))
    assert b"/lib/ld-linux-armhf" in (folder / "daemon/parallax-preview").read_bytes()


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    """Runs parallaxctl as it is installed from a build with every option off."""
    prefix = tmp_path_factory.mktemp("prefix")
    folder = build_without_warnings("bare", "-Dauto_features=disabled", "-Dbuildtype=plain")
    meson("install", "-C", folder, "--destdir", prefix)
    return lambda *arguments: subprocess.run([prefix / "usr/local/bin/parallaxctl", *arguments],
                                             capture_output=True, text=True)


def test_bare_build_names_what_it_lacks(bare, tmp_path):
    lacking = {"gif": "GIF", "svg": "SVG", "webp": "WebP", "bmp": "BMP"}
    for ending in "png", "jpeg", "gif", "webp", "bmp":
        Image.new("RGB", (8, 8)).save(tmp_path / f"a.{ending}")
    (tmp_path / "a.svg").write_text('<svg width="8" height="8"/>')
    ini = tmp_path / "sign.ini"
    ini.write_text("".join(f"[layer {ending}]\nimage = a.{ending}\n"
                           for ending in [*lacking, "png", "jpeg"]))

    result = bare("check", ini)
    assert result.returncode == 1
    for name, line in zip(lacking.values(), result.stderr.splitlines(), strict=True):
        assert name in line and "this build lacks" in line

    result = bare("render", ROOT / "config/parallaxd.ini", "-o", tmp_path / "demo.webp")
    assert result.returncode == 1 and "this build lacks the WebP format" in result.stderr
    assert not list(tmp_path.glob("demo*"))
