#!/usr/bin/env python3
"""Measures how sweeps scale: the cache, two jobs against one, ten times the pairs, and the views of a large store."""
from __future__ import annotations

import argparse
import os
import re
import sqlite3
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

VIEWS = ("runs", "results", "counterexamples", "regressions", "clusters", "unsupported")
COPIED = "file, target_file, function, reason, bounds, decided_by, pass, warning, ms, cached, failure"


@dataclass
class Cost:
    wall: float
    cpu: float
    parent_mb: float


def sweep(tool: str, store: Path, corpus: Path, *flags: str) -> Cost:
    """The parent's peak memory is sampled, since the kernel's own figure covers the workers too."""
    start, peak = time.monotonic(), 0
    command = [tool, "sweep", f"--db={store}", "--timeout=1", *flags, str(corpus)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while True:
        found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
        peak = int(found[1]) if found else peak
        pid, status, usage = os.wait4(process.pid, os.WNOHANG)
        if pid:
            break
        time.sleep(0.02)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1, 3):
        raise SystemExit(f"{' '.join(command)} ended with status {process.returncode}")
    return Cost(time.monotonic() - start, usage.ru_utime + usage.ru_stime, peak / 1024)


def generate(count: int, folder: Path) -> Path:
    subprocess.run([str(Path(__file__).parents[1] / "generate-pairs"), str(count), str(folder)], check=True)
    return folder


def grow_to_ten_runs(store: Path) -> None:
    """Copies the store's one run nine times. In each copy, another 5% of the functions are unsupported."""
    with sqlite3.connect(store) as db:
        for run in range(2, 11):
            db.execute(
                "INSERT INTO run (id, kind, label, started, finished, version, llvm_version, solver, options, question)"
                " SELECT ?1, kind, label, started, finished, version, llvm_version, solver, options, question"
                " FROM run WHERE id = 1",
                (run,),
            )
            db.execute(
                f"INSERT INTO result (run, verdict, construct, {COPIED}) SELECT ?1, iif(rowid % 20 = ?1, 'unsupported', verdict),"
                f" iif(rowid % 20 = ?1, 'construct ' || (rowid % 7), ''), {COPIED} FROM result WHERE run = 1",
                (run,),
            )
            db.execute(
                "INSERT INTO regression SELECT run, file, target_file, function, 'correct', verdict, reason, NULL, 0"
                " FROM result WHERE run = ? AND verdict = 'unsupported'",
                (run,),
            )


def time_views(store: Path) -> None:
    with sqlite3.connect(store) as db:
        print(f"first page of each view, with {db.execute('SELECT count(*) FROM results').fetchone()[0]} results:")
        for view in VIEWS:
            start = time.monotonic()
            rows = db.execute(f"SELECT * FROM {view} LIMIT 50").fetchall()
            print(f"  {view}: {len(rows)} rows in {1000 * (time.monotonic() - start):.0f} ms")


def time_jobs_and_cache(tool: str, work: Path, corpus: Path) -> None:
    one = sweep(tool, work / "one.db", corpus, "--jobs=1")
    two = sweep(tool, work / "two.db", corpus, "--jobs=2")
    again = sweep(tool, work / "two.db", corpus, "--jobs=2")
    print(f"one job: {one.wall:.1f} s; two jobs: {two.wall:.1f} s, {one.wall / two.wall:.2f} times as fast")
    print(f"first sweep: {two.cpu:.1f} s CPU; second: {again.cpu:.1f} s, {100 * again.cpu / two.cpu:.1f}% of it", flush=True)


def time_growth(tool: str, work: Path) -> None:
    for pairs in (10_000, 100_000):
        cost = sweep(tool, work / f"{pairs}.db", generate(pairs, work / str(pairs)))
        print(f"{pairs:,} pairs: {cost.wall:.1f} s, {cost.cpu:.1f} s CPU, parent {cost.parent_mb:.0f} MB", flush=True)
    grow_to_ten_runs(work / "100000.db")
    time_views(work / "100000.db")


def write_chain(length: int, folder: Path) -> Path:
    """Each function is wrong and calls the one before it, so each failure reaches much of the module."""
    folder.mkdir()
    for side, name in enumerate(("a.src.ll", "a.tgt.ll")):
        text = "declare void @e(i32)\ndefine void @f0() {\n  ret void\n}\n"
        for i in range(1, length + 1):
            text += f"define void @f{i}() {{\n  call void @e(i32 {i + side})\n  call void @f{i - 1}()\n  ret void\n}}\n"
        (folder / name).write_text(text)
    return folder


def time_failures(tool: str, work: Path) -> None:
    for failures in (100, 1000):
        store = work / f"chain{failures}.db"
        cost = sweep(tool, store, write_chain(failures, work / f"chain{failures}"), "--jobs=1")
        print(f"{failures:,} failures in one module: {cost.cpu:.2f} s CPU, {store.stat().st_size // 1024:,} KB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool")
    parser.add_argument("--corpus", type=Path, help="time the jobs and the cache on this folder, instead of the growth")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        if args.corpus:
            time_jobs_and_cache(args.tool, Path(work), args.corpus)
        else:
            time_failures(args.tool, Path(work))
            time_growth(args.tool, Path(work))


if __name__ == "__main__":
    main()
