#!/usr/bin/env python3
"""Measures how many changed mutants `fuzz` checks in a second of CPU time, and how many careless folds `review` finds."""
from __future__ import annotations

import argparse
import json
import re
import resource
import subprocess
import tempfile
from pathlib import Path

FOLDS = Path(__file__).parents[2] / "tests/pipeline/careless_folds.ll"
FOLD_COUNT = 20


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure_rate(title: str, command: list[str]) -> None:
    start = cpu_seconds()
    output = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    seconds = cpu_seconds() - start
    counts = re.search(r"^\d+ mutants, (\d+) changed: .*$", output, re.MULTILINE)
    if not counts:
        raise SystemExit(f"{' '.join(command)} printed no counts")
    print(f"{title}: {int(counts[1]) / seconds:.0f} a second ({counts[0]})")


def is_fold_wrong_on(tool: str, opt: list[str], fold: int, failure: str) -> bool:
    command = [tool, *opt, f"--passes=careless-folds<{fold}>", "--no-db", "--no-confirm", "-"]
    return subprocess.run(command, input=failure, capture_output=True, text=True, check=False).returncode == 1


def count_folds(tool: str, opt: list[str], seed: int) -> None:
    """A fold is found if it alone miscompiles one of the reported inputs."""
    command = [tool, "review", *opt, f"--seed={seed}", "--no-db", "--json", str(FOLDS)]
    lines = subprocess.run(command, capture_output=True, text=True, check=False).stdout.splitlines()
    failures = [json.loads(line)["source_ir"] for line in lines]
    missed = [
        fold
        for fold in range(1, FOLD_COUNT + 1)
        if not any(is_fold_wrong_on(tool, opt, fold, failure) for failure in failures)
    ]
    print(f"review: {FOLD_COUNT - len(missed)} of {FOLD_COUNT} folds in {len(failures)} failures; missed {missed}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool")
    parser.add_argument("tests", help="an archive of LLVM's tests, with lit/InstCombine")
    parser.add_argument("--opt", required=True)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["tar", "xf", arguments.tests, "-C", folder, "lit/InstCombine"], check=True)
        fuzz = [arguments.tool, "fuzz", f"{folder}/lit/InstCombine", "--jobs=1", "--no-db", "--quiet"]
        fuzz += [f"--seconds={arguments.seconds}", f"--seed={arguments.seed}"]
        measure_rate("in process", fuzz)
        measure_rate("through opt", [*fuzz, f"--opt={arguments.opt}"])
    plugin = Path(arguments.tool).resolve().parent / "tests/careless_folds.so"
    count_folds(arguments.tool, [f"--opt={arguments.opt}", f"--opt-arg=-load-pass-plugin={plugin}"], arguments.seed)


if __name__ == "__main__":
    main()
