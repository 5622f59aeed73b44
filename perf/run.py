"""Run the benchmarks, each peer beside selbench: python perf/run.py [GROUP ...]

A peer that is not installed gets no figures. docs/performance.md says how to install them.
"""

import sys

import catalogue
import commands
import files
import forests
import searches

GROUPS = {
    "forests": forests.rows,
    "searches": searches.rows,
    "quality": searches.quality_rows,
    "nested": searches.nested_rows,
    "commands": commands.rows,
    "files": files.rows,
    "growth": catalogue.growth_rows,
    "readers": files.every_reader,
    "catalogue": catalogue.rows,
}


def cells(timing):
    if timing is None:
        return ["", "", ""]
    score = "" if timing.score is None else f"{timing.score:.3f}"
    return [f"{timing.seconds:.3g}", f"{timing.megabytes:.0f}", score]


def line(parts):
    print(f"| {' | '.join(parts)} |", flush=True)


def main(names):
    if unknown := set(names) - GROUPS.keys():
        sys.exit(f"no group {unknown.pop()}; choose from {', '.join(GROUPS)}")
    for name in names or GROUPS:
        print(f"\n### {name}\n")
        line(["work", "s", "MB", "score", "against", "s", "MB", "score", "ratio"])
        line(["---", *["--:"] * 3, "---", *["--:"] * 4])
        for row in GROUPS[name]():
            ratio = "" if row.ratio is None else f"{row.ratio:.3g}"
            line([row.work, *cells(row.ours), row.peer_name, *cells(row.peer), ratio])


if __name__ == "__main__":
    main(sys.argv[1:])
