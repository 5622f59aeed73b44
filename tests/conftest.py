import gc
import json
import os
import signal
import socket
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

import selbench
from selbench.cli.main import main

ROOT = Path(__file__).parents[1]
SELBENCH = [sys.executable, "-m", "selbench"]
ALL_ROWS = {"protocol": "resubstitution"}


def pytest_configure():
    # A shell's background job ignores Ctrl-C, and so would the commands that tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # Without bytecode, every process that a test starts would compile each library anew.
    sys.dont_write_bytecode = False
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def pytest_collection_finish():
    """Spare the garbage collector the libraries that are loaded by now, and most of its rounds."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(autouse=True)
def _sandbox(tmp_path, monkeypatch):
    """Each test has a folder of its own and no loose plugins, and looks up no outside host."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SELBENCH_PLUGINS", raising=False)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("no_proxy", "*")
    resolve = socket.getaddrinfo

    def only_loopback(host, *rest, **named):
        if host not in ("127.0.0.1", "localhost", None):
            raise OSError(f"tests may not reach {host}")
        return resolve(host, *rest, **named)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def text(self):
        """Standard output without its line breaks."""
        return " ".join(self.out.split())


@pytest.fixture
def cli(capsys):
    """Run the command line in this process, by default on one worker."""

    def call(*words):
        words = [part for word in words for part in (word if isinstance(word, list) else [word])]
        own = any(w.startswith(("workers=", "-sc")) or w in ("plugins", "report") for w in words)
        capsys.readouterr()
        status = main([*words, *([] if own else ["workers=1"])])
        return Ran(status, *capsys.readouterr())

    return call


@pytest.fixture
def plugin(tmp_path, monkeypatch):
    """Write a loose plugin file, and name its folder in SELBENCH_PLUGINS."""

    def write(source, name="mine.py"):
        path = tmp_path / "loose" / name
        path.parent.mkdir(exist_ok=True)
        head = (
            "import os, time\nfrom dataclasses import dataclass\nimport numpy as np\nimport "
            "selbench\n"
        )
        path.write_text(head + textwrap.dedent(source))
        monkeypatch.setenv("SELBENCH_PLUGINS", str(path.parent))
        return path

    return write


@pytest.fixture
def samples():
    """A folder of real files with known readings, which is not part of the project."""
    if not Path(os.environ.get("SELBENCH_SAMPLES", "no samples")).is_dir():
        pytest.skip("SELBENCH_SAMPLES names no folder")
    return Path(os.environ["SELBENCH_SAMPLES"])


def data(name, **options):
    return selbench.describe(dataset={"name": name, **options}).dataset


def read(name, content=None, **options):
    if content is not None:
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return data("file", path=name, **options)


def run(*arrays, **settings):
    return selbench.run(*arrays, **{"workers": 1, "final_subset": False} | settings)


def sweep(*arrays, **settings):
    return selbench.sweep(*arrays, **{"workers": 1, "final_subset": False} | settings)


def noise(seed, rows=100, features=1000):
    rng = np.random.default_rng(seed)
    X, y = rng.standard_normal((rows, features)), rng.permutation(rows) % 2
    return selbench.Dataset.from_labels("noise", X, y)


def outer_splits(result):
    everything = np.arange(result.manifest.data.rows)
    return [(np.setdiff1d(everything, fold.test_rows), fold.test_rows) for fold in result.folds]


def selected(result):
    return result.folds[0].search.selected


def without_times(document):
    return [{k: v for k, v in result.items() if k != "seconds"} for result in document["results"]]


@dataclass(frozen=True)
class FixedSplits:
    """A protocol, or inner splits, that gives exactly these pairs of rows."""

    pairs: tuple

    def splits(self, rows, rng):
        return [selbench.Split(np.array(train), np.array(test)) for train, test in self.pairs]


# Every selector, with options that keep it quick.
SELECTORS = [
    {"name": "none"},
    {"name": "fixed", "features": [1]},
    {"name": "entropy_forward"},
    {"name": "entropy_backward"},
    *(
        {"name": n, "population": 12, "generations": 5}
        for n in ("ga", "nsga2", "nsga3", "sms_emoa")
    ),
    *({"name": n, "iterations": 3} for n in ("pso", "gwo", "woa", "hho", "annealing", "mopso")),
    *({"name": n, "population": 12, "iterations": 3} for n in ("de", "umda", "moead")),
    {"name": "niapy", "algorithm": "BatAlgorithm", "evaluations": 60},
    {"name": "exhaustive"},
    {"name": "random"},
    {"name": "sequential", "floating": True},
    {"name": "rfe"},
    {"name": "lasso", "penalties": 10},
    {"name": "cfs"},
    {"name": "fcbf"},
    {"name": "auto"},
    {"name": "boruta", "trees": 20, "rounds": 12},
    {"name": "stability", "base": "top_k", "pairs": 2},
    {"name": "sklearn", "estimator": "sklearn.feature_selection.SelectPercentile"},
    *({"name": "top_k", "ranker": r["name"]} for r in selbench.plugins("ranker").records()),
]


def mostly_slow(cases, is_quick):
    """Leave to CI each case of a parametrised test but the few that stand for the rest."""
    marks = {True: (), False: pytest.mark.slow}
    return [pytest.param(case, marks=marks[is_quick(case)]) for case in cases]


def selector_id(selector):
    return selector.get("ranker", selector["name"])
