"""Timing one side of a comparison in a process of its own, so that its peak memory is its own."""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import numpy as np

import selbench

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
SOURCE_FOLDERS = ("benchmark", "plugins", "conf", "data")
OPENML = {"letter": 6, "madelon": 1485}
SHAPES = {
    "small": (300, 20),
    "tall": (20_000, 20),
    "taller": (200_000, 50),
    "wide": (100, 7000),
}


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float
    score: float | None = None


@dataclass(frozen=True)
class Row:
    """`ratio` is how many times longer the peer takes."""

    work: str
    ours: Timing | None
    peer_name: str = ""
    peer: Timing | None = None

    @property
    def ratio(self):
        return self.peer.seconds / self.ours.seconds if self.peer and self.ours else None


def measure(function, *arguments):
    """Call `function`, which returns seconds and a score, in a new process. None if it fails."""
    answer, megabytes = answer_of(function, *arguments)
    return None if answer is None else Timing(answer[0], megabytes, answer[1])


def answer_of(function, *arguments, checkout=None):
    """Return what `function` returns in a new process, or None, and that process's megabytes.

    With a `checkout`, the process imports selbench from there.
    """
    call, environment = json.dumps([function.__module__, function.__name__, arguments]), ONE_THREAD
    if checkout is not None:
        folders = [Path(checkout, name).resolve(strict=True) for name in SOURCE_FOLDERS]
        environment = ONE_THREAD | {"PYTHONPATH": os.pathsep.join(map(str, folders))}
    status, output, _, megabytes = _spawn([sys.executable, __file__, call], environment)
    if status:
        print(f"{function.__name__}{arguments} failed:\n{output[-600:]}", file=sys.stderr)
        return None, megabytes
    return json.loads(output.splitlines()[-1]), megabytes


def command(*words, repeats=1):
    """Time the selbench command, as the best of some repeats. None if it fails."""
    runs = [
        _spawn([sys.executable, "-m", "selbench", *map(str, words)], {}) for _ in range(repeats)
    ]
    status, output, seconds, megabytes = min(runs, key=lambda run: run[2])
    if status:
        print(f"selbench {words} failed:\n{output[-600:]}", file=sys.stderr)
    return None if status else Timing(seconds, megabytes)


def best_of(work, seconds=1.5, warm_up=None, clock=time.perf_counter):
    """Return the shortest time of `work` after a warm-up, and what it returned."""
    (warm_up or work)()
    times = []
    while not times or (sum(times) < seconds and len(times) < 200):
        started = clock()
        answer = work()
        times.append(clock() - started)
    return min(times), answer


def source(name):
    """Return the `dataset` settings of a built-in data set, a shape, or ROWSxFEATURES."""
    if name in SHAPES or name[0].isdigit():
        rows, width = SHAPES.get(name) or map(int, name.split("x"))
        return {"name": "synthetic", "rows": rows, "noise": width - 10}
    if name not in OPENML:
        return {"name": name}
    folder = os.environ.get("SELBENCH_SAMPLES")
    copies = list(Path(folder).rglob(f"{name}.*")) if folder else []
    found = (
        {"name": "file", "path": str(copies[0])}
        if copies
        else {"name": "openml", "id": OPENML[name]}
    )
    return found | {"grouping": False}


def load(name):
    return selbench.describe(dataset=source(name)).dataset


def overrides(group, settings):
    return [f"{group}={v}" if k == "name" else f"{group}.{k}={v}" for k, v in settings.items()]


def holdout(dataset):
    rows = np.random.default_rng(0).permutation(dataset.n_rows)
    return np.split(rows, [int(0.8 * len(rows))])


def print_table(title, rows):
    print(f"\n### {title}\n")
    _line(["work", "s", "MB", "score", "against", "s", "MB", "score", "ratio"])
    _line(["---", *["--:"] * 3, "---", *["--:"] * 4])
    for row in rows:
        ratio = "" if row.ratio is None else f"{row.ratio:.3g}"
        _line([row.work, *_cells(row.ours), row.peer_name, *_cells(row.peer), ratio])


def _cells(timing):
    if timing is None:
        return ["", "", ""]
    score = "" if timing.score is None else f"{timing.score:.3f}"
    return [f"{timing.seconds:.3g}", f"{timing.megabytes:.0f}", score]


def _line(parts):
    print(f"| {' | '.join(parts)} |", flush=True)


def _spawn(arguments, environment):
    started = time.perf_counter()
    with tempfile.TemporaryFile("w+") as output:
        process = subprocess.Popen(
            arguments, stdout=output, stderr=output, env=os.environ | environment
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
        seconds = time.perf_counter() - started
        output.seek(0)
        return (
            status,
            output.read(),
            seconds,
            usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3),
        )


if __name__ == "__main__":
    # Some libraries count the cores, whatever the environment says.
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    module, name, given = json.loads(sys.argv[1])
    print(json.dumps(getattr(import_module(module), name)(*given)))
