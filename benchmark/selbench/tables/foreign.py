"""Forms of file that no built-in reader takes, so that a refusal can say what a file is."""

import re

_EXPORT = "export the table as CSV"
# How each begins, what it is, and what to do.
_FORMS = [
    (rb"%PDF-", "a PDF document", "copy its table into a spreadsheet"),
    (rb"\{\\rtf", "an RTF document", "copy its table into a spreadsheet"),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*", "an image", "give a table of features"),
    (rb"(?s:.{128})DICM", "a DICOM image", "give a table of features"),
    (rb"\x89HDF", "an HDF5 file", _EXPORT),
    (rb"SQLite format 3", "an SQLite database", _EXPORT),
    (rb"(?s:.{4})Standard (?:Jet|ACE) DB", "an Access database", _EXPORT),
    (rb"RD[ABX][23]\n|[ABX]\n\0\0\0", "an R data file", "in R, save it with write.csv"),
    (rb"\0{12}\xc2\xea\x81\x60", "a SAS data set", _EXPORT),
    (rb"HEADER RECORD\*{7}LIB", "a SAS transport file", _EXPORT),
    (rb"(?s:.{40})ASCII SPSS PORT FILE", "an SPSS portable file", "save it as .sav"),
    (rb"ARROW1|FEA1", "an Arrow or Feather file", "save it as Parquet"),
    (rb"\x93NUMPY", "a NumPy array", "load it in Python, and call selbench.run(X, y)"),
    (rb"\x80[\x02-\x05][\x95c}\](]", "a Python pickle", "save the table as CSV or Parquet"),
    (rb"7z\xbc\xaf", "a 7-Zip archive", "unpack it"),
    (rb"Rar!\x1a", "a RAR archive", "unpack it"),
    (rb"BZh\d1AY", "packed with bzip2", "unpack it"),
    (rb"\xfd7zXZ", "packed with xz", "unpack it"),
    (rb"\x28\xb5\x2f\xfd", "packed with Zstandard", "unpack it"),
    (rb"(?s:.{257})ustar[\0 ]", "a tar archive", "unpack it"),
    (rb"version https://git-lfs", "a Git LFS pointer", "fetch the data with git lfs pull"),
    (rb"\^(?:DATABASE|SERIES|DATASET) = ", "a GEO SOFT file", "give the series matrix instead"),
    (
        rb"(?i:\s*<(?:!doctype html|html|table|head|meta)\b)",
        "a web page (HTML)",
        "download the data itself, or open it in a spreadsheet and save it as CSV",
    ),
    (rb"\s*<\?xml", "an XML document", _EXPORT),
    (
        rb'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*\[[^\]]*\]\s*,\s*\[',
        "JSON",
        f"{_EXPORT}, or start a reader with: selbench plugins new NAME kind=reader",
    ),
]
# What a zip file is, by a member that it has.
_DOCUMENTS = {
    "word/document.xml": "a Word document",
    "ppt/presentation.xml": "a PowerPoint presentation",
    "Index/Document.iwa": "an Apple Numbers or Pages document",
}


def foreign_form(head: bytes) -> str | None:
    """Say what a file that starts like this is and what to do, if it is a known form."""
    head = head.removeprefix(b"\xef\xbb\xbf")
    found = ((what, remedy) for start, what, remedy in _FORMS if re.match(start, head))
    return next((_refusal(*form) for form in found), None)


def foreign_archive(members: list[str]) -> str | None:
    """Say the same of a zip file with these members."""
    if members and all(name.endswith(".npy") for name in members):
        return _refusal("a NumPy archive", "load it in Python, and call selbench.run(X, y)")
    found = (what for member, what in _DOCUMENTS.items() if member in members)
    return next((_refusal(what, "save its table as CSV or xlsx") for what in found), None)


def _refusal(what: str, remedy: str) -> str:
    return f"is {what}, which selbench does not read; {remedy}"
