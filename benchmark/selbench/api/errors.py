"""The exceptions that a user sees."""

from collections.abc import Iterable
from difflib import get_close_matches

_MOST_LISTED = 20


class UserError(ValueError):
    """A mistake in the user's input. The message is a line or two, with the remedy."""


class Unfit(UserError):
    """Parts that do not go together. A sweep skips the experiment and gives the reason."""


class Unavailable(Unfit):
    """A data set that is not on this machine."""


class ExperimentFailed(RuntimeError):
    """A fold raised an error. The message holds its traceback."""


class Remark(UserWarning):
    """A sentence for the report. A component says one with `warnings.warn(text, Remark)`."""


class StoreError(OSError):
    """The store cannot take a result."""


def suggest(name: str, known: Iterable[str]) -> str:
    """Return the end of a message about a mistyped `name`: the nearest match, or the choices."""
    choices = list(known)
    folded = {choice.casefold(): choice for choice in choices}
    if close := get_close_matches(name.casefold(), folded, n=3):
        # Where the name is a part of several, the nearest is no likelier than the others.
        containing = [
            match for match in close if name.casefold() in match and name.casefold() not in folded
        ]
        return (
            "did you mean " + " or ".join(f'"{folded[m]}"' for m in containing or close[:1]) + "?"
        )
    return f"choose from {listing(choices)}" if choices else "there are none"


def listing(names: Iterable[str], most: int = _MOST_LISTED) -> str:
    """Join names with commas, and count those beyond the first `most`."""
    items = list(names)
    rest = f" and {len(items) - most} more" if len(items) > most else ""
    return ", ".join(items[:most]) + rest
