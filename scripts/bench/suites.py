#!/usr/bin/env python3
"""Scores the labelled suites, and from the same run gives the ratio to reading alone and the chart of the llvm suite."""
from __future__ import annotations

import argparse
import importlib.machinery
import statistics
import sys
import types
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import chart

# Each suite's limit for a function, in seconds.
TIMEOUTS = {"llvm": 2, "mutants": 2, "miscompiles": 2, "alive2": 2, "neon": 10, "seeds": 10, "clang": 10, "traps": 10,
            "faults": 10, "planted": 2}
TIMED_WITH_PEER = ("llvm", "mutants")


class Scorer:
    """The suites' own `score`, as a module, so that it alone says what counts as decided."""

    def __init__(self, folder: Path, flags: list[str]) -> None:
        self.folder, self.flags = folder, flags
        self.module: Any = sys.modules.setdefault("score", types.ModuleType("score"))
        importlib.machinery.SourceFileLoader("score", str(folder / "score")).exec_module(self.module)
        self.disputes = {(row["case"], row["function"]) for row in self.module.read_table(Path("tests/disputed.tsv"))}

    def run(self, suite: str, *flags: str) -> Any:
        """Prints the suite's line, and gives its cases."""
        sys.argv = ["score", f"--timeout={TIMEOUTS[suite]}", *self.flags, *flags, suite]
        args = self.module.options()
        cases = self.module.load(self.folder / suite, args)
        with ThreadPoolExecutor(args.jobs) as pool:
            list(pool.map(self.module.run, cases, [args] * len(cases)))
        line = self.module.report(suite, cases, self.disputes, args)[1]
        print("".join(f"{flag} " for flag in flags if not flag.startswith("--peer")) + line, flush=True)
        return cases

    def decided(self, suite: str, case: Any) -> int:
        outcomes = [
            self.module.judge(row, case.answers.get(row["function"], {}), (f"{suite}/{row['case']}", row["function"]) in self.disputes)
            for row in case.rows
        ]
        return outcomes.count("decided") + outcomes.count("disputed")

    def reading_alone(self, tool: str, case: Any) -> float:
        """No function has this name, so the files are read and verified, and nothing is checked."""
        return float(self.module.timed([tool, "--no-db", "--func=no such function", *map(str, case.files)], 60)[2])


def decided_by_peer(case: Any) -> int:
    return sum(row["alive2"] == row["expect"] for row in case.rows)


def print_floor(scorer: Scorer, tool: str, cases: Sequence[Any]) -> None:
    both = [case for case in cases if scorer.decided("llvm", case) == decided_by_peer(case) == len(case.rows)]
    checks, floors = [case.cpu for case in both], [scorer.reading_alone(tool, case) for case in both]
    print(
        f"llvm, the {len(both)} cases that both decide: {1000 * statistics.mean(checks):.1f} ms a case against"
        f" {1000 * statistics.mean(floors):.1f} ms for reading alone; {sum(checks) / sum(floors):.1f} times in all,"
        f" {statistics.median(check / floor for check, floor in zip(checks, floors)):.1f} times in the median case",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options, such as --every=N, go to the scorer.")
    parser.add_argument("tool")
    parser.add_argument("folder", type=Path, help="the suites, with their scorer")
    parser.add_argument("--peer", help="an alive-tv to time on the same cases")
    parser.add_argument("--chart", type=Path, required=True, help="the SVG file to write")
    args, rest = parser.parse_known_args()
    if not (args.folder / "score").exists():
        parser.error(f"there are no suites in {args.folder}")
    scorer = Scorer(args.folder, [f"--tool={args.tool}", *rest])
    peer = [f"--peer={args.peer}"] if args.peer else []

    cases = {suite: scorer.run(suite, *(peer if suite in TIMED_WITH_PEER else [])) for suite in TIMEOUTS}["llvm"]
    print_floor(scorer, args.tool, cases)
    curves = {"irvalidate": [(case.cpu, scorer.decided("llvm", case)) for case in cases]}
    if peer:
        curves["Alive2"] = [(case.peer_cpu, decided_by_peer(case)) for case in cases]
    args.chart.write_text(chart.decided_against_time(curves, sum(len(case.rows) for case in cases)))
    print(f"wrote {args.chart}", flush=True)
    scorer.run("llvm", "--no-undef", *peer)
    scorer.run("llvm", "--arg=--solver=boolector")


if __name__ == "__main__":
    main()
