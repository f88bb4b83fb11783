"""The three ways into a running QEMU: its monitor, the guest's agent, and VNC."""

import itertools
import json
import socket
import struct
import time

TIMEOUT_S = 60


class Channel:
    """JSON commands and replies over a socket pair; QEMU inherits the far end."""

    def __init__(self, name):
        self.name = name
        self.socket, self.far_end = socket.socketpair()
        self.received = bytearray()
        self.ids = itertools.count()

    def call(self, command, arguments=None, timeout=TIMEOUT_S):
        request = {"execute": command, "arguments": arguments or {}, "id": next(self.ids)}
        deadline = time.monotonic() + timeout
        try:
            self.socket.settimeout(timeout)
            self.socket.sendall(json.dumps(request).encode() + b"\n")
            # Skips events, and late replies to calls that timed out.
            while (reply := self.receive(deadline)).get("id") != request["id"]:
                pass
        except TimeoutError:
            raise TimeoutError(f"the {self.name} did not answer {command} in {timeout} s") from None
        if "error" in reply:
            raise RuntimeError(f"{command}: {reply['error']['desc']}")
        return reply["return"]

    def lend(self, name, file):
        """Hands QEMU an open file, which later commands know as fd:name."""
        socket.send_fds(self.socket, [b" "], [file.fileno()])
        self.call("getfd", {"fdname": name})

    def receive(self, deadline):
        while b"\n" not in self.received:
            self.socket.settimeout(max(deadline - time.monotonic(), 0.001))
            data = self.socket.recv(1 << 20)
            if not data:
                raise ConnectionError(f"QEMU closed the connection to the {self.name}")
            self.received += data
        line, _, self.received = self.received.partition(b"\n")
        return json.loads(line)

    def close(self):
        self.socket.close()
        self.far_end.close()


def request_desktop_sizes(path, *sizes):
    """Asks a VNC server for each (width, height) in turn, and waits until it has heard."""
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(TIMEOUT_S)
        connection.connect(str(path))
        with connection.makefile("rb") as replies:
            replies.read(12)
            connection.sendall(b"RFB 003.003\n")
            replies.read(4)  # no authentication
            connection.sendall(b"\1")  # share the desktop
            [name_length] = struct.unpack(">20xI", replies.read(24))
            replies.read(name_length)
            for size in sizes:
                # SetDesktopSize, with one screen that fills it.
                connection.sendall(struct.pack(">BxHHBx8xHH4x", 251, *size, 1, *size))
            connection.shutdown(socket.SHUT_WR)
            replies.read()
