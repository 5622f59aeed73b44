"""Whole searches, beside the libraries that people use for them. Scores are the searches' own."""

import random
import time

import numpy as np
from harness import Row, Timing, answer_of, best_of, load, measure

import selbench

BUDGET = 600
ALONE = {"workers": 1, "final_subset": False, "all_features": False}
ALL_ROWS = {"protocol": "resubstitution", **ALONE}


def inner_splits(dataset):
    """Return five folds, as both sides get them."""
    return [(s.train, s.test) for _, s in selbench.splits(dataset, protocol__folds=5).splits]


class Given:
    def __init__(self, pairs):
        self.pairs = pairs

    def splits(self, rows, rng):
        return [selbench.Split(*pair) for pair in self.pairs]


def our_ga(name, classifier):
    dataset, seeds, scores = load(name), iter(range(1000)), []
    inner = "resubstitution" if classifier == "kmeans" else Given(inner_splits(dataset))

    def work():
        found = selbench.run(
            dataset, selector="ga", classifier=classifier, inner=inner, seed=next(seeds), **ALL_ROWS
        )
        scores.append(found.search_score)

    return _mean_time(work, 5), np.mean(scores[1:])


def their_ga(name, classifier):
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.cluster import KMeans
    from sklearn.neighbors import KNeighborsClassifier

    class ByCluster(ClassifierMixin, BaseEstimator):
        def fit(self, X, y):
            self.classes_ = np.unique(y)
            means = [X[y == c].mean(axis=0) for c in self.classes_]
            self.model_ = KMeans(len(means), init=np.array(means), n_init=1).fit(X)
            members = (y[self.model_.labels_ == c] for c in self.classes_)
            self.majority_ = np.array([np.bincount(m, minlength=1).argmax() for m in members])
            return self

        def predict(self, X):
            return self.majority_[self.model_.predict(X)]

    dataset, scores = load(name), []
    everything = np.arange(dataset.n_rows)
    model, cv = ByCluster(), [(everything, everything)]
    if classifier == "knn":
        model, cv = KNeighborsClassifier(), inner_splits(dataset)

    def work(generations=60):
        scores.append(max(their_scores(dataset, model, cv, generations, len(scores))))

    return _mean_time(work, 2, lambda: work(1)), np.mean(scores[1:])


def their_scores(dataset, model, cv, generations, seed):
    """Return the score of each distinct subset that sklearn-genetic-opt tries, in order."""
    from sklearn.preprocessing import scale
    from sklearn_genetic import GAFeatureSelectionCV

    random.seed(seed), np.random.seed(seed)
    shape = {"population_size": 50, "generations": generations}
    rates = {"crossover_probability": 0.8, "mutation_probability": 0.2}
    search = GAFeatureSelectionCV(
        model, cv=cv, scoring="accuracy", n_jobs=1, verbose=False, **shape, **rates
    )
    # Scaled once for all folds, which spares the peer a pipeline.
    search.fit(scale(dataset.X), dataset.y)
    return [found["fitness"][0] for found in search.fitness_cache.values()]


def on_a_budget(name, selector):
    """Return the time of one search of 600 subsets with naive Bayes, and its mean best score."""
    from sklearn.naive_bayes import GaussianNB

    dataset, scores = load(name), []
    pairs = inner_splits(dataset)

    def theirs():
        tried = their_scores(dataset, GaussianNB(), pairs, 7, len(scores))
        assert len(tried) >= BUDGET
        scores.append(max(tried[:BUDGET]))

    def ours():
        settings = {
            "classifier": "naive_bayes",
            "inner": Given(pairs),
            "budget": BUDGET,
            **ALL_ROWS,
        }
        found = selbench.run(dataset, selector=selector, seed=len(scores), **settings)
        scores.append(found.traces()[0].scores.max())

    work, runs = (theirs, 2) if selector == "sklearn-genetic-opt" else (ours, 9)
    return _mean_time(work, runs), np.mean(scores)


def _mean_time(work, runs, warm_up=None):
    """Searches differ in length, so take the mean over seeds and not the best."""
    (warm_up or work)()
    return np.mean([best_of(work, 0, lambda: None)[0] for _ in range(runs)])


def our_sequential():
    def work(**settings):
        return selbench.run(
            dataset="pima", selector={"name": "sequential", "size": "best"}, **ALONE, **settings
        )

    seconds, result = best_of(work, 0, lambda: work(budget=1))
    return seconds, result.score.mean


def their_sequential():
    from mlxtend.feature_selection import SequentialFeatureSelector
    from sklearn.ensemble import RandomForestClassifier

    pima, forest = load("pima"), RandomForestClassifier(random_state=0)

    def work():
        for _, split in selbench.splits(pima).splits:
            X, y = pima.X[split.train], pima.y[split.train]
            search = SequentialFeatureSelector(forest, k_features="best", cv=5).fit(X, y)
            yield forest.fit(search.transform(X), y).score(
                search.transform(pima.X[split.test]), pima.y[split.test]
            )

    return best_of(lambda: np.mean(list(work())), 0, lambda: None)


def general_path(side, name, path):
    """Score 200 subsets on five folds: through selbench, or in a loop with nothing else in it."""
    from pkgutil import resolve_name

    dataset, cls = load(name), resolve_name(path)
    X, y, pairs = dataset.X, dataset.y, inner_splits(dataset)

    def ours():
        classifier = {"name": "sklearn", "estimator": path}
        return selbench.run(
            dataset,
            selector="random",
            budget=200,
            classifier=classifier,
            inner=Given(pairs),
            **ALL_ROWS,
        )

    masks = ours().traces()[0].masks

    def score(mask, train, test):
        return np.mean(cls().fit(X[train][:, mask], y[train]).predict(X[test][:, mask]) == y[test])

    if side == "ours":
        return best_of(lambda: ours().search_score, 3, lambda: None)
    return best_of(
        lambda: max(np.mean([score(m, *pair) for pair in pairs]) for m in masks), 3, lambda: None
    )


def ranking(library, ranker):
    """The score is the share of the five true features that come in the top twenty."""
    dataset = load("wide")
    if library == "selbench":
        selector = {"name": "top_k", "ranker": ranker, "k": 20}
        seconds, found = best_of(
            lambda: selbench.run(dataset, selector=selector, classifier="naive_bayes", **ALL_ROWS)
        )
        top = found.folds[0].search.selected
    else:
        from sklearn.feature_selection import mutual_info_classif
        from skrebate import ReliefF

        def work():
            if library == "skrebate":
                return (
                    ReliefF(n_neighbors=10).fit(np.array(dataset.X), dataset.y).feature_importances_
                )
            return mutual_info_classif(dataset.X, dataset.y, random_state=0)

        seconds, merit = best_of(work, 0, lambda: None)
        top = np.argsort(-merit)[:20]
    return seconds, np.isin(dataset.relevant, dataset.names_of(top)).mean()


class Clocked:
    """A selector that notes the CPU seconds and the subsets of another's search."""

    def __init__(self, selector):
        self.selector, self.seconds, self.subsets = selector, [], []

    def select(self, rows, scorer, rng):
        # The first call prepares the inner splits, whatever the search.
        scorer(scorer.limits.best(np.zeros(rows.n_features), 1))
        started = time.process_time()
        mask = self.selector.select(rows, scorer, rng)
        self.seconds.append(time.process_time() - started)
        self.subsets.append(scorer.n_scored - 1)
        return mask


def ga_and_kernel(name):
    """Return the mean CPU seconds of a GA over k-NN, and those of them that the kernel takes."""
    from selbench_plugins.classifiers import _knn_kernel
    from selbench_plugins.selectors.ga import GeneticAlgorithm

    kernel, inside, ga = _knn_kernel.neighbours, [], Clocked(GeneticAlgorithm())

    def clocked(*arguments):
        started = time.process_time()
        kernel(*arguments)
        inside.append(time.process_time() - started)

    _knn_kernel.neighbours = clocked
    selbench.run(load(name), selector=ga, classifier="knn", **ALONE)
    return np.mean(ga.seconds), sum(inside) / len(ga.seconds)


def step_of_sequential(width, direction, classifier):
    """Return the CPU seconds of a subset in two steps on 100 rows, as the best of three runs."""
    from selbench_plugins.selectors.sequential import Sequential

    walk = Clocked(Sequential(direction, size=2 if direction == "forward" else width - 2))
    dataset = load(f"100x{width}")
    for _ in range(3):
        selbench.run(dataset, selector=walk, classifier=classifier, **ALL_ROWS)
    return min(np.divide(walk.seconds, walk.subsets)), None


def overhead_rows():
    """The ratio is the kernel's share of a search, or a subset's time at ten times the width."""
    for name in ("heart", "sonar", "wdbc"):
        times, megabytes = answer_of(ga_and_kernel, name)
        whole, kernel = (Timing(seconds, megabytes) for seconds in times)
        yield Row(f"ga, knn, {name}", whole, "in the kernel", kernel)
    for classifier in ("knn", "naive_bayes"):
        for direction in ("forward", "backward"):
            narrow, wide = (
                measure(step_of_sequential, width, direction, classifier) for width in (700, 7000)
            )
            yield Row(f"a subset, {direction}, {classifier}, 100 x 700", narrow, "x 7,000", wide)


def rows():
    for name, classifier in (("heart", "kmeans"), ("heart", "knn"), ("sonar", "knn")):
        sides = (measure(side, name, classifier) for side in (our_ga, their_ga))
        yield Row(
            f"50 x 60 ga, {classifier}, {name}", next(sides), "sklearn-genetic-opt", next(sides)
        )
    for name, path in (
        ("heart", "sklearn.naive_bayes.GaussianNB"),
        ("wdbc", "sklearn.tree.DecisionTreeClassifier"),
    ):
        sides = (measure(general_path, side, name, path) for side in ("ours", "bare"))
        yield Row(f"{path.split('.')[-1]}, {name}", next(sides), "a bare loop", next(sides))
    theirs = {library: measure(ranking, library, "") for library in ("scikit-learn MI", "skrebate")}
    for ranker in ("information_gain", "mrmr", "relieff"):
        library = "skrebate" if ranker == "relieff" else "scikit-learn MI"
        yield Row(
            f"{ranker}, 100 x 7,000", measure(ranking, "selbench", ranker), library, theirs[library]
        )


def quality_rows():
    for name in ("sonar", "ionosphere", "wdbc", "spambase", "madelon"):
        ga = measure(on_a_budget, name, "ga")
        for rival in ("random", "nsga2", "sklearn-genetic-opt"):
            yield Row(f"ga, {name}", ga, rival, measure(on_a_budget, name, rival))


def nested_rows():
    yield Row(
        "10-fold sequential, forest, pima",
        measure(our_sequential),
        "mlxtend",
        measure(their_sequential),
    )
