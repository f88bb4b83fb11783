"""Prepares a cross build: prints a meson cross file, or wraps the built programs in QEMU.

The libraries of the other architecture are unpacked once, into the user's cache.
"""

import argparse
import hashlib
import os
import re
import shutil
from pathlib import Path

from vm import image

ROOT = Path(__file__).resolve().parents[1]

# Debian's name: the compiler's, meson's and QEMU's.
ARCHITECTURES = {
    "arm64": ("aarch64-linux-gnu", "aarch64", "aarch64"),
    "armhf": ("arm-linux-gnueabihf", "arm", "arm"),
}


def libraries():
    """With libgcc, from which Clang takes the start files."""
    control = (ROOT / "debian/control").read_text()
    return ["libgcc-12-dev", *re.findall(r"^ (lib.*-dev)", control, re.M)]


def unpack(architecture, target):
    scratch = target.with_suffix(".partial")
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.parent.mkdir(parents=True, exist_ok=True)
    image.host("mmdebstrap", "--variant=extract", "--mode=chrootless",
               f"--architectures={architecture}", "--include=" + ",".join(libraries()),
               *(f"--aptopt={setting}" for setting in image.mirror_settings()),
               image.SUITE, scratch, image.source(image.SUITE).replace("amd64", architecture))
    for folder, folders, files in os.walk(scratch):
        for link in (Path(folder, name) for name in folders + files):
            if link.is_symlink() and link.readlink().is_absolute():
                inside = scratch / link.readlink().relative_to("/")
                link.unlink()
                link.symlink_to(os.path.relpath(inside, link.parent))
    scratch.rename(target)


def sysroot(architecture):
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "parallaxd"
    recipe = hashlib.sha256(" ".join(libraries()).encode()).hexdigest()[:12]
    root = cache / f"{architecture}-{recipe}"
    if not root.exists():
        unpack(architecture, root)
    return root


def write_cross_file(architecture):
    triplet, family, _ = ARCHITECTURES[architecture]
    root = sysroot(architecture)
    path = ROOT / f"build/{architecture}.ini"
    path.parent.mkdir(exist_ok=True)
    text = f"""
[binaries]
c = ['clang-22', '--target={triplet}', '--sysroot={root}']
c_ld = 'lld'
ar = 'llvm-ar-22'
strip = 'llvm-strip-22'
pkgconfig = 'pkg-config'
[properties]
sys_root = '{root}'
pkg_config_libdir = '{root}/usr/lib/{triplet}/pkgconfig:{root}/usr/share/pkgconfig'
needs_exe_wrapper = true
emulated = true
[host_machine]
system = 'linux'
cpu_family = '{family}'
cpu = '{family}'
endian = 'little'
"""
    # meson keeps the compiler that a build folder was set up with, and so its sysroot.
    if not path.exists() or path.read_text() != text:
        shutil.rmtree(ROOT / "build" / architecture, ignore_errors=True)
        path.write_text(text)
    return path


def wrap(architecture, build, target):
    """Lays out a folder like the build's, with a script in place of each program."""
    triplet, _, cpu = ARCHITECTURES[architecture]
    root = sysroot(architecture)
    # In full, since the loader passes over a folder that the host does not have too.
    folders = f"{root}/lib/{triplet}:{root}/usr/lib/{triplet}"
    emulator = f"qemu-{cpu} -L '{root}' -E LD_LIBRARY_PATH='{folders}'"
    decoders = f"PARALLAXD_DECODERS=${{PARALLAXD_DECODERS:-'{target.resolve()}/daemon'}}"
    for program in [*build.glob("daemon/parallax*"), *build.glob("daemon/decode-*"),
                    *build.glob("tests/test_*")]:
        if program.is_file():
            script = target / program.relative_to(build)
            script.parent.mkdir(parents=True, exist_ok=True)
            script.write_text(f"#!/bin/sh\nexport {decoders}\n"
                              f"exec {emulator} '{program.resolve()}' \"$@\"\n")
            script.chmod(0o755)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("architecture", choices=ARCHITECTURES)
    parser.add_argument("--wrap", nargs=2, type=Path, metavar=("BUILD", "TARGET"))
    arguments = parser.parse_args()
    if arguments.wrap:
        wrap(arguments.architecture, *arguments.wrap)
    else:
        print(write_cross_file(arguments.architecture))
