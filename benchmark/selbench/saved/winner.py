"""Fitting an evaluation's winner on all its training rows, and writing its card."""

import math
import sys
from collections.abc import Collection
from dataclasses import replace
from importlib.metadata import version
from pathlib import PurePath
from typing import Any

import numpy as np

from selbench.analysis.notes import run_notes
from selbench.analysis.validation import caveats_of
from selbench.analysis.winners import Winner
from selbench.api.arrays import Floats, Ints
from selbench.api.dataset import Dataset
from selbench.api.errors import ExperimentFailed, UserError
from selbench.api.options import plain
from selbench.pipeline.fitted import Fitted
from selbench.pipeline.remarks import recorded_warnings
from selbench.pipeline.seeds import seeded_globals
from selbench.plan.experiment import input_files
from selbench.plan.job import Job
from selbench.saved.effects import effects_of
from selbench.saved.making import pipeline_of, values_for
from selbench.saved.model import Pipeline, SavedModel
from selbench.saved.records import Card
from selbench.saved.used_rows import used_rows
from selbench.tables.assembly import bears_on_the_score


def model_of(winner: Winner, job: Job, trust: Collection[str]) -> SavedModel:
    """`job` is the winner's. The fit is the one that a fold with these training rows would make."""
    search, whole, seed = winner.result.final, job.dataset, job.method.inner.seed
    if search is None or job.manifest.data != winner.result.manifest.data:
        raise UserError("the data changed while the methods were evaluated; run fit again")
    *_, final = job.units()
    rows = whole.take(final.split.train)
    with recorded_warnings() as said, seeded_globals("assess", seed, final.split.train):
        try:
            fitted = job.method.fit(rows, replace(search, front=[]))
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            raise ExperimentFailed(f"{job.experiment} failed on all the rows: {cause}") from error
    with recorded_warnings():
        pipeline, held = pipeline_of(fitted, whole, rows, seed, trust)
        X, y = _labelled(pipeline, rows)
        effects = effects_of(pipeline, X, held)
    used = [used_rows("training", X, y)]
    if len(winner.rivals) > 1 and len(final.split.test):
        used.append(used_rows("choosing", *_labelled(pipeline, whole.take(final.split.test))))
    card = _card(winner, job, fitted, rows, held, [*search.warnings, *said])
    if pipeline.classifier.estimator is not None:
        versions = {name: version(name) for name in ("scikit-learn", "skops")}
        card = replace(card, versions=card.versions | versions)
    return SavedModel(pipeline, card, effects, tuple(used))


def _labelled(pipeline: Pipeline, rows: Dataset) -> tuple[Floats, Ints]:
    """Return the rows of the model's own classes, in its codes."""
    known = pipeline.decision.classes
    y = np.array([known.index(name) if name in known else -1 for name in rows.classes])[rows.y]
    return values_for(pipeline.schema, rows)[y >= 0], y[y >= 0]


def _card(
    winner: Winner, job: Job, fitted: Fitted, rows: Dataset, held: int | None, said: list[str]
) -> Card:
    result, expected = winner.result, winner.corrected
    manifest = result.manifest
    counts = zip(rows.classes, rows.class_counts.tolist(), strict=True)
    shares = dict(zip(manifest.data.features, result.masks.mean(axis=0).tolist(), strict=True))
    notes = [*filter(bears_on_the_score, manifest.data.notes), *run_notes(result), *said]
    python = ".".join(map(str, sys.version_info[:3]))
    return Card(
        dataset=manifest.dataset,
        class_counts={name: count for name, count in counts if count},
        candidates=rows.n_features,
        selector=manifest.selector,
        classifier=manifest.classifier,
        protocol=manifest.protocol,
        options=_options(job),
        tuned=plain(fitted.tuned),
        metric=manifest.metric,
        mean=_known(expected.mean),
        low=_known(expected.low),
        high=_known(expected.high),
        compared=len(winner.rivals),
        chosen_in=tuple(shares[name] for name in fitted.features),
        rows_held=held,
        caveats=tuple(caveats_of(result)),
        notes=tuple(dict.fromkeys(notes)),
        versions=manifest.libraries | {"numpy": np.__version__, "python": python},
    )


def _options(job: Job) -> dict[str, Any]:
    """Return the method's options that are off their defaults. A path keeps only its last part."""
    paths = set(map(str, input_files([job.experiment])))
    return {
        key: PurePath(value).name if isinstance(value, str) and value in paths else value
        for key, value in job.experiment.options(changed=True).items()
        if not key.startswith("dataset.")
    }


def _known(value: float) -> float | None:
    return None if math.isnan(value) else float(value)
