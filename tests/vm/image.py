"""Builds the guest, a Debian 12 with systemd and two kernels, and keeps it in the user's cache.

Run this file to build it ahead of the tests.
"""

import fcntl
import hashlib
import lzma
import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

SUITE = "bookworm"
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"

SYSTEM = """
    systemd systemd-sysv udev dbus kmod qemu-guest-agent login procps util-linux libdrm-tests tzdata
    e2fsprogs mount
""".split()

# What parallaxd needs at run time.
LIBRARIES = """
    libdrm2 libevdev2 libinput10 libudev1 libsystemd0 libinih1 libglib2.0-0 libjson-c5 libpng16-16
    libwebp7 libwebpdemux2 libwebpmux3 libjpeg62-turbo libgif7 liblcms2-2 libexif12 librsvg2-2
    libgdk-pixbuf-2.0-0 libpangocairo-1.0-0 libseccomp2 libxml2 libxxhash0 fonts-dejavu-core
""".split()

# The guest gets only these modules and their dependencies: a kernel's full set outweighs it.
BOOT_MODULES = "virtio_pci virtio_blk ext4".split()
MODULES = """
    virtio_console virtio_gpu virtio_input bochs vgem evdev uinput button autofs4 fuse loop
""".split()

FILES = {
    "etc/hostname": "guest\n",
    "etc/fstab": "/dev/vda / ext4 defaults 0 0\n",
    # The agent logs every poll, which would bury the rest of the journal.
    "etc/systemd/system/qemu-guest-agent.service.d/quiet.conf": "[Service]\nLogLevelMax=notice\n",
}

INIT = """#!/busybox sh
/busybox mount -t devtmpfs none /dev
for module in /modules/*; do /busybox insmod $module; done
/busybox mount -t ext4 /dev/vda /root
exec /busybox switch_root /root /sbin/init
"""


class Kernel(NamedTuple):
    suite: str
    has_vblank: bool  # on QEMU's display devices


KERNELS = {
    "vblank": Kernel("trixie-backports", has_vblank=True),
    "no-vblank": Kernel(SUITE, has_vblank=False),
}


def host(*command, **options):
    """Runs a program and returns its output, or raises with all that it said."""
    # An ordinary user's PATH lacks mke2fs and depmod.
    env = dict(os.environ, PATH=os.environ["PATH"] + ":/usr/sbin:/sbin", LC_ALL="C")
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=1800,
                          umask=0o022, **options)
    if done.returncode:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def source(suite):
    """A sources.list line for a suite, on the mirror that the host uses."""
    uris = host("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian").split()
    for uri in uris:
        if not uri.startswith("cdrom:"):
            return f"deb [arch=amd64 signed-by={KEYRING}] {uri} {suite} main"
    raise RuntimeError("apt knows no Debian mirror: run apt-get update")


def mirror_settings():
    """How the host reaches its mirror (a proxy, say); mmdebstrap would not look."""
    names = "http https Retries Check-Date Check-Valid-Until".split()
    return host("apt-config", "dump", "--no-empty", *(f"Acquire::{n}" for n in names)).splitlines()


class Archive:
    """One suite's packages, through an apt state of our own that leaves the host's alone."""

    def __init__(self, suite, directory):
        self.directory = directory
        (directory / "lists/partial").mkdir(parents=True)
        (directory / "sources.list").write_text(source(suite) + "\n")
        self.options = [f"-o{option}" for option in (
            f"Dir::State={directory}", f"Dir::Cache={directory}", "Dir::State::status=/dev/null",
            f"Dir::Etc::SourceList={directory}/sources.list", "Dir::Etc::SourceParts=-",
            "Dir::Etc::Preferences=-", "Dir::Etc::PreferencesParts=-")]
        # The host's hooks are for its own lists.
        (directory / "apt.conf").write_text(
            "#clear APT::Update::Post-Invoke;\n#clear APT::Update::Post-Invoke-Success;\n")
        self.apt("apt-get", "update", "--error-on=any")

    def apt(self, program, *arguments):
        return host(program, "-c", "apt.conf", *self.options, *arguments, cwd=self.directory)

    def kernel_packages(self, package="linux-image-amd64"):
        """Follows the meta package; newer suites split the image from its modules."""
        depends = self.apt("apt-cache", "depends", "--important", package)
        names = re.findall(r"Depends: (linux-(?:image|binary|modules|base)-\d\S+)", depends)
        return {package}.union(*map(self.kernel_packages, names))

    def unpack(self, packages):
        self.apt("apt-get", "download", *packages)
        tree = self.directory / "tree"
        for package in self.directory.glob("*.deb"):
            host("dpkg-deb", "--extract", package, tree)
            package.unlink()
        return tree


def copy_modules(tree, version, names, directory):
    """Copies modules and their dependencies, unpacked, and returns them in loading order."""
    plan = host("modprobe", "--config=/dev/null", "--dirname", tree, "--set-version", version,
                "--show-depends", "--all", *names)
    directory.mkdir(parents=True, exist_ok=True)
    copies = []
    for path in map(Path, dict.fromkeys(re.findall(r"^insmod (.*?) *$", plan, re.M))):
        data = path.read_bytes()
        copies.append(directory / path.name.removesuffix(".xz"))
        copies[-1].write_bytes(lzma.decompress(data) if path.suffix == ".xz" else data)
    return copies


def build_initrd(tree, version, busybox, target):
    """Just enough to mount the disk: Debian's own initrd is slow to make and to emulate."""
    stage = tree / "initrd"
    for name in "dev", "root", "modules":
        (stage / name).mkdir(parents=True)
    for order, module in enumerate(copy_modules(tree, version, BOOT_MODULES, stage / "modules")):
        module.rename(module.with_name(f"{order:02}-{module.name}"))
    shutil.copy(busybox, stage)
    (stage / "init").write_text(INIT)
    (stage / "init").chmod(0o755)
    names = "".join(f"{path.relative_to(stage)}\n" for path in sorted(stage.rglob("*")))
    host("cpio", "--create", "--format=newc", "--owner=0:0", "-O", target, input=names, cwd=stage)


def build_kernel(name, busybox, scratch, extras, image):
    """Puts a kernel and its initrd in the image, and its modules among the disk's extras."""
    archive = Archive(KERNELS[name].suite, scratch / name)
    tree = archive.unpack(archive.kernel_packages())
    if not (tree / "lib").exists():
        (tree / "lib").symlink_to("usr/lib")
    [modules] = (tree / "lib/modules").iterdir()
    host("depmod", "--basedir", tree, modules.name)

    shutil.copy(next(tree.rglob("vmlinuz*")), image / f"{name}.vmlinuz")
    build_initrd(tree, modules.name, busybox, image / f"{name}.initrd")

    kept = extras / "lib/modules" / modules.name
    copy_modules(tree, modules.name, MODULES, kept / "kernel")
    for path in *modules.glob("modules.builtin*"), modules / "modules.order":
        shutil.copy(path, kept)
    host("depmod", "--basedir", extras, modules.name)
    shutil.rmtree(archive.directory)


def build_disk(scratch, extras, image):
    for path, text in FILES.items():
        (extras / path).parent.mkdir(parents=True, exist_ok=True)
        (extras / path).write_text(text)
    host("mmdebstrap", "--variant=essential", "--mode=" + ("unshare" if os.getuid() else "root"),
         "--include=" + ",".join(SYSTEM + LIBRARIES),
         *(f"--aptopt={setting}" for setting in mirror_settings()),
         "--dpkgopt=path-exclude=/usr/share/locale/*", "--dpkgopt=path-exclude=/usr/share/doc/*",
         SUITE, scratch / "root.tar", source(SUITE))
    # One fakeroot spans both ends, so that mke2fs sees the owners that tar could not set.
    host("fakeroot", "sh", "-ec", """
        mkdir root
        tar -xf root.tar -C root --numeric-owner --exclude='./dev/*'
        tar -cC "$1" --owner=0 --group=0 --mode=u=rwX,go=rX . |
            tar -xC root --keep-directory-symlink
        mke2fs -q -t ext4 -E root_owner=0:0 -d root "$2" 2G
        """, "sh", extras, image / "disk.raw", cwd=scratch)


def build(scratch):
    image, extras = scratch / "image", scratch / "extras"
    image.mkdir(parents=True)
    busybox = Archive(SUITE, scratch / "busybox").unpack(["busybox-static"]) / "bin/busybox"
    for name in KERNELS:
        build_kernel(name, busybox, scratch, extras, image)
    build_disk(scratch, extras, image)
    return image


def ensure():
    """Returns the folder of disk.raw and each kernel's files, building it if need be."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "parallaxd"
    recipe = hashlib.sha256(Path(__file__).read_bytes()).hexdigest()[:12]
    image, scratch = cache / f"guest-{recipe}", cache / "guest-scratch"
    cache.mkdir(parents=True, exist_ok=True)
    with open(cache / "guest.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not image.exists():
            shutil.rmtree(scratch, ignore_errors=True)  # left by a build that was killed
            try:
                build(scratch).rename(image)
            finally:
                shutil.rmtree(scratch, ignore_errors=True)
    return image


if __name__ == "__main__":
    print(ensure())
