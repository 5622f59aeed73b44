"""booktabs tables, in a file that compiles alone and can also be input into a paper."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from selbench import Cell, Heading, Paragraph, Report, Table, printable

_OPENING = r"""% Compile this alone, or \input it after loading booktabs and graphicx.
\expandafter\ifx\csname @nodocument\endcsname\relax\def\selbenchend{}\else
\documentclass{article}\usepackage[margin=2cm]{geometry}\usepackage{booktabs,graphicx}
\def\selbenchend{\end{document}}\begin{document}\fi
\providecommand\selbenchfit[1]{\sbox0{#1}\ifdefined\resizebox\ifdim\wd0>\linewidth
\sbox0{\resizebox{\linewidth}{!}{#1}}\fi\fi\usebox0}"""
_ROWS_A_PAGE, _FLOATS_AT_ONCE, _LONGEST_LINE = 40, 12, 45
_SYMBOLS = {
    **{sign: "\\" + sign for sign in "&%$#_{}"},
    **{sign: f"{{{sign}}}" for sign in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r'\texttt{"}',
    "`": r"\textasciigrave{}",
    "±": r"$\pm$",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
    "\N{MULTIPLICATION SIGN}": r"$\times$",
    "°": r"$^\circ$",
    "\N{EN DASH}": "--",
    "\N{EM DASH}": "---",
    "\N{RIGHT SINGLE QUOTATION MARK}": "'",
    "€": r"\texteuro{}",
    "£": r"\pounds{}",
    "\N{GREEK SMALL LETTER LAMDA}": r"$\lambda$",
    **dict(
        zip(
            "ßæÆøØłŁœ",
            (rf"\{name}{{}}" for name in ["ss", "ae", "AE", "o", "O", "l", "L", "oe"]),
            strict=True,
        )
    ),
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta kappa mu nu xi pi rho sigma tau phi chi psi "
    "omega"
)


@dataclass(frozen=True)
class Latex:
    """booktabs tables. The file compiles alone, and can be input into a paper."""

    suffix = ".tex"

    def render(self, report: Report, terminal: bool) -> str:
        parts, floats = [_OPENING], 0
        for block in report.blocks():
            if isinstance(block, Heading):
                parts.append(rf"\section*{{{escaped(block.text)}}}")
            elif isinstance(block, Paragraph):
                parts.append(escaped(block.text))
            elif isinstance(block, Table):
                for start in range(0, len(block.rows), _ROWS_A_PAGE):
                    floats += 1
                    parts.append("\n".join(_float(block, start)))
                    # LaTeX can hold only so many floats that wait for a page.
                    if floats % _FLOATS_AT_ONCE == 0:
                        parts.append(r"\clearpage")
        return "\n\n".join([*parts, r"\selbenchend"]) + "\n"


def escaped(text: str) -> str:
    """Return text that pdflatex prints as it is. A letter that it lacks becomes its code."""
    return "".join(map(_character, printable(text))).replace("--", "-{}-")


def _character(character: str) -> str:
    if character in _SYMBOLS or character.isascii():
        return _SYMBOLS.get(character, character)
    base, *marks = list(unicodedata.normalize("NFKD", character))
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return rf"\{_ACCENTS[marks[0]]}{{{base}}}"
    if all(map(str.isascii, (base, *marks))):
        return "".join(map(_character, (base, *marks)))
    name = unicodedata.name(base, "").lower().removeprefix("greek small letter ")
    return rf"$\{name}$" if name in _GREEK.split() else f"{{[}}U+{ord(character):04X}{{]}}"


def _float(table: Table, start: int) -> Iterator[str]:
    end = min(start + _ROWS_A_PAGE, len(table.rows))
    yield r"\begin{table}[htbp]\centering\small"
    yield rf"\caption{{{escaped(table.title)}{', continued' if start else ''}}}"
    yield rf"\selbenchfit{{\begin{{tabular}}{{{''.join(_alignments(table))}}}"
    yield r"\toprule"
    yield _row([Cell(name) for name in table.columns])
    for i in range(start, end):
        if i in (start, len(table.rows) - table.footer):
            yield r"\midrule"
        yield _row(table.rows[i])
    yield r"\bottomrule"
    yield r"\end{tabular}}"
    if table.notes and end == len(table.rows):
        notes = "\\par\n".join(map(escaped, table.notes))
        yield rf"\par\smallskip{{\footnotesize\raggedright {notes}\par}}"
    yield r"\end{table}"


def _alignments(table: Table) -> Iterator[str]:
    for j in range(len(table.columns)):
        longest = max(len(row[j].text) for row in table.rows)
        yield "r" if table.numeric(j) else "l" if longest <= _LONGEST_LINE else r"p{0.42\linewidth}"


def _row(cells: Sequence[Cell]) -> str:
    return " & ".join(map(_cell, cells)) + r" \\"


def _cell(cell: Cell) -> str:
    text, mark, ending = cell.text, cell.text[-1:], ""
    if cell.value is not None and text[-2:-1] == " " and mark in "+=-?* ":
        # One width for every mark keeps the digits in line.
        text, ending = (
            text[:-2],
            rf"\makebox[1.2em][r]{{${mark}$}}" if mark != " " else r"\hspace*{1.2em}",
        )
    ragged = r"\rightskip0pt plus1fil " if len(text) > _LONGEST_LINE else ""
    return ragged + (rf"\textbf{{{escaped(text)}}}" if cell.bold else escaped(text)) + ending
