"""A mount namespace of a test's own, in which it needs no privilege."""

import subprocess

import pytest

from harness import emulated, thread_sanitized
from service import Daemon

# A FUSE mount that nobody serves. Whatever looks into it waits, until the descriptor is closed.
DEAD_MOUNT = ("exec 9<>/dev/fuse && mount -i -t fuse "
              "-o fd=9,rootmode=40000,user_id=0,group_id=0,allow_other none {}")


class Mounts:
    def __init__(self):
        if emulated() or thread_sanitized():
            pytest.skip("the tools for mounting would run with the daemon's libraries")
        self.shell = subprocess.Popen(["unshare", "--map-root-user", "--mount", "sh"], text=True,
                                      stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=1)
        self.daemons = []

    def run(self, command):
        try:
            print(f"{command}; echo $?", file=self.shell.stdin)
        except BrokenPipeError:
            return False
        return self.shell.stdout.readline() == "0\n"

    def need(self, command):
        if not self.run(command):
            pytest.skip(f"this machine does not allow: {command}")

    def start(self, ini):
        shell = self.shell

        class Inside(Daemon):
            def command(self, *args):
                return ["nsenter", f"--target={shell.pid}", "--user", "--mount",
                        "--preserve-credentials", *super().command(*args)]

        self.need("true")
        self.daemons.append(Inside(ini))
        self.daemons[-1].wait_for("READY")
        return self.daemons[-1]

    def close(self):
        self.shell.communicate()
        for daemon in self.daemons:
            daemon.close()
