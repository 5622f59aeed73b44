"""One JSON document."""

import gc
import json
from dataclasses import dataclass

from selbench import Report


@dataclass(frozen=True)
class Json:
    """One JSON document, with scores as fractions."""

    suffix = ".json"

    def render(self, report: Report, terminal: bool) -> str:
        # A million rows are millions of objects and no garbage. Searching them doubles the time.
        collecting = gc.isenabled()
        gc.disable()
        try:
            text = json.dumps(report.document(), indent=2 if terminal else None, allow_nan=False)
        finally:
            if collecting:
                gc.enable()
        return text + "\n"
