"""The share of a suite's functions that each tool decides, against the time that a pair of files may take."""
from __future__ import annotations

import math

WIDTH, HEIGHT = 720, 380
LEFT, RIGHT, TOP, BOTTOM = 60, 590, 40, 325
TICKS = ("1 ms", "10 ms", "100 ms", "1 s", "10 s", "100 s")
COLOURS = ("#1a66c2", "#b3541e")


def x_of(seconds: float) -> int:
    decades = math.log10(max(1000 * seconds, 1)) / (len(TICKS) - 1)
    return round(LEFT + (RIGHT - LEFT) * min(decades, 1))


def y_of(share: float) -> float:
    return round(BOTTOM - (BOTTOM - TOP) * share, 1)


def text(x: float, y: float, words: str, anchor: str = "middle", colour: str = "#333") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{colour}">{words}</text>'


def curve(name: str, colour: str, cases: list[tuple[float, int]], total: int) -> list[str]:
    decided, heights = 0, {}
    for seconds, count in sorted(cases):
        decided += count
        heights[x_of(seconds)] = y_of(decided / total)
    steps = "".join(f"H{x}V{y}" for x, y in heights.items())
    return [
        f'<path d="M{LEFT} {BOTTOM}{steps}H{RIGHT}" fill="none" stroke="{colour}" stroke-width="2"/>',
        text(RIGHT + 8, y_of(decided / total) + 4, f"{name} {100 * decided / total:.1f}%", "start", colour),
    ]


def decided_against_time(curves: dict[str, list[tuple[float, int]]], total: int) -> str:
    """Each tool has, for each pair of files, its CPU seconds and how many functions it decided there."""
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}" font-family="sans-serif" font-size="13">',
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
        text(LEFT, TOP - 16, f"Functions decided, of {total:,}", "start"),
        text((LEFT + RIGHT) / 2, BOTTOM + 42, "in the pairs of files that took at most this much CPU time"),
    ]
    for percent in range(0, 101, 20):
        y = y_of(percent / 100)
        parts += [f'<path d="M{LEFT} {y}H{RIGHT}" stroke="#ddd"/>', text(LEFT - 8, y + 4, f"{percent}%", "end")]
    for decade, tick in enumerate(TICKS):
        x = x_of(10**decade / 1000)
        parts += [f'<path d="M{x} {TOP}V{BOTTOM}" stroke="#ddd"/>', text(x, BOTTOM + 18, tick)]
    for colour, (name, cases) in zip(COLOURS, curves.items()):
        parts += curve(name, colour, cases, total)
    return "\n".join([*parts, "</svg>\n"])
