"""The pieces of an ARFF line: quotes, comments, lists of values, and date formats."""

import re
from datetime import datetime

QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
# One value with nothing else, not even a comment.
WHOLE_VALUE = re.compile(rf"""\s*(?:{QUOTED}|[^'"%{{}}]*)\s*""")

_BEFORE_COMMENT = re.compile(rf"""(?:[^%'"]+|(?<![^\s,{{])(?:{QUOTED})|['"])*""")
_UP_TO_COMMA = re.compile(rf"\s*((?:\d+\s+)?(?:{QUOTED})|[^,]*?)\s*(,|$)")
_UP_TO_SPACE = re.compile(rf"{QUOTED}|[^\s,]+")
# Java's fields of a date, longest first, and Python's.
_DATE_FIELDS = {
    "yyyy": "%Y",
    "yy": "%y",
    "MMMM": "%B",
    "MMM": "%b",
    "MM": "%m",
    "M": "%m",
    "dd": "%d",
    "d": "%d",
    "HH": "%H",
    "H": "%H",
    "hh": "%I",
    "h": "%I",
    "mm": "%M",
    "ss": "%S",
    "SSS": "%f",
    "a": "%p",
    "EEE": "%a",
    "XXX": "%z",
    "Z": "%z",
}
_DATE_PIECE = re.compile("'[^']*'|" + "|".join(_DATE_FIELDS))


def without_comment(line: str) -> str:
    found = _BEFORE_COMMENT.match(line) if "%" in line else None
    return found[0].rstrip() if found else line


def split_at_commas(text: str) -> list[str]:
    if "'" not in text and '"' not in text:
        return text.split(",")
    values = []
    for match in _UP_TO_COMMA.finditer(text):
        values.append(match[1])
        if not match[2]:
            break
    return values


def split_as_weka(text: str) -> list[str]:
    """WEKA takes any run of commas and white space for a separator."""
    return _UP_TO_SPACE.findall(text)


def listed_values(text: str) -> list[str]:
    """Split a list at its commas, or at white space if it has none."""
    values = split_at_commas(text)
    values = values if len(values) > 1 else split_as_weka(text)
    return [unquoted(value) for value in values if value.strip()]


def unquoted(value: str) -> str:
    value = value.strip()
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        return re.sub(r"\\(.)", r"\1", value[1:-1]) or "''"
    return value


def iso_date(java_format: str, text: str) -> str:
    """Write a date as year, month and day. One that does not fit its format stays as it is."""
    layout = _DATE_PIECE.sub(lambda m: _DATE_FIELDS.get(m[0], m[0].strip("'")), java_format)
    try:
        return datetime.strptime(text, layout).isoformat(" ")
    except (ValueError, re.error):
        return text
