"""Turning a chart into a picture, in one style."""

import io
import textwrap
import warnings
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from selbench.api.blocks import Chart, printable

# Okabe and Ito's palette, which readers with any colour vision can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
LINES = ("-", "--", "-.", ":")
# One column of a two-column journal.
_WIDTH_INCHES = 3.5
_STYLE: Any = {
    "font.size": 7.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "legend.fontsize": 7,
    "lines.linewidth": 1.1,
    "lines.markersize": 3.5,
    # A user's names are text, even with dollar signs in them.
    "text.parse_math": False,
    "text.usetex": False,
    "pdf.fonttype": 42,
    "svg.hashsalt": "selbench",
}
_NO_DATE: dict[str, Any] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


@lru_cache(maxsize=200)
def picture(chart: Chart, kind: str) -> bytes:
    """Return the chart as a png, svg or pdf file."""
    import matplotlib as mpl
    from matplotlib.figure import Figure

    with mpl.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(_WIDTH_INCHES, chart.height), layout="constrained")
        figure.suptitle(textwrap.fill(printable(chart.title), 56), fontsize=8)
        chart.draw(figure.subplots())
        content = io.BytesIO()
        figure.savefig(content, format=kind, dpi=300, metadata=_NO_DATE.get(kind))
    return content.getvalue()


def shortened(text: str, width: int = 30) -> str:
    text = printable(text)
    return text if len(text) <= width else text[: width - 1] + "…"


def line_style(i: int) -> dict[str, str]:
    return {"color": COLOURS[i], "linestyle": LINES[i % len(LINES)]}


def add_legend(axes: Any, handles: Sequence[Any], labels: Sequence[str]) -> None:
    # Given explicitly, or matplotlib drops a label that starts with an underscore.
    names = [shortened(label, 58) for label in labels]
    columns = 1 if max(map(len, names)) > 26 else 2
    axes.figure.legend(handles, names, loc="outside lower center", ncols=columns)
