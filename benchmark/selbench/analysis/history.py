"""Which of a store's experiments are the newest version, and which are superseded."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from selbench.plan.manifest import Manifest
from selbench.store.store import planned

# Where an object lay in memory, as its repr tells.
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")


@dataclass(frozen=True)
class Version:
    """`date` is when it was last run, whether or not anything had to be computed."""

    manifest: Manifest
    date: datetime
    superseded: bool


def versions_of(dated: Sequence[tuple[Manifest, datetime]]) -> list[Version]:
    """A later run with the same names, options and data supersedes an earlier one.

    Experiments of one run never supersede each other, though they may look alike.
    """
    settled = {_plan(m) for m, _ in dated if _plan(m) != (*m.folds, m.final)}
    dated = [(m, date) for m, date in dated if (*m.folds, m.final) not in settled]
    dates: dict[str, dict[str | None, datetime]] = defaultdict(dict)
    for manifest, date in sorted(dated, key=lambda pair: pair[1]):
        dates[_experiment(manifest)][manifest.data.structure] = date
    found = []
    for manifest, date in dated:
        rivals, structure = dates[_experiment(manifest)], manifest.data.structure
        # Format 1 did not note the structure, so any counts as the same.
        newest = max(rivals.values()) if structure is None else rivals[structure]
        found.append(Version(manifest, date, date < newest))
    return found


def _plan(manifest: Manifest) -> tuple[str | None, ...]:
    """Return its keys as they were before it ran, when its inputs were not known."""
    return (*map(planned, manifest.folds), manifest.final and planned(manifest.final))


def _experiment(manifest: Manifest) -> str:
    data = manifest.data
    options = {key: manifest.options.get(key) for key in manifest.changed if key != "final_subset"}
    names = [manifest.dataset, manifest.selector, manifest.classifier, manifest.protocol]
    facts = [names, options, manifest.states, data.fingerprint, data.features, data.positive]
    return _ADDRESS.sub("", json.dumps(facts, sort_keys=True))
