"""Opening a user's file: its bytes, its text, and the reader for its form."""

import gzip
import mmap
import zlib
from pathlib import Path
from typing import Any

from selbench.errors import UserError, suggest
from selbench.registry.catalogue import catalogue
from selbench.tables.cells import Cells
from selbench.tables.options import ReadOptions

MOST_BYTES = 2_000_000_000
# A packed file may always grow to the first figure, and beyond it by the second at most.
_ALWAYS_ALLOWED, _MOST_GROWTH = 256_000_000, 100
# From this size up, copying a file into memory is a tenth of the time that it takes to load.
_WORTH_MAPPING = 5_000_000
_FALLBACK_READER = "text"


def most_unpacked(path: Path) -> int:
    return min(MOST_BYTES, max(_ALWAYS_ALLOWED, _MOST_GROWTH * path.stat().st_size))


def too_packed(path: Path) -> UserError:
    return UserError(
        f"{path.name} expands to over {most_unpacked(path) // 1_000_000:,} MB, the limit for a "
        "file of its size; if it is real data, save it as a plain CSV file"
    )


def read_bytes(path: Path, most: int | None = None) -> Any:
    """Return a file's content, or its first `most` bytes. One that ends in .gz is unpacked."""
    packed, limit = path.suffix.lower() == ".gz", most_unpacked(path)
    try:
        with gzip.open(path) if packed else path.open("rb") as file:
            if not packed and not most and path.stat().st_size > _WORTH_MAPPING:
                return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            data = file.read(most or (limit + 1 if packed else -1))
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise UserError(f"{path.name} is a damaged gzip file ({error}); fetch it again") from None
    if packed and len(data) > limit:
        raise too_packed(path)
    return data


def read_text(path: Path, options: ReadOptions, most: int | None = None) -> str:
    """Return a file's text, with every line ending in a line feed."""
    from bs4.dammit import UnicodeDammit

    given = [options.encoding] if options.encoding else []
    decoded = UnicodeDammit(read_bytes(path, most), given, user_encodings=["utf-8", "cp1252"])
    text = (decoded.unicode_markup or "").removeprefix("\ufeff")
    if most is None and "\0" in text[:4]:
        raise UserError(
            f"{path.name} is not text that can be read; set dataset.encoding or .format"
        )
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_cells(path: Path, options: ReadOptions) -> Cells:
    """Read a table from any file that a registered reader knows."""
    if path.is_dir():
        raise UserError(f"{path} is a folder; give a file, or use the folder in a study")
    if not path.is_file():
        near = [p.name for p in path.parent.iterdir()] if path.parent.is_dir() else []
        hint = suggest(path.name, near)
        hint = hint if hint.startswith("did") else "give the path of a file"
        raise UserError(f"there is no file {path}; {hint}")
    if path.stat().st_size > MOST_BYTES:
        raise UserError(f"{path.name} is over the limit of {MOST_BYTES // 10**9} GB; take a sample")
    try:
        cells: Cells = _reader(path, options).read(path, options)
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror or error}") from None
    return cells


def plain_suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def plain_stem(path: Path) -> str:
    return Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem


def known_suffixes() -> set[str]:
    readers: Any = catalogue().of_kind("reader").values()
    return {suffix for reader in readers for suffix in reader.suffixes}


def _reader(path: Path, options: ReadOptions) -> Any:
    """Go by the ending, unless that is plain text's: then a reader may recognise the content."""
    plugins = catalogue()
    if options.format is not None:
        return plugins.build("reader", options.format)
    readers: dict[str, Any] = plugins.of_kind("reader")
    for name, cls in readers.items():
        if name != _FALLBACK_READER and plain_suffix(path) in cls.suffixes:
            return plugins.build("reader", name)
    head = read_text(path, options, most=65_536)
    fitting = (
        n for n, cls in readers.items() if hasattr(cls, "recognises") and cls().recognises(head)
    )
    return plugins.build("reader", next(fitting, _FALLBACK_READER))
