"""A study's methods paragraph and references, made from what ran."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from selbench.analysis.comparison import Comparison
from selbench.analysis.estimates import CORRECTED_T
from selbench.analysis.literature import Literature, Published
from selbench.analysis.ranking import Ranking
from selbench.analysis.result import Result
from selbench.api.errors import listing
from selbench.display.formatting import counted, metric_name
from selbench.plan.experiment import Experiment
from selbench.plan.manifest import Manifest

_STATISTICS = ("nadeau2003", "holm1979", "demsar2006")


def methods_paragraph(
    experiments: Sequence[Experiment], comparison: Comparison, ranking: Ranking | None
) -> str:
    return " ".join(_sentences(experiments, comparison, ranking))


def bibliography(literature: Literature, cited: Iterable[Published]) -> str:
    """Return BibTeX for the statistics, and for the published figures that the tables show."""
    entries: dict[str, Mapping[str, str]] = {key: literature.references[key] for key in _STATISTICS}
    for figure in cited:
        key = figure.key or figure.citation
        source = f", as quoted in {figure.quoted_by}" if figure.quoted_by else ""
        entries[key] = literature.references.get(key, {"note": figure.citation + source})
        if figure.quoted_by in literature.references:
            entries[figure.quoted_by] = literature.references[figure.quoted_by]
    return "\n".join(_entry(key, fields) for key, fields in entries.items())


def _entry(key: str, fields: Mapping[str, str]) -> str:
    kind = _word(fields.get("type", "article" if "journal" in fields else "misc"))
    safe = {
        _word(name): re.sub(r"[&%$#_]", r"\\\g<0>", re.sub(r"[\\{}^~]", "", value))
        for name, value in fields.items()
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in safe.items() if name != "type")
    return f"@{kind}{{{_word(key)},\n{lines}}}\n"


def _word(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9_:-]", "", text)


def _sentences(
    experiments: Sequence[Experiment], comparison: Comparison, ranking: Ranking | None
) -> Iterator[str]:
    manifests = [result.manifest for result in comparison.results]
    methods, datasets = (
        {getattr(e, n) for e in experiments} for n in ("method_label", "dataset_label")
    )
    yield (
        f"We compared {counted(len(methods), 'method')} on {counted(len(datasets), 'data set')} "
        f"with selbench {manifests[0].libraries['selbench']}, by "
        f"{_either(map(_protocol, manifests))} (seed {_either(str(m.seed) for m in manifests)})."
    )
    splits = {(result.dataset, result.manifest.splits) for result in comparison.results}
    if len(methods) > 1 and len(splits) == len({dataset for dataset, _ in splits}):
        yield "All methods met the same splits."
    if in_groups := [r.dataset for r in comparison.results if r.sample.grouped]:
        yield (
            f"In {listing(dict.fromkeys(in_groups))}, rows that belong together, such as one "
            "patient's, formed groups, and intervals and tests counted those groups."
        )
    if any(m.optimistic for m in manifests):
        yield "Results marked * were scored on rows that took part in selection or training."
    else:
        yield "Imputation, scaling and feature selection used the training rows of each split only."
    yield (
        f"The classifier was {_either(m.classifier for m in manifests)}, and the score was "
        f"{_either(metric_name(m.metric) for m in manifests)}."
    )
    yield from dict.fromkeys(step for m in manifests for step in _steps(m))
    searched = [r for r in comparison.results if r.search_score is not None]
    yield from dict.fromkeys(map(_search, searched))
    if runs := [str(m.runs) for m in manifests if m.runs > 1]:
        yield f"Scores are means of {_either(runs)} runs on each split."
    if comparison.baseline and (tests := [c.test for c in comparison.contrasts.values() if c.test]):
        cited = _either(tests).replace(CORRECTED_T, f"{CORRECTED_T} (Nadeau and Bengio 2003)")
        holm = ", with Holm's correction (Holm 1979)" if _is_adjusted(comparison) else ""
        rivals = sum(not comparison.is_baseline(result) for result in comparison.results)
        which = "All" if len(tests) == rivals else f"{len(tests)} of the {rivals}"
        yield (
            f"{which} other results were tested against {comparison.baseline[1]} on their data "
            f"set, at the 5% level: {cited}{holm}."
        )
    if ranking and ranking.testable:
        test = (
            "Wilcoxon's signed-rank test"
            if len(ranking.methods) == 2
            else "Friedman's test and Nemenyi's critical difference"
        )
        yield f"Over {len(ranking.scores)} data sets we used {test} (Demšar 2006)."


def _is_adjusted(comparison: Comparison) -> bool:
    """Say whether any data set had several tests, so that Holm's method changed something."""
    tested = [result.dataset for result, contrast in comparison.contrasts.items() if contrast.test]
    return len(set(tested)) < len(tested)


def _steps(manifest: Manifest) -> Iterator[str]:
    options = manifest.options
    if "prefilter" in options:
        yield f"Where the settings say so, the prefilter {options['prefilter']} ran first."
    if "resample" in options:
        yield (
            f"Where the settings say so, training rows were resampled by {options['resample']}, "
            "anew for each inner split; test rows never were."
        )
    if options.get("tune"):
        yield (
            "Where the settings say so, the classifier's options were tuned on inner splits of the "
            "training rows, after the features were chosen."
        )


def _search(result: Result) -> str:
    """Say how one result's searches scored subsets. Results that agree give the same sentence."""
    options = result.manifest.options
    inner = options["inner"]
    if inner == "oob" and result.sample.grouped:
        scheme = _scheme("cv", "inner", {"inner.folds": 5})
    else:
        scheme = _scheme(inner, "inner", options)
    where = {
        "train": f"by {scheme} of the training rows",
        "all": f"by {scheme} of all rows, the test rows included",
        "test": "on the test rows",
    }[options.get("protocol.select_on", "train")]
    who = "Searches marked *" if result.manifest.optimistic else "Searches"
    parts = [f"{who} scored subsets {where}"]
    if "search_classifier" in options:
        parts.append(f"with {options['search_classifier']}")
    if weight := options["size_weight"]:
        parts.append(f"minimising {1 - weight:g} x error + {weight:g} x the share of features kept")
    if options["budget"]:
        parts.append(f"at most {options['budget']:,} distinct subsets each")
    return ", ".join(parts) + "."


def _either(texts: Iterable[str]) -> str:
    return " or ".join(dict.fromkeys(texts))


def _protocol(manifest: Manifest) -> str:
    return _scheme(manifest.protocol, "protocol", manifest.options)


def _scheme(name: str, group: str, options: Mapping[str, object]) -> str:
    repeats, train = options.get(f"{group}.repeats", 1), options.get(f"{group}.train")
    words = {
        "cv": f"stratified {options.get(f'{group}.folds')}-fold cross-validation",
        "split": f"a stratified split with {format(train or 0, '.0%')} for training",
        "loo": "leave-one-out cross-validation",
        "bootstrap": "the out-of-bag bootstrap",
        "oob": "out-of-bag predictions",
        "given": "the splits that come with the data",
        "temporal": "training on earlier rows and testing on later ones",
    }
    return words.get(name, name) + (f", repeated {repeats} times" if repeats != 1 else "")
