"""A trial of the screening: tables with a hidden patient column, tables without, and its cost.

python perf/screening.py [hidden] [plain] [files] [cost] [--tables N] [--first SEED]

`files` reads every table in the folders given with --folder. `cost` times one large file, for
comparing two checkouts.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import selbench

ID_FORMS = ("random", "sequential", "by class", "three digits", "text", "word")
LETTERS = list("bcdfghklmnprstvz")


def word(rng, length=6):
    return "".join(rng.choice(LETTERS, length))


def measurements(rng, latent):
    """Turn latent normal columns into what a table holds: skewed, rounded, nominal or missing."""
    columns, gaps = {}, rng.choice([0, 0, 0.05, 0.25])
    for values in latent.T:
        kind = rng.choice(["plain", "plain", "skewed", "whole", "nominal"])
        if kind == "nominal":
            levels = np.array([word(rng) for _ in range(4)], dtype=object)
            column = levels[np.digitize(values, [-0.7, 0, 0.7])]
        elif kind == "whole":
            column = np.round(120 + 15 * values)
        else:
            column = np.round(np.exp(values) if kind == "skewed" else values, rng.integers(1, 5))
        columns[word(rng)] = pd.Series(column).mask(rng.random(len(values)) < gaps)
    return columns


def identifiers(rng, form, outcome):
    count = len(outcome)
    if form == "random":
        return rng.choice(9_000_000, count, replace=False) + 1_000_000
    if form == "sequential":
        return np.arange(count) + rng.choice([0, 1, 101, 5001])
    if form == "by class":
        return np.argsort(np.argsort(outcome, kind="stable")) + 1
    if form == "three digits":
        return rng.choice(900, count, replace=False) + 100
    if form == "text":
        prefix = word(rng, 2)
        return np.array([f"{prefix}{number}" for number in rng.permutation(count)])
    return np.array([word(rng, 8) for _ in range(count)])


def visits_of(rng, patients):
    usual = rng.integers(2, 9) if patients > 40 else rng.integers(5, 31)
    pattern = rng.choice(
        ["even", "uneven", "mostly single"] if patients > 40 else ["even", "uneven"]
    )
    if pattern == "even":
        return np.full(patients, usual)
    visits = 1 + rng.geometric(1 / usual, patients)
    return visits if pattern == "uneven" else np.where(rng.random(patients) < 0.7, 1, visits)


def hidden_table(seed):
    """Return visits whose outcome is a coin for each patient, and the patient column's name."""
    rng = np.random.default_rng([1, seed])
    patients = round(np.exp(rng.uniform(np.log(9), np.log(500))))
    who = np.repeat(np.arange(patients), visits_of(rng, patients))
    outcome = rng.permutation(patients) % 2
    width = rng.choice([3, 5, 8, 20, 60])
    alike = rng.choice([0.3, 0.5, 0.7, 0.9, 0.97]) * np.ones(width)
    alike[2:] *= rng.random(width - 2) >= rng.choice([0, 0, 0.6])
    latent = np.sqrt(alike) * rng.standard_normal((patients, width))[who]
    latent += np.sqrt(1 - alike) * rng.standard_normal((len(who), width))
    columns = measurements(rng, latent)
    if rng.random() < 0.5:
        columns["age"] = rng.integers(20, 90, patients)[who]
        columns["height"] = rng.normal(170, 9, patients).round(rng.integers(2))[who]
        columns["sex"] = rng.choice(["F", "M"], patients)[who]
    name = word(rng, 7)
    columns[name] = identifiers(rng, ID_FORMS[seed % len(ID_FORMS)], outcome)[who]
    table = pd.DataFrame(columns)
    table = table[rng.permutation(table.columns)].assign(outcome=outcome[who])
    if rng.random() < 0.3:
        table["seen"] = dates(rng, len(who))
    if rng.random() < 0.5:
        table = table.sample(frac=1, random_state=seed, ignore_index=True)
    return table, name


def dates(rng, count):
    return (np.datetime64("2019-01-01") + rng.integers(1500, size=count)).astype(str)


def plain_table(seed):
    """Return independent rows, with real features of the kinds that could pass for an ID."""
    rng = np.random.default_rng([2, seed])
    rows = round(np.exp(rng.uniform(np.log(30), np.log(3000))))
    width, severity = rng.choice([2, 3, 5, 8, 20, 60]), rng.standard_normal(rows)
    loading = rng.uniform(0, rng.choice([0.3, 0.7, 0.95]), width)
    latent = loading * severity[:, None]
    latent += np.sqrt(1 - loading**2) * rng.standard_normal((rows, width))
    risk, extra = severity * rng.choice([0, 1, 3]), {}
    for _ in range(rng.integers(3)):
        # A diagnosis or a region: it shifts some measurements, and the risk.
        count = rng.integers(3, max(4, min(40, rows // 10)))
        level = rng.choice(count, rows, p=rng.dirichlet(np.full(count, 3)))
        shifts = rng.normal(0, 0.7, (count, width)) * (rng.random(width) < 0.5)
        latent, risk = latent + shifts[level], risk + rng.normal(0, 1.5, count)[level]
        names = np.array([word(rng) for _ in range(count)])
        extra[word(rng)] = names[level] if rng.random() < 0.6 else level + 1
    for _ in range(rng.integers(3)):
        # A scale of severity, in numbers or in words.
        count = rng.integers(4, min(16, rows // 4))
        noisy = severity + rng.normal(0, rng.choice([0.1, 0.5]), rows)
        step = np.digitize(noisy, np.linspace(-2, 2, count - 1))
        names = np.array([word(rng) for _ in range(count)])
        extra[word(rng)] = names[step] if rng.random() < 0.4 else step
    extra["age"] = np.round(55 + 8 * severity + rng.normal(0, 10, rows))
    if rng.random() < 0.5:
        extra["year"] = rng.integers(1995, 2024, rows)
        extra["income"] = np.round(np.exp(rng.normal(10.5, 0.5, rows)), -rng.choice([0, 3]))
        extra["admissions"] = rng.poisson(np.exp(1 + 0.5 * severity))
    table = pd.DataFrame(measurements(rng, latent) | extra)
    risk = risk + rng.logistic(size=rows)
    table["outcome"] = np.digitize(risk, np.quantile(risk, [0.5] if seed % 4 else [0.4, 0.8]))
    if rng.random() < 0.3:
        table["seen"] = dates(rng, rows)
    return table.sort_values("outcome", ignore_index=True) if rng.random() < 0.3 else table


def lost_features(table, dataset, *no_features):
    return sorted(set(table.columns) - {*dataset.features, "outcome", "seen", *no_features})


def hidden(seeds, scored):
    found = above = lost = 0
    for seed in seeds:
        table, name = hidden_table(seed)
        dataset, patients = selbench.dataset_of(table), table[name].nunique()
        whole = dataset.groups is not None and (
            pd.Series(dataset.groups).groupby(table[name]).nunique().max() == 1
        )
        right = whole and name not in dataset.features
        missing, low = lost_features(table, dataset, name), 0.0
        if scored:
            units = patients if dataset.groups is None else dataset.groups.max() + 1
            score = selbench.run(
                dataset,
                selector="none",
                classifier={"name": "random_forest", "trees": 30},
                metric="balanced_accuracy",
                protocol__folds=int(min(10, units)),
                final_subset=False,
                workers=1,
            ).score
            low = score.low or 0.0
        found, above, lost = found + right, above + (low > 0.5), lost + bool(missing)
        if not right or missing or low > 0.5:
            print(
                f"  seed {seed}: {table.shape}, {patients} patients, {right=} {missing=} {low=:.2f}"
            )
    print(f"hidden: of {len(seeds)} tables, {found} grouped by patient, {lost} lost a real feature")
    if scored:
        print(f"hidden: {above} have an interval above chance")


def plain(seeds):
    lost = grouped = cut = warned = 0
    for seed in seeds:
        table = plain_table(seed)
        dataset = selbench.dataset_of(table)
        faults = [
            bool(lost_features(table, dataset)),
            dataset.groups is not None,
            dataset.n_rows < len(table),
            any("clumps" in note for note in dataset.notes),
        ]
        lost, grouped, cut, warned = np.add([lost, grouped, cut, warned], faults)
        if any(faults):
            print(f"  seed {seed}: {table.shape}", *dataset.notes)
    print(
        f"plain: of {len(seeds)} tables, {lost} lost a feature, {grouped} got groups, "
        f"{cut} lost rows, {warned} were warned of clumps"
    )


def files(folders, targets):
    for path in sorted(path for folder in folders for path in folder.rglob("*")):
        if path.is_file() and path.suffix != ".md":
            source = {"name": "file", "path": path, "target": targets.get(path.name)}
            try:
                dataset = selbench.describe(dataset=source).dataset
            except selbench.UserError as error:
                print(f"{path.name}: not read: {error}")
                continue
            said = [n for n in dataset.notes if "Left out" in n or "fold" in n or "Warning" in n]
            print(f"{path.name}: {dataset.n_rows} x {dataset.n_features}", *said)


def cost():
    """Time the loading of 100 MB of decimals, of whole numbers, of visits, and of a wide table."""
    rng = np.random.default_rng(0)
    who = np.repeat(np.arange(50_000), 5)
    visits = rng.uniform(20, 80, (50_000, 48))[who] + rng.normal(0, 3, (len(who), 48))
    tables = {
        "decimals": lambda: pd.DataFrame(rng.uniform(10, 99, (250_000, 50)).round(4)),
        "whole numbers": lambda: pd.DataFrame(rng.integers(100, 999, (500_000, 50))),
        "dated visits": lambda: pd.DataFrame(visits.round(4)).assign(
            nr_pac=rng.permutation(10**6)[who], seen=dates(rng, len(who))
        ),
        "wide": lambda: pd.DataFrame(rng.uniform(10, 99, (250, 50_000)).round(4)),
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, make in tables.items():
            table, path, seconds = make().add_prefix("v"), Path(folder, "table.csv"), []
            table.assign(outcome=rng.integers(2, size=len(table))).to_csv(path, index=False)
            for _ in range(5):
                start = time.process_time()
                selbench.describe(dataset="file", dataset__path=path)
                seconds.append(time.process_time() - start)
            print(f"cost: {name}, {path.stat().st_size / 1e6:.0f} MB: {min(seconds):.2f} CPU s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["hidden", "plain", "files", "cost"])
    parser.add_argument("--tables", type=int, default=100)
    parser.add_argument("--first", type=int, default=0, help="the first table's seed")
    parser.add_argument("--unscored", action="store_true", help="only screen the hidden tables")
    parser.add_argument("--folder", type=Path, action="append", default=[])
    parser.add_argument("--target", action="append", default=[], metavar="FILE=COLUMN")
    given = parser.parse_args()
    seeds = range(given.first, given.first + given.tables)
    if "hidden" in given.parts:
        hidden(seeds, not given.unscored)
    if "plain" in given.parts:
        plain(seeds)
    if "files" in given.parts:
        files(given.folder, dict(pair.split("=") for pair in given.target))
    if "cost" in given.parts:
        cost()


if __name__ == "__main__":
    main()
