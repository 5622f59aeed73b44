"""Outside code cannot take the command down, and no way of ending leaves a mess."""

import ctypes
import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import filelock
import numpy as np
import pytest

import selbench
from conftest import SELBENCH, noise, sweep
from processes import session, until
from selbench.api import compiling

PLUGIN = """
import ctypes, signal, subprocess, sys
from selbench_plugins.selectors.top_k import TopK

def note():
    with open("pids", "a") as file:
        print(os.getpid(), file=file)

def end(how):
    if how == "segfault":
        ctypes.string_at(0)
    if how == "os":
        os._exit(0)
    if how == "sys":
        sys.exit(0)
    if how == "c":
        ctypes.CDLL(None).exit(0)
    if how == "forks":
        if os.fork():
            os._exit(0)
        while not os.path.exists("over"):
            time.sleep(0.05)
        os._exit(0)
    if how == "waits":
        subprocess.run([sys.executable, "-c", "open('waiting', 'w'); import time; time.sleep(90)"])
    if how == "sleeps":
        open("waiting", "w")
        time.sleep(90)
    if how == "disguises":
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            raise SystemError("initialization failed")
    if how == "finaliser":
        type("Brief", (), {"__del__": lambda _: signal.raise_signal(signal.SIGINT)})()
        time.sleep(90)

end(os.environ.get("END_AT_IMPORT"))

@dataclass(frozen=True)
class Ends:
    how: str = "never"

    def select(self, rows, scorer, rng):
        note()
        end(self.how)
        return np.ones(rows.n_features, dtype=bool)

    def load(self):
        end(self.how)

class Noted:
    def score(self, predictions):
        note()
        return (predictions.labels == predictions.truth).mean(axis=1)

class Vouched(Ends):
    quick = True

class Heir(TopK):
    def select(self, rows, scorer, rng):
        return Ends().select(rows, scorer, rng)

@selbench.hookimpl
def selbench_selectors():
    return {"ends": Ends, "vouched": Vouched, "heir": Heir}

@selbench.hookimpl
def selbench_datasets():
    return {"ends": Ends}

@selbench.hookimpl
def selbench_metrics():
    return {"noted": Noted}
"""
ONE_TASK = ["classifier=naive_bayes", "protocol=split", "final_subset=false", "format=json"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
INTERRUPTED = "selbench: interrupted. The same command goes on from the finished folds.\n"


@pytest.fixture(autouse=True)
def _plugin(plugin, _sandbox):
    plugin(PLUGIN)


@pytest.fixture
def start():
    """Start the command in a session of its own, of which nothing outlives the test."""
    started = []

    def call(*words, **options):
        command = [*SELBENCH, *ONE_TASK, *words]
        started.append(subprocess.Popen(command, start_new_session=True, **PIPES | options))
        return started[-1]

    yield call
    for process in started:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def ran_here():
    return set(Path("pids").read_text().split()) == {str(os.getpid())}


@pytest.mark.parametrize(
    ("words", "here"),
    [
        ("selector=ends workers=2", False),
        pytest.param("selector=none metric=noted workers=2", False, marks=pytest.mark.slow),
        pytest.param("selector=heir workers=2", False, marks=pytest.mark.slow),
        ("selector=ends protocol=cv workers=null", False),
        ("selector=vouched workers=2", True),
        ("selector=ends workers=1", True),
    ],
)
def test_outside_code_runs_in_a_worker_unless_asked(cli, monkeypatch, words, here):
    monkeypatch.setattr("selbench.execution.pools.usable_cores", lambda: 1)
    assert cli(ONE_TASK, words.split()).status == 0
    assert ran_here() == here


@pytest.mark.slow
@pytest.mark.parametrize("how", ["segfault", "os", "c", "forks"])
@pytest.mark.parametrize("words", [[], ["-m", "hydra/launcher=joblib", "hydra.launcher.n_jobs=1"]])
def test_a_crash_in_the_only_task_is_a_named_failure(start, how, words):
    process = start("selector=ends", f"selector.how={how}", *words, stderr=subprocess.DEVNULL)
    out, _ = process.communicate(timeout=60)
    Path("over").touch()
    (failure,) = json.loads(out)["failures"]
    assert (process.returncode, "worker died" in failure["error"]) == (1, True)


def test_os_exit_in_the_main_process_is_a_named_failure(start):
    process = start("-m", "selector=ends", "selector.how=os,never", "workers=1")
    document = json.loads(process.communicate()[0])
    assert (process.returncode, len(document["results"])) == (1, 1)
    assert "os._exit(0)" in document["failures"][0]["error"]


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(ctypes.CDLL(None), "gnu_get_libc_version"), reason="needs glibc")
@pytest.mark.parametrize("how", ["os", "sys", "c"])
@pytest.mark.parametrize("group", ["selector", "dataset"])
def test_no_exit_in_the_main_process_passes_for_success(start, group, how):
    process = start(f"{group}=ends", f"{group}.how={how}", "workers=1")
    _, err = process.communicate()
    assert (process.returncode, "Traceback" in err) == (1, False)


@pytest.mark.slow
@pytest.mark.parametrize("settings", [{}, {"engine": "dask"}], ids=str)
def test_data_is_pickled_once_for_all_tasks(monkeypatch, settings):
    pickled = []
    monkeypatch.setattr(
        selbench.Dataset, "__getstate__", lambda self: pickled.append(1) or vars(self), False
    )
    sets = [noise(seed, 40, 5) for seed in (0, 1)]
    given = {"dataset": sets, "selector": "ends", "classifier": "naive_bayes"}
    apart = sweep(**given, **settings, workers=2)
    assert len(pickled) == 2
    for there, here in zip(apart.results, sweep(**given).results, strict=True):
        assert np.array_equal(*(r.predictions[0].probabilities for r in (there, here)))


@pytest.mark.slow
def test_long_folds_spread_over_a_dask_cluster():
    class Meets:
        def select(self, rows, scorer, rng):
            Path(f"at-{os.getpid()}").touch()
            deadline = time.monotonic() + 60
            while len(list(Path().glob("at-*"))) < 3:
                assert time.monotonic() < deadline
                time.sleep(0.05)
            return np.ones(rows.n_features, dtype=bool)

    given = {"selector": Meets(), "classifier": "naive_bayes", "protocol__folds": 3}
    assert not sweep(**given, engine="dask", workers=3).failures


@pytest.mark.slow
def test_an_orphaned_worker_ends_without_getppid(start, monkeypatch):
    """On Windows, getppid() goes on naming a dead parent."""
    Path("site").mkdir()
    Path("site/sitecustomize.py").write_text("import os\nos.getppid = lambda p=os.getppid(): p")
    monkeypatch.setenv("PYTHONPATH", str(Path("site").resolve()), prepend=os.pathsep)
    process = start("selector=ends", "selector.how=sleeps", "time_limit=99")
    until(Path("waiting").exists)
    process.kill()
    assert process.communicate(timeout=20) == ("", "Computing 1 folds and selections\n")


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_worker_that_is_still_starting_ends_in_silence(start, number):
    for _ in range(3):
        process = start("selector=ends", "selector.how=sleeps", "time_limit=99")
        until(lambda process=process: len(session(process)) > 1)
        until(lambda p=process: "numpy" in Path(f"/proc/{session(p)[-1].pid}/maps").read_text())
        (os.killpg if number == signal.SIGINT else os.kill)(process.pid, number)
        out, err = process.communicate(timeout=20)
        assert (out, err.removesuffix(INTERRUPTED)) == ("", "Computing 1 folds and selections\n")


@pytest.mark.slow
def test_a_time_limit_also_stops_the_programs_of_a_fold(start):
    process = start("selector=ends", "selector.how=waits", "time_limit=2")
    assert "time_limit" in process.communicate(timeout=60)[0]
    assert (Path("waiting").exists(), session(process)) == (True, [])


def test_ctrl_c_while_numpy_loads_gives_one_line(start, monkeypatch):
    Path("site").mkdir()
    Path("site/numpy.py").write_text("import signal\nsignal.raise_signal(signal.SIGINT)")
    monkeypatch.setenv("PYTHONPATH", str(Path("site").resolve()), prepend=os.pathsep)
    process = start()
    assert (*process.communicate(), process.returncode) == ("", INTERRUPTED, 130)


@pytest.mark.parametrize("how", ["finaliser", pytest.param("disguises", marks=pytest.mark.slow)])
def test_ctrl_c_that_a_library_hides_still_stops_the_command(start, monkeypatch, how):
    monkeypatch.setenv("END_AT_IMPORT", how)
    process = start("selector=random", "budget=4000", "runs=5000", "workers=1", "store=null")
    out, err = process.communicate(timeout=60)
    assert (out, process.returncode, err.endswith(INTERRUPTED)) == ("", 130, True)
    assert "Traceback" not in err


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("words", [["selector=none", *ONE_TASK], ["--cfg", "job"], ["--version"]])
def test_a_full_standard_output_gives_one_line(cli, monkeypatch, words):
    with Path("/dev/full").open("w") as full, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", full)
        ran = cli(words)
    assert ran.status == 1
    assert ran.err.endswith("selbench: cannot write to standard output: No space left on device\n")


@pytest.mark.slow
def test_a_dask_cluster_with_no_workers_is_named_and_given_up(cli):
    from distributed import LocalCluster

    quiet = {"dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    with LocalCluster(n_workers=0, host="127.0.0.1", **quiet) as cluster:
        address = f"engine.address={cluster.scheduler_address}"
        ran = cli(ONE_TASK, "protocol=cv", "engine=dask", address, "engine.wait=3")
    assert (ran.status, "has no workers. Waiting 3 s" in ran.err) == (1, True)
    assert "engine.wait" in ran.json["failures"][0]["error"]


@pytest.mark.parametrize("kind", [filelock.FileLock, filelock.SoftFileLock])
def test_a_compile_lock_that_never_frees_is_waited_for_once(monkeypatch, caplog, tmp_path, kind):
    """Where the file system has no locks, filelock falls back on the second kind."""

    def uncompiled():
        pass

    class Kernel:
        py_func, stats = uncompiled, type("Stats", (), {"cache_path": str(tmp_path)})

    monkeypatch.setattr(filelock, "FileLock", kind)
    monkeypatch.setattr(compiling, "_SILENT_SECONDS", 0.01)
    monkeypatch.setattr(compiling, "_WAIT_SECONDS", 0.02)
    with kind(tmp_path / f"{__name__}.lock"):
        for name in ("one", "another"):
            with selbench.first_use(name, Kernel):
                pass
    assert caplog.messages == ["Waiting up to 0.02 s for another process to compile one."]
