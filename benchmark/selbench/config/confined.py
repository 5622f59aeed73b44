"""Overrides from a study file, which someone else may have written."""

import re
from collections.abc import Sequence

from hydra.core.override_parser.overrides_parser import OverridesParser

from selbench.api.errors import UserError


def check_words(words: Sequence[str]) -> None:
    """Refuse overrides that reach outside the file, through Hydra or a resolver such as oc.env."""
    for override in OverridesParser.create().parse_overrides(list(words)):
        key = override.get_key_element().lstrip("+~")
        if re.match(r"hydra\b", key):
            raise UserError(f"a study file may not set {key}; give it on the command line")
        if re.search(r"\$\{.*:", repr(override.value())):
            raise UserError(
                f"{key} calls a resolver, as in ${{oc.env:NAME}}, which a study file may not; "
                "write the value out, or give it on the command line"
            )
