"""One JSON document."""

import json
from dataclasses import dataclass

from selbench import Report


@dataclass(frozen=True)
class Json:
    """One JSON document, with scores as fractions."""

    suffix = ".json"

    def render(self, report: Report, terminal: bool) -> str:
        return json.dumps(report.document(), indent=2 if terminal else None, allow_nan=False) + "\n"
