"""Every selector, classifier and report, from Python and as a command, and how time grows."""

import tempfile

from harness import Row, best_of, command, load, measure, overrides, source

import selbench

ONE_SPLIT = {"protocol": "split", "workers": 1, "final_subset": False, "all_features": False}
NEED_OPTIONS = ("fixed", "imported", "sklearn")


def names(kind):
    return [
        row["name"] for row in selbench.plugins(kind).records() if row["name"] not in NEED_OPTIONS
    ]


def one_split(shape, settings):
    dataset = load(shape)
    seconds, result = best_of(
        lambda: selbench.run(dataset, **settings, **ONE_SPLIT),
        0.5,
        lambda: selbench.run(load("60x12"), **settings, **ONE_SPLIT),
    )
    return seconds, result.score.mean


def both_ways(name, shape, settings):
    words = [f"{key}={value}" for key, value in (settings | ONE_SPLIT).items()]
    whole = command(*overrides("dataset", source(shape)), *words, "store=null")
    return Row(f"{name}, {shape}", measure(one_split, shape, settings), "as a command", whole)


def rendering(store, form):
    return best_of(lambda: len(selbench.render(selbench.report(store), form)), 0.5)[0], None


def rows():
    for shape in ("small", "tall", "wide"):
        for name in names("classifier"):
            yield both_ways(name, shape, {"selector": "none", "classifier": name})
        searching = {"classifier": "naive_bayes", "budget": 200}
        for name in names("selector"):
            yield both_ways(name, shape, {"selector": name, **searching})
        for name in names("ranker"):
            yield both_ways(
                f"top_k {name}", shape, {"selector": "top_k", "selector.ranker": name, **searching}
            )
        with tempfile.TemporaryDirectory() as store:
            words = [f"{key}={value}" for key, value in searching.items()]
            data = overrides("dataset", source(shape))
            command("-m", *data, "selector=none,nsga2", *words, f"store={store}")
            for form in names("format"):
                whole = command("report", f"store={store}", f"format={form}")
                yield Row(
                    f"report {form}, {shape}",
                    measure(rendering, store, form),
                    "as a command",
                    whole,
                )


def growth_rows():
    """The ratio is the time for ten times the rows, or the features, over the time before."""
    methods = {
        "forest": {"selector": "none"},
        "kmeans": {"selector": "none", "classifier": "kmeans"},
        "knn": {"selector": "none", "classifier": "knn"},
        "entropy_forward, naive_bayes": {"classifier": "naive_bayes"},
    }
    for name, settings in methods.items():
        for before, after in (("20000x50", "200000x50"), ("100x700", "100x7000")):
            sides = (measure(one_split, shape, settings) for shape in (before, after))
            yield Row(f"{name}, {before}", next(sides), after, next(sides))
