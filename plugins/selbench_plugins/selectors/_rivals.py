"""What the published optimisers share: their length and their sources."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, TypeAlias

from selbench import Floats, Limits, Scorer, option
from selbench.toolkit import schedule, transfer_chances

MOST_AGENTS = 100_000
References: TypeAlias = dict[str, dict[str, str]]


def iterations_option(usual: int) -> Any:
    return option(None, f"steps; null is {usual}, or as many as calls allows", at_least=1)


@dataclass(frozen=True, kw_only=True)
class Rival:
    """A search that starts from `size` subsets, and asks for about as many in each step."""

    usual_iterations: ClassVar[int] = 100
    iterations: int | None = iterations_option(usual_iterations)

    example: ClassVar[dict[str, Any]] = {"iterations": 8}

    @property
    def size(self) -> int:
        return 1

    def expected_subsets(self, limits: Limits) -> int:
        steps = self.iterations or self.usual_iterations
        return min(self.size * (1 + steps), 1 << min(len(limits.keep), 60))

    def steps(self, scorer: Scorer) -> Iterator[float]:
        """Yield, before each step, the share of the search that is over."""
        return schedule(scorer, self.iterations, self.usual_iterations)


def steep(values: Floats) -> Floats:
    """The sigmoid of the binary wolves and whales, which rises from near 0 at 0 to near 1 at 1."""
    return transfer_chances("s2", 10 * (values - 0.5))


def article(author: str, title: str, journal: str, place: str) -> dict[str, str]:
    """Return BibTeX fields. `place` is the volume, the pages and the year, with spaces between."""
    volume, pages, year = place.split()
    names = {"author": author, "title": title, "journal": journal}
    return names | {"volume": volume, "pages": pages, "year": year}


def in_proceedings(author: str, title: str, book: str, place: str) -> dict[str, str]:
    """As `article`. `place` is the pages and the year."""
    pages, year = place.split()
    names = {"type": "inproceedings", "author": author, "title": title, "booktitle": book}
    return names | {"pages": pages, "year": year}
