#!/usr/bin/env python3
"""Measures the CPU time and memory of a small pair, and of ten times as much of each kind of work."""
from __future__ import annotations

import argparse
import random
import resource
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

Pair = tuple[str, str]
REPEATS = 3
# Confirmation has a fixed budget, which would hide the growth. Memory holds no undef, as in the suites.
FLAGS = ["--jobs=1", "--timeout=60", "--no-confirm", "--uninit=poison"]


def function(name: str, parameters: str, body: list[str], result: str) -> str:
    return "\n  ".join([f"define i32 @{name}({parameters}) {{", *body, f"ret i32 {result}"]) + "\n}\n"


def arithmetic(count: int, name: str = "f") -> Pair:
    """One chain, in which the target writes every instruction in another way, as instcombine would."""
    draw = random.Random(name)
    source, target = [], []
    for i in range(count):
        last, other = f"%v{i}", f"%v{draw.randint(max(i - 8, 0), i)}" if i else "%y"
        shift, constant = draw.randint(1, 3), draw.randint(1, 1000)
        before, after = [
            (f"mul i32 {last}, {1 << shift}", f"shl i32 {last}, {shift}"),
            (f"sub i32 {last}, {constant}", f"add i32 {last}, {-constant}"),
            (f"udiv i32 {last}, {1 << shift}", f"lshr i32 {last}, {shift}"),
            (f"xor i32 %y, {last}", f"xor i32 {last}, %y"),
            (f"add i32 {other}, {last}", f"add i32 {last}, {other}"),
        ][i % 5]
        source.append(f"%v{i + 1} = {before}")
        target.append(f"%v{i + 1} = {after}")
    parameters = "i32 noundef %v0, i32 noundef %y"
    return function(name, parameters, source, f"%v{count}"), function(name, parameters, target, f"%v{count}")


def functions(count: int) -> Pair:
    sources, targets = zip(*(arithmetic(10, f"f{i}") for i in range(count)))
    return "".join(sources), "".join(targets)


def accesses(count: int) -> Pair:
    """Stores and loads at constant offsets. The target forwards what was stored, and counts its offsets in bytes."""
    draw = random.Random(1)
    source: list[str] = []
    target: list[str] = []
    stored: dict[int, str] = {}
    for i in range(count // 2):
        to, at = draw.randrange(count // 2), draw.randrange(count // 2)
        stored[to] = f"%v{i}"
        for body, element, scale in ((source, "i32", 1), (target, "i8", 4)):
            body += [f"%s{i} = getelementptr inbounds {element}, ptr %p, i64 {scale * to}", f"store i32 %v{i}, ptr %s{i}"]
            loaded = stored.get(at) if body is target else None
            if not loaded:
                body += [f"%g{i} = getelementptr inbounds {element}, ptr %p, i64 {scale * at}", f"%l{i} = load i32, ptr %g{i}"]
            body.append(f"%v{i + 1} = {'xor' if i % 2 else 'add'} i32 {loaded or f'%l{i}'}, %v{i}")
    parameters, result = "ptr %p, i32 noundef %v0", f"%v{count // 2}"
    return function("f", parameters, source, result), function("f", parameters, target, result)


def one_change(count: int) -> Pair:
    """A row of loops with loads, stores and calls. In the middle one, a product becomes a shift."""
    loops = count // 12

    def side(changed: str) -> str:
        body = ["br label %exit0", "exit0:"]
        for i in range(1, loops + 1):
            body += [
                f"br label %loop{i}",
                f"loop{i}:",
                f"%i{i} = phi i64 [0, %exit{i - 1}], [%next{i}, %loop{i}]",
                f"%s{i} = phi i32 [%v{i - 1}, %exit{i - 1}], [%sum{i}, %loop{i}]",
                f"%at{i} = getelementptr inbounds i32, ptr %p, i64 %i{i}",
                f"%x{i} = load i32, ptr %at{i}",
                f"%y{i} = " + (changed if i == loops // 2 else "mul i32 {}, 4").format(f"%x{i}"),
                f"%sum{i} = add i32 %s{i}, %y{i}",
                f"store i32 %sum{i}, ptr %at{i}",
                f"%next{i} = add nuw i64 %i{i}, 1",
                f"%more{i} = icmp ult i64 %next{i}, %n",
                f"br i1 %more{i}, label %loop{i}, label %exit{i}",
                f"exit{i}:",
                f"%v{i} = call i32 @use(i32 %sum{i})",
            ]
        return "declare i32 @use(i32)\n" + function("f", "ptr %p, i64 %n, i32 %v0", body, f"%v{loops}")

    return side("mul i32 {}, 4"), side("shl i32 {}, 2")


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(tool: str, pair: Pair) -> tuple[float, float]:
    """The median CPU seconds, and the MB of the largest process. GNU time gives that, since ours would count Python's."""
    with tempfile.TemporaryDirectory() as name:
        source, target, peak = (Path(name) / file for file in ("source.ll", "target.ll", "peak"))
        source.write_text(pair[0])
        target.write_text(pair[1])
        seconds = []
        for _ in range(REPEATS):
            start = children_cpu()
            ran = subprocess.run(["time", "-f%M", "-o", peak, tool, "--quiet", "--no-db", *FLAGS, source, target],
                                 stdout=subprocess.PIPE, text=True)
            if ran.returncode:
                raise SystemExit(f"a generated pair was not proved:\n{ran.stdout[:2000]}")
            seconds.append(children_cpu() - start)
        return statistics.median(seconds), int(peak.read_text()) / 1024


def compare(tool: str, what: str, generate: Callable[[int], Pair], count: int) -> None:
    (small_cpu, small_mb), (large_cpu, large_mb) = measure(tool, generate(count)), measure(tool, generate(10 * count))
    print(
        f"{count:,} {what}: {1000 * small_cpu:.0f} ms, {small_mb:.0f} MB; {10 * count:,}: {1000 * large_cpu:.0f} ms,"
        f" {large_mb:.0f} MB; {large_cpu / small_cpu:.1f} times the time, {large_mb / small_mb:.1f} times the memory",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool")
    tool = parser.parse_args().tool
    print(f"10 instructions: {measure(tool, arithmetic(10))[1]:.0f} MB")
    compare(tool, "instructions", arithmetic, 1000)
    compare(tool, "functions", functions, 1000)
    compare(tool, "loads and stores", accesses, 500)
    compare(tool, "instructions with one change", one_change, 5000)


if __name__ == "__main__":
    main()
