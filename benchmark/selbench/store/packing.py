"""A record's bytes, which may expand only so far: a store may come from anyone."""

import gzip
import zlib

_ALWAYS_ALLOWED = 64 * 2**20
_MOST_GROWTH = 20


def packed(content: bytes) -> bytes:
    """Compress, unless that would be too good for `unpacked` to accept."""
    small = gzip.compress(content, compresslevel=1, mtime=0)
    if len(content) <= _limit(small):
        return small
    return gzip.compress(content, compresslevel=0, mtime=0)


def unpacked(stored: bytes) -> bytes:
    """Raise for a file that expands too far, or by its checksum was cut short or altered."""
    reader = zlib.decompressobj(wbits=31)
    content = reader.decompress(stored, _limit(stored) + 1)
    if not reader.eof or len(content) > _limit(stored):
        raise ValueError("the record is cut short, or expands too far")
    return content


def _limit(stored: bytes) -> int:
    return max(_ALWAYS_ALLOWED, _MOST_GROWTH * len(stored))
