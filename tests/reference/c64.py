"""The four routines of "Simple parallax shifting" (Achim, Codebase64), on bytes and carries."""

import numpy as np


def rol(char, row, carry):
    """Rotates one byte through the carry, and returns the new carry."""
    carry, char[row] = char[row] >> 7, (char[row] << 1 & 0xff) | carry
    return carry


def ror(char, row, carry):
    carry, char[row] = char[row] & 1, char[row] >> 1 | carry << 7
    return carry


class Tile:
    """The characters A, B above C, D: eight bytes each."""

    def __init__(self, data):
        self.a, self.b, self.c, self.d = (bytearray(data[i:i + 8]) for i in range(0, 32, 8))

    def left(self):
        for row in range(8):
            rol(self.b, row, rol(self.a, row, self.b[row] >> 7))
            rol(self.c, row, rol(self.d, row, self.c[row] >> 7))

    def right(self):
        for row in range(8):
            ror(self.a, row, ror(self.b, row, self.a[row] & 1))
            ror(self.c, row, ror(self.d, row, self.c[row] & 1))

    def up(self):
        for upper, lower in (self.a, self.c), (self.b, self.d):
            stack = [upper[0], lower[0]]
            for row in range(7):
                upper[row], lower[row] = upper[row + 1], lower[row + 1]
            upper[7] = stack.pop()
            lower[7] = stack.pop()

    def down(self):
        for upper, lower in (self.a, self.c), (self.b, self.d):
            stack = [lower[7], upper[7]]
            for row in range(6, -1, -1):
                upper[row + 1], lower[row + 1] = upper[row], lower[row]
            lower[0] = stack.pop()
            upper[0] = stack.pop()

    def glyphs(self, colors):
        return {name: glyph(char, colors)
                for name, char in zip("ABCD", (self.a, self.b, self.c, self.d))}


def glyph(char, colors):
    """8 x 8 pixels: hires for two colours, multicolour for four."""
    bits = len(colors) // 2
    return np.array([[colors[byte >> (8 - bits - x // bits * bits) & (len(colors) - 1)]
                      for x in range(8)] for byte in char])


def screen(rows, glyphs, size, scroll=(0, 0)):
    """A window of `size` on an endless map, `scroll` pixels from its top left corner."""
    whole = np.vstack([np.hstack([glyphs[char] for char in row]) for row in rows])
    for axis, shown, offset in zip((1, 0), size, scroll):
        whole = whole.take((np.arange(shown) + offset) % whole.shape[axis], axis)
    return whole
