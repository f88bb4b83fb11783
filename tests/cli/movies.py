"""Writes animated GIF and WebP files patch by patch, which Pillow's optimising writers cannot."""

import io
import struct
from typing import NamedTuple

import numpy as np
from PIL import Image


class Patch(NamedTuple):
    indices: np.ndarray
    left: int = 0
    top: int = 0
    delay_ms: int = 100
    dispose: str = "keep"
    blend: bool = True


def gif(size, colors, patches):
    """`colors` are RGBA, at most 128, with index 0 clear. The looping extension is left out."""
    table = np.resize(np.uint8(colors)[:, :3], (128, 3))
    data = b"GIF89a" + struct.pack("<HHBBB", *size, 0xf6, 1, 0) + table.tobytes()
    for patch in patches:
        dispose = {"keep": 1, "clear": 2, "restore": 3}[patch.dispose]
        data += b"!\xf9\4" + struct.pack("<BHBB", dispose << 2 | 1, patch.delay_ms // 10, 0, 0)
        data += b"," + struct.pack("<4HBB", patch.left, patch.top, *patch.indices.shape[::-1], 0, 7)
        # A clear code before every row keeps each LZW code one plain byte.
        data += b"".join(bytes([len(row) + 1, 128, *row]) for row in patch.indices) + b"\1\x81\0"
    return data + b";"


def chunk(name, body):
    return name + struct.pack("<I", len(body)) + body + bytes(len(body) % 2)


def triples(*numbers):
    return b"".join(number.to_bytes(3, "little") for number in numbers)


def webp(size, colors, patches):
    """Patches lie at even places. The file asks to be played once."""
    data = chunk(b"VP8X", b"\x12\0\0\0" + triples(size[0] - 1, size[1] - 1))
    data += chunk(b"ANIM", bytes(4) + struct.pack("<H", 1))
    for patch in patches:
        still = io.BytesIO()
        Image.fromarray(np.uint8(colors)[patch.indices]).save(still, "WEBP", lossless=True)
        height, width = patch.indices.shape
        place = triples(patch.left // 2, patch.top // 2, width - 1, height - 1, patch.delay_ms)
        flags = (not patch.blend) << 1 | (patch.dispose == "clear")
        data += chunk(b"ANMF", place + bytes([flags]) + still.getvalue()[12:])
    return chunk(b"RIFF", b"WEBP" + data)


def play(size, patches):
    """The indices that each frame shows."""
    canvas = np.zeros(size[::-1], np.uint8)
    for patch in patches:
        height, width = patch.indices.shape
        area = canvas[patch.top:patch.top + height, patch.left:patch.left + width]
        before = area.copy()
        np.copyto(area, patch.indices, where=(patch.indices != 0) | (not patch.blend))
        yield canvas.copy()
        area[:] = {"keep": area, "clear": 0, "restore": before}[patch.dispose]
