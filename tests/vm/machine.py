"""A throw-away Debian guest in QEMU, with a display, a keyboard and a root shell."""

import base64
import re
import shlex
import shutil
import subprocess
import tarfile
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy
from PIL import Image

import image
from protocols import TIMEOUT_S, Channel, request_desktop_sizes

BOOT_TIMEOUT_S = 300

# Small, because every pixel is emulated. Its EDID would prefer 75 Hz.
DISPLAY = "virtio-vga,max_outputs=2,edid=off,xres=640,yres=360"
# No driver takes it until a test runs `modprobe bochs`.
SPARE_CARD = "bochs-display,xres=800,yres=600,romfile=,id=spare"

# tty0 comes last, which makes it the console. The rest shortens an emulated boot.
KERNEL_ARGUMENTS = ("console=ttyS0 console=tty0 quiet panic=-1 mitigations=off no_timer_check "
                    "cryptomgr.notests systemd.getty_auto=0 modprobe.blacklist=bochs")


def wait_until(condition, what, timeout=TIMEOUT_S):
    """Polls until condition() is true, and returns its value."""
    start = time.monotonic()
    while not (value := condition()):
        waited = time.monotonic() - start
        if waited > timeout:
            raise TimeoutError(f"waited {timeout} s for {what}")
        time.sleep(min(0.01 + waited / 10, 0.25))  # polling takes the guest's only CPU
    return value


class Snapshot(NamedTuple):
    """A machine's memory and disk, from which any number of others can start."""

    kernel: str
    display: str
    directory: Path

    def restore(self):
        return Machine(self.kernel, self.display, saved=self.directory)


class Machine:
    """Boots one of image.KERNELS. `display` is a QEMU -device value."""

    running = set()

    def __init__(self, kernel, display=DISPLAY, *, saved=None):
        self.kernel, self.display = kernel, display
        self.has_vblank = image.KERNELS[kernel].has_vblank
        self._image = image.ensure()
        self._directory = Path(tempfile.mkdtemp(prefix="parallaxd-vm-"))
        self._monitor, self._agent = Channel("monitor"), Channel("guest agent")
        self._qemu = None
        try:
            self._start(saved)
        except BaseException as error:
            error.add_note(self.log())
            self.close()
            raise
        Machine.running.add(self)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        Machine.running.discard(self)
        if self._qemu:
            self._qemu.kill()
            self._qemu.wait()
        self._monitor.close()
        self._agent.close()
        shutil.rmtree(self._directory, ignore_errors=True)

    def log(self):
        """What QEMU and the kernel complained of; readable even when the guest is dead."""
        return "".join(path.read_text(errors="replace") for path in self._directory.glob("*.log"))

    # Commands and files

    def run(self, command, check=True, timeout=TIMEOUT_S, text=True):
        """Runs a shell command as root, and returns a subprocess.CompletedProcess.

        It lasts until its output closes, so redirect whatever it leaves in the background.
        """
        pid = self._spawn(command)
        try:
            status = self._wait(pid, command, timeout)
        except TimeoutError:
            self._spawn(f"kill -KILL -{pid}")
            raise
        if status.get("out-truncated"):
            raise RuntimeError(f"`{command}` wrote more than the guest agent can carry")
        code = status["exitcode"] if "exitcode" in status else -status["signal"]
        out, err = (base64.b64decode(status.get(key, "")) for key in ("out-data", "err-data"))
        out_text, err_text = out.decode(errors="replace"), err.decode(errors="replace")
        if check and code:
            raise RuntimeError(f"`{command}` exited with {code}:\n{out_text}{err_text}")
        return subprocess.CompletedProcess(command, code, out_text if text else out, err_text)

    def read(self, path):
        return self.run(f"cat {shlex.quote(str(path))}", text=False).stdout

    def write(self, path, data):
        """Writes bytes to a file, in place, making its folder if need be."""
        folder, path = shlex.quote(str(Path(path).parent)), shlex.quote(str(path))
        with self._shuttle() as shuttle:
            shuttle.write(data)
        self._unload(len(data), f"{{ mkdir -p {folder} && cat > {path}; }}")

    def install(self, directory):
        """Copies a host tree over the guest's root, owned by root."""
        with self._shuttle() as shuttle:
            with tarfile.open(fileobj=shuttle, mode="w") as archive:
                archive.add(directory, ".")
            size = shuttle.tell()
        # /lib and /bin are links, and must stay so.
        self._unload(size, "tar -xmC / --no-same-owner --no-overwrite-dir --keep-directory-symlink")

    # Display and keyboard

    def screen(self, head=0, card="gpu"):
        """What is scanned out now, as height x width x RGB."""
        path = self._directory / "screen.ppm"
        self.qmp("screendump", filename=str(path), device=card, head=head)
        with Image.open(path) as picture:
            return numpy.array(picture)

    def console(self):
        """The text of tty1, whether or not it is on the screen, with blanks run together."""
        return " ".join(self.run("cat /dev/vcs1").stdout.split())

    def plug(self, width, height, head=0):
        """Connects a display that prefers this size, in place of any that is there."""
        self._resize(head, (width, height))

    def unplug(self, head=0):
        # QEMU ignores a request that repeats the last, and starts out believing that was 0x0.
        self._resize(head, (1, 1), (0, 0))

    def powered_crtcs(self):
        """How many the kernel has running."""
        return self.run("cat /sys/kernel/debug/dri/0/state").stdout.count("\tactive=1\n")

    def press(self, *keys):
        """Presses keys together and lets go. They have QEMU's names: "ctrl", "f2", "a", "ret"."""
        for down, order in (True, keys), (False, keys[::-1]):
            self.qmp("input-send-event", events=[
                {"type": "key", "data": {"down": down, "key": {"type": "qcode", "data": key}}}
                for key in order])

    # The machine itself

    def qmp(self, command, /, **arguments):
        return self._monitor.call(command, arguments)

    def pause(self):
        self.qmp("stop")

    def resume(self):
        self.qmp("cont")

    def reboot(self):
        """Shuts down cleanly and boots again, from the same disk."""
        boot_id = self._boot_id()
        self._spawn("systemctl reboot")
        self._wait_for_boot(after=boot_id)

    def press_power_button(self):
        """Returns when the guest has shut itself down."""
        self.qmp("system_powerdown")
        self._qemu.wait(BOOT_TIMEOUT_S)

    def save(self, directory):
        """Freezes the machine into a Snapshot, kept in `directory`, and closes it."""
        def finished():
            progress = self.qmp("query-migrate")
            if progress["status"] == "failed":
                raise RuntimeError(f"cannot save the machine: {progress.get('error-desc')}")
            return progress["status"] == "completed"

        self.pause()
        self.qmp("migrate-set-parameters", **{"max-bandwidth": 1 << 40})
        with open(directory / "memory", "wb") as memory:
            self._monitor.lend("memory", memory)
        self.qmp("migrate", uri="fd:memory")
        wait_until(finished, "the machine to be saved")
        shutil.copy(self._directory / "disk.qcow2", directory)
        self.close()
        return Snapshot(self.kernel, self.display, directory)

    # Plumbing

    def _start(self, saved):
        if saved:
            shutil.copy(saved / "disk.qcow2", self._directory)
        else:
            image.host("qemu-img", "create", "-f", "qcow2", "-F", "raw",
                       "-b", self._image / "disk.raw", self._directory / "disk.qcow2")
        with open(self._directory / "shuttle.raw", "wb") as shuttle:
            shuttle.truncate(1 << 30)
        far_ends = self._monitor.far_end, self._agent.far_end
        with open(self._directory / "qemu.log", "w") as log:
            # The kernel ends QEMU if this process dies, however it dies.
            self._qemu = subprocess.Popen(
                ["setpriv", "--pdeathsig", "KILL", *self._command_line(),
                 *(["-S", "-incoming", "defer"] if saved else [])],
                cwd=self._directory, pass_fds=[end.fileno() for end in far_ends],
                stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        for end in far_ends:
            end.close()
        self.qmp("qmp_capabilities")
        if saved:
            self._load(saved)
        else:
            self._wait_for_boot()

    def _command_line(self):
        heads = re.search(r"max_outputs=(\d+)", self.display)
        vnc = "".join(f" -vnc unix:vnc{head},id=vnc{head},display=gpu,head={head}"
                      for head in range(int(heads[1]) if heads else 1))
        return f"""
            qemu-system-x86_64 -accel tcg -nic none -nodefaults -display none
            -machine q35,i8042=off,sata=off,smbus=off,vmport=off -cpu max,la57=off -m 512
            -drive if=virtio,format=qcow2,file=disk.qcow2,cache=unsafe
            -drive if=virtio,format=raw,file=shuttle.raw,readonly=on
            -device {self.display},id=gpu {vnc} -device {SPARE_CARD} -device virtio-keyboard-pci
            -chardev socket,id=monitor,fd={self._monitor.far_end.fileno()}
            -mon monitor,mode=control -serial file:kernel.log
            -chardev socket,id=agent,fd={self._agent.far_end.fileno()} -device virtio-serial-pci
            -device virtserialport,chardev=agent,name=org.qemu.guest_agent.0
            """.split() + [
            "-kernel", self._image / f"{self.kernel}.vmlinuz", "-append", KERNEL_ARGUMENTS,
            "-initrd", self._image / f"{self.kernel}.initrd"]

    def _load(self, saved):
        with open(saved / "memory", "rb") as memory:
            self._monitor.lend("memory", memory)
        self.qmp("migrate-incoming", uri="fd:memory")
        wait_until(lambda: self.qmp("query-status")["status"] != "inmigrate", "the snapshot")
        self.resume()
        self._agent.call("guest-ping")

    def _boot_id(self):
        """None while no agent answers. It does not go through run(), whose calls wait long."""
        try:
            path = "/proc/sys/kernel/random/boot_id"
            handle = self._agent.call("guest-file-open", {"path": path}, timeout=1)
            return self._agent.call("guest-file-read", {"handle": handle}, timeout=1)["buf-b64"]
        except (TimeoutError, RuntimeError):
            if "Kernel panic" in self.log():
                raise RuntimeError("the guest's kernel panicked") from None

    def _wait_for_boot(self, after=None):
        wait_until(lambda: self._boot_id() not in (None, after), "the guest", BOOT_TIMEOUT_S)
        # A unit that failed is for the test to judge.
        self.run("systemctl is-system-running --wait; udevadm settle", timeout=BOOT_TIMEOUT_S)

    def _spawn(self, command):
        # In a session of its own, so that a time-out can end all that it started.
        return self._agent.call("guest-exec", {
            "path": "setsid", "arg": ["sh", "-c", command], "capture-output": True})["pid"]

    def _wait(self, pid, command, timeout):
        def ended():
            status = self._agent.call("guest-exec-status", {"pid": pid})
            return status["exited"] and status

        return wait_until(ended, f"`{command}`", timeout)

    def _shuttle(self):
        """The guest's second disk, which carries files in far faster than its agent can."""
        return open(self._directory / "shuttle.raw", "r+b")

    def _unload(self, size, consumer):
        # Direct, so in whole blocks, or the guest could serve the last load from its page cache.
        self.run(f"dd if=/dev/vdb bs=1M count={size // 2**20 + 1} iflag=direct status=none"
                 f" | head -c {size} | {consumer}")

    def _resize(self, head, *sizes):
        request_desktop_sizes(self._directory / f"vnc{head}", *sizes)
        # QEMU tells the guest after a second's quiet; a request within it would replace this one.
        time.sleep(1.1)
