"""What a file holds: its bytes, its text, or the one table in its archive."""

import gzip
import logging
import mmap
import shutil
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from typing import Any

from selbench.api.errors import UserError, listing
from selbench.tables.foreign import foreign_archive
from selbench.tables.table_options import ReadOptions

MOST_BYTES = 2_000_000_000
# A packed file may always grow to the first figure, and beyond it by the second at most.
_ALWAYS_ALLOWED, _MOST_GROWTH = 256_000_000, 100
# From this size up, copying a file into memory is a tenth of the time that it takes to load.
_WORTH_MAPPING = 5_000_000
# The last takes any bytes, so the decoder never guesses. It stands for "none of these".
_ENCODINGS = ["utf-8", "cp1252", "latin-1"]
_NO_TABLES = ("readme", "licen", "citation")


def most_unpacked(path: Path) -> int:
    return min(MOST_BYTES, max(_ALWAYS_ALLOWED, _MOST_GROWTH * path.stat().st_size))


def too_packed(path: Path) -> UserError:
    return UserError(
        f"{path.name} expands to over {most_unpacked(path) // 1_000_000:,} MB, the limit for a "
        "file of its size; if it is real data, save it as a plain CSV file"
    )


def is_gzip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


def read_bytes(path: Path, most: int | None = None) -> Any:
    """Return a file's content, or its first `most` bytes. A gzip file is unpacked."""
    packed, limit = is_gzip(path), most_unpacked(path)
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
    """Return a file's text, with every line ending in a line feed.

    With `most`, it is only a glimpse of the first bytes, and is never refused.
    """
    data, whole = read_bytes(path, most), most is None
    if options.encoding:
        try:
            text = str(data, options.encoding, "strict" if whole else "replace")
        except UnicodeError as error:
            raise UserError(
                f"{path.name} is not in {options.encoding} ({error}); give the dataset.encoding "
                "that it was saved in"
            ) from None
    else:
        from bs4.dammit import UnicodeDammit

        # It warns of an empty file as one that it could not decode.
        logging.getLogger("bs4.dammit").setLevel(logging.ERROR)
        decoded = UnicodeDammit(data, user_encodings=_ENCODINGS)
        text = decoded.unicode_markup or ""
        if whole and decoded.original_encoding == _ENCODINGS[-1]:
            raise UserError(
                f"{path.name} is not text in UTF-8, UTF-16 or Windows-1252; give its "
                "dataset.encoding, such as cp1251 or shift_jis, or its dataset.format"
            )
    text = text.removeprefix("\ufeff")
    if whole and "\0" in text[:4]:
        raise UserError(
            f"{path.name} is not text that can be read; set dataset.encoding or .format"
        )
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def unzipped(path: Path, folder: Path, suffixes: set[str]) -> Path | None:
    """Unpack the one table of a zip file into `folder`. None if the file is a workbook."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.namelist()
            if foreign := foreign_archive(members):
                raise UserError(f"{path.name} {foreign}")
            if any(name == "content.xml" or name.startswith("xl/") for name in members):
                return None
            member = archive.getinfo(_one_table(path, members, suffixes))
            if member.file_size > most_unpacked(path):
                raise too_packed(path)
            if member.flag_bits & 1:
                raise UserError(f"{path.name} needs a password; unpack it yourself")
            unpacked = folder / PurePosixPath(member.filename.replace("\\", "/")).name
            with archive.open(member) as source, unpacked.open("wb") as copy:
                shutil.copyfileobj(source, copy)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError) as error:
        raise UserError(
            f"{path.name} is a zip file or a workbook that cannot be opened ({error}); fetch or "
            "save it again"
        ) from None
    return unpacked


def _one_table(path: Path, members: list[str], suffixes: set[str]) -> str:
    files = [
        name
        for name in members
        if not name.endswith("/")
        and not name.startswith("__MACOSX")
        and not PurePosixPath(name).name.lower().startswith((".", *_NO_TABLES))
    ]
    tables = [name for name in files if PurePosixPath(name).suffix.lower() in suffixes] or files
    if len(tables) != 1:
        raise UserError(
            f"{path.name} is a zip file that must hold one table, and it has: "
            f"{listing(tables, 8) or 'none'}; unpack it, and give one file"
        )
    return tables[0]
