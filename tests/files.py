"""Hand-built files of kinds that Pillow cannot write."""

import struct
import zlib

import numpy as np


def png(samples, depth, color_type, key=None, size=None):
    """Encode integer samples at any bit depth. `key` is the transparent colour."""

    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    bits = (samples.reshape(len(samples), -1, 1) >> np.arange(depth)[::-1]) & 1
    rows = b"".join(b"\0" + np.packbits(row).tobytes() for row in bits)
    header = struct.pack(">IIBB3x", *(size or samples.shape[1::-1]), depth, color_type)
    transparency = b"" if key is None else chunk(b"tRNS", np.asarray(key, ">u2").tobytes())
    body = chunk(b"IHDR", header) + transparency + chunk(b"IDAT", zlib.compress(rows))
    return b"\x89PNG\r\n\x1a\n" + body + chunk(b"IEND", b"")


def _fixed(values):
    return np.rint(np.multiply(values, 65536)).astype(">i4").tobytes()


def _profile(kind, space, connection, tags):
    white = _fixed([0.9642, 1, 0.8249])
    tags = {b"wtpt": b"XYZ \0\0\0\0" + white, **tags}
    table, data, start = struct.pack(">I", len(tags)), b"", 132 + 12 * len(tags)
    for name, tag in tags.items():
        table += struct.pack(">4sII", name, start + len(data), len(tag))
        data += tag + b"\0" * (-len(tag) % 4)
    fields = start + len(data), 0x02100000, kind, space, connection, b"acsp", white
    return struct.pack(">I4xI4s4s4s12x4s28x12s48x", *fields) + table + data


def _gamma(exponent):
    return struct.pack(">4s4xIH", b"curv", 1, round(exponent * 256))


LINEAR_GREY = _profile(b"mntr", b"GRAY", b"XYZ ", {b"kTRC": _gamma(1)})

_ADOBE_PRIMARIES = {
    "r": (0.6097, 0.3111, 0.0195),
    "g": (0.2053, 0.6257, 0.0609),
    "b": (0.1492, 0.0632, 0.7446),
}
WIDE_GAMUT = _profile(
    b"mntr",
    b"RGB ",
    b"XYZ ",
    {f"{c}XYZ".encode(): b"XYZ \0\0\0\0" + _fixed(xyz) for c, xyz in _ADOBE_PRIMARIES.items()}
    | {f"{c}TRC".encode(): _gamma(2.2) for c in "rgb"},
)

# A press on which only the black ink prints.
_RAMP, _CORNERS = bytes(range(256)), bytes([255, 128, 128, 0, 128, 128]) * 8
_TABLE = b"mft1\0\0\0\0\4\3\2\0" + _fixed(np.eye(3)) + _RAMP * 4 + _CORNERS + _RAMP * 3
BLACK_INK_ONLY = _profile(b"prtr", b"CMYK", b"Lab ", {b"A2B0": _TABLE})
