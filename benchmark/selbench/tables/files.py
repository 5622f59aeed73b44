"""Choosing the reader for a user's file."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Protocol

from selbench.api.errors import UserError, suggest
from selbench.api.options import configure
from selbench.extend.catalogue import Entry, catalogue
from selbench.tables.cells import RawTable
from selbench.tables.contents import MOST_BYTES, is_gzip, read_bytes, read_text, unzipped
from selbench.tables.foreign import foreign_form
from selbench.tables.table_options import NewRowOptions, ReadOptions
from selbench.tables.transposing import transposed

_FALLBACK_READER = "text"
_HEAD_BYTES = 65_536
_PACKED = (".gz", ".zip")


class Reader(Protocol):
    @property
    def suffixes(self) -> tuple[str, ...]:
        """The file endings that it reads, each with its dot."""

    def read(self, path: Path, options: ReadOptions) -> RawTable:
        """Return the file's cells."""


def read_cells(path: Path, options: ReadOptions) -> RawTable:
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
        if _is_archive(path, options):
            with TemporaryDirectory() as folder:
                return _read(unzipped(path, Path(folder), known_suffixes()) or path, options)
        return _read(path, options)
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror or error}") from None


def plain_suffix(path: Path) -> str:
    return _unpacked_name(path).suffix.lower()


def plain_stem(path: Path) -> str:
    return _unpacked_name(path).stem


def known_suffixes() -> set[str]:
    return {suffix for entry in _readers() for suffix in _suffixes(entry)}


def _unpacked_name(path: Path) -> Path:
    """Return x.csv for x.csv.gz or x.csv.zip."""
    packed = path.suffix.lower() in _PACKED and Path(path.stem).suffix
    return Path(path.stem if packed or path.suffix.lower() == ".gz" else path.name)


def _read(path: Path, options: ReadOptions) -> RawTable:
    reader = _reader(path, options)
    if hasattr(reader, "signature") and is_gzip(path):
        with TemporaryDirectory() as folder:
            unpacked = Path(folder, _unpacked_name(path))
            unpacked.write_bytes(read_bytes(path))
            cells: RawTable = reader.read(unpacked, options)
    else:
        cells = reader.read(path, options)
    if not options.transpose or getattr(reader, "transposes", False):
        return cells
    if cells.target is not None or cells.candidates:
        raise UserError(f"{cells.origin} has a row for each sample; leave out dataset.transpose")
    return transposed(cells, isinstance(options, NewRowOptions))


def _is_archive(path: Path, options: ReadOptions) -> bool:
    """Say whether it is a zip file, and not in the form of a plugin that would open it itself."""
    for entry in _readers():
        wanted = entry.name == options.format or path.suffix.lower() in _suffixes(entry)
        if wanted and not entry.is_built_in:
            return False
    with path.open("rb") as file:
        return file.read(4) in (b"PK\3\4", b"PK\5\6")


def _reader(path: Path, options: ReadOptions) -> Any:
    plugins = catalogue()
    entry = None if options.format else _fitting_reader(path, options)
    if entry is None:
        return plugins.build("reader", options.format or _FALLBACK_READER)
    return configure(entry.cls, {}, "reader.", f"reader={entry.name}")


def _fitting_reader(path: Path, options: ReadOptions) -> Entry | None:
    """A plugin gets the endings that it asks for. Otherwise content counts before the ending.

    A reader of a binary form has a `signature`, a pattern for its first bytes. One of a text form
    may have `recognises(head)`.
    """
    readers = _readers()
    by_ending = next((entry for entry in readers if plain_suffix(path) in _suffixes(entry)), None)
    if by_ending and not by_ending.is_built_in:
        return by_ending
    head = read_bytes(path, _HEAD_BYTES)
    for entry in readers:
        if hasattr(entry.cls, "signature") and re.match(entry.cls.signature, head):
            return entry
    text, foreign = read_text(path, options, _HEAD_BYTES), foreign_form(head)
    # Text under the ending of a binary form, as many programs export it, is text.
    misnamed = by_ending and hasattr(by_ending.cls, "signature") and "\0" not in text
    if by_ending and by_ending.name != _FALLBACK_READER and not foreign and not misnamed:
        return by_ending
    for entry in readers:
        if hasattr(entry.cls, "recognises") and entry.cls().recognises(text):
            return entry
    if foreign:
        raise UserError(f"{path.name} {foreign}")
    return None


def _readers() -> list[Entry]:
    """Return the readers, those of plugins first. Of the built-in ones, text comes first."""
    entries = (entry for entry in catalogue().entries if entry.kind == "reader")
    return sorted(entries, key=lambda e: (e.is_built_in, e.name != _FALLBACK_READER))


def _suffixes(entry: Entry) -> tuple[str, ...]:
    return tuple(getattr(entry.cls, "suffixes", ()))
