"""Override words as people type them, rewritten so that Hydra's grammar reads what they mean."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import get_args, get_origin

from hydra.core.override_parser.types import Quote, QuotedString

from selbench.api.errors import UserError
from selbench.api.options import Option, alternatives

_WORD = re.compile(r"(~|\+{0,2})([^=]*)(?:=(.*))?", re.DOTALL)
_SWEEP_FUNCTION = re.compile(r"(choice|glob|range|sort|shuffle)\(.*\)")


def split_word(word: str) -> tuple[str, str, str | None]:
    """Return a word's prefix, key and value."""
    match = _WORD.fullmatch(word)
    if match is None or not match[2] or (match[3] is None and match[1] != "~"):
        raise UserError(f'expected KEY=VALUE, got "{word}"; put a value with spaces in quotes')
    return match[1], match[2], match[3]


def with_text_quoted(word: str, declared: Callable[[str], list[Option]], sweeping: bool) -> str:
    """Quote the value of an option that takes text.

    Unquoted, Hydra refuses `data (1).csv` and `größe`, and reads `2024.10` as the number 2024.1.
    """
    prefix, key, value = split_word(word)
    members = [member for option in declared(key) for member in alternatives(option.type)]
    lists = [get_args(member)[0] for member in members if get_origin(member) in (tuple, list)]
    kinds = {kind for member in members + lists for kind in alternatives(member)}
    if value is None or not kinds & {str, Path} or (sweeping and _SWEEP_FUNCTION.fullmatch(value)):
        return word
    takes_mapping = any(get_origin(member) is dict for member in members)
    # A column may be called null.
    takes_null = type(None) in kinds and int not in kinds
    if (takes_mapping and value.startswith("{")) or (takes_null and value == "null"):
        return word
    whole = not sweeping or (Path in kinds and _exists(value))
    choices = [value] if whole else [item.strip() for item in _items(value)]
    return f"{prefix}{key}=" + ",".join(_quoted(c, bool(lists), Path in kinds) for c in choices)


def _quoted(text: str, takes_list: bool, is_path: bool) -> str:
    if takes_list and text.startswith("[") and text.endswith("]"):
        items = (item.strip() for item in _items(text[1:-1]))
        return "[" + ",".join(_quoted(item, False, is_path) for item in items if item) + "]"
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        return text
    if not is_path or _exists(text):
        # Otherwise OmegaConf would read it as an interpolation.
        text = re.sub(r"(\\*)\$\{", lambda match: match[1] * 2 + r"\${", text)
    return str(QuotedString(text, Quote.single).with_quotes())


def _items(text: str) -> Iterator[str]:
    """Split at the commas that are outside brackets and outside a quoted item."""
    depth, start, quote = 0, 0, ""
    for i, character in enumerate(text):
        if quote:
            quote = "" if character == quote else quote
        elif character in "'\"" and text[:i].rstrip()[-1:] in ",[":
            quote = character
        elif character in "([{)]}":
            depth += 1 if character in "([{" else -1
        elif character == "," and depth == 0:
            yield text[start:i]
            start = i + 1
    yield text[start:]


def _exists(text: str) -> bool:
    try:
        return Path(text).expanduser().exists()
    except (OSError, RuntimeError):
        return False
