"""The manual's commands and code run as written.

A block that starts with a comment with a file name is saved under that name. Searches get a
small budget, so that this stays quick.
"""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest

from conftest import ROOT, data, mostly_slow
from selbench.commands import NAMES

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
CHEAPER = {"audit": ["tries=2", "budget=2"], "study": ["budget=2", "runs=1"], None: ["budget=2"]}
# Each of these has a test of its own, or needs something that is not here.
TOO_SLOW = re.compile(r"reproduce($| out| hussein| raghavendra)|examples/study|openml")


def users_files():
    heart = data("heart")
    table = pd.DataFrame(heart.X, columns=heart.features).assign(outcome=heart.y)
    table.assign(ward=table.index % 30).to_excel("patients.xlsx", index=False)
    for name, part in (
        ("train.csv", table[:200]),
        ("test.csv", table[200:]),
        ("patients.csv", table),
    ):
        part.to_csv(name, index=False)
    pd.DataFrame({"test": heart.features, "cost": range(1, 14)}).to_csv("costs.csv", index=False)
    shutil.copytree(ROOT / "examples", "examples")


@pytest.mark.parametrize(
    "page", mostly_slow(PAGES, lambda page: page.name != "running.md"), ids=lambda page: page.name
)
def test_the_page_runs(page, cli, monkeypatch):
    users_files()
    text, names = page.read_text(encoding="utf-8"), {}
    for language, code in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", text):
        if saved := re.match(r"(?:# @package.*\n)?# (\S+\.(?:py|yaml))\n", code):
            Path(saved[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(saved[1]).write_text(code)
        elif language == "python":
            exec(code, names)
        for line in code.replace("\\\n", " ").splitlines() if language == "sh" else ():
            program, *words = shlex.split(line, comments=True) or [""]
            if program == "export":
                monkeypatch.setenv(*words[0].split("="))
            if program == "selbench" and not TOO_SLOW.search(line.partition("  #")[0]):
                command = words[0] if words and words[0] in NAMES else None
                elsewhere = ["dry_run=true"] * ("slurm" in line or "address" in line)
                ran = cli(words, CHEAPER.get(command, []), elsewhere)
                assert ran.status == 0, f"{line}\n{ran.err}\n{ran.out}"
    for link in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / link).exists(), link


def test_the_options_page_is_current():
    page = runpy.run_path(str(ROOT / "docs/make_options.py"))["page"]()
    assert page == (ROOT / "docs/options.md").read_text(encoding="utf-8"), (
        "run docs/make_options.py"
    )


def test_the_tutorial_ends_with_the_examples_search():
    example = (ROOT / "examples/swarm/selbench_swarm.py").read_text()
    search = example[
        example.index("        masks = scorer.limits.sample") : example.index("\n\n\n@selbench")
    ]
    assert search in (ROOT / "docs/plugins.md").read_text(encoding="utf-8")
