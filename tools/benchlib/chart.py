"""Draws saved results as an SVG: a bar for each workload's speed-up over its fastest peer.

The scale is logarithmic and bars start at 1x, so twice as fast and twice as slow are equally long.
"""

import math
from collections.abc import Iterator
from xml.sax.saxutils import escape

from .results import ENGINE_NAMES, Row, Suite

WIDTH = 760
MARGIN = 20
PLOT_LEFT, PLOT_RIGHT = 200, 570
RATIO_RIGHT = 630  # where the column of figures ends
PEER_LEFT = 644
HEADER_HEIGHT = 62
HEADING_HEIGHT = 36
ROW_HEIGHT = 20
BAR_HEIGHT = 12
BASELINE = 14  # of a row's text, below the row's top

# The chart has a background of its own, so it stays legible where a page's theme is not the system's.
STYLE = """
text { font: 12px system-ui, 'Segoe UI', Helvetica, Arial, sans-serif; fill: #1f2328 }
.title { font-size: 15px; font-weight: 600 }
.strong { font-weight: 600 }
.quiet { fill: #59636e }
.card { fill: #ffffff; stroke: #d1d9e0 }
.grid { stroke: #e4e8ec }
.parity { stroke: #59636e; stroke-width: 1.5 }
.faster { fill: #2f7bd9 }
.slower { fill: #d9772f }
@media (prefers-color-scheme: dark) {
  text { fill: #e6edf3 }
  .quiet { fill: #9ba5b0 }
  .card { fill: #0d1117; stroke: #3d444d }
  .grid { stroke: #262c36 }
  .parity { stroke: #9ba5b0 }
}
"""


class Scale:
    """Runs between powers of two that hold 1 and every ratio."""

    def __init__(self, ratios: list[float]) -> None:
        self.low = math.floor(math.log2(min([1, *ratios])))
        self.high = math.ceil(math.log2(max([2, *ratios])))

    def x(self, ratio: float) -> float:
        return PLOT_LEFT + (PLOT_RIGHT - PLOT_LEFT) * (math.log2(ratio) - self.low) / (self.high - self.low)

    def ticks(self) -> list[float]:
        return [2.0**power for power in range(self.low, self.high + 1)]


def text(x: float, y: float, words: str, style: str = "", anchor: str = "start") -> str:
    return f'<text x="{x:g}" y="{y:g}" class="{style}" text-anchor="{anchor}">{escape(words)}</text>'


def draw_row(name: str, row: Row, scale: Scale, top: int) -> Iterator[str]:
    y = top + BASELINE
    yield text(MARGIN, y, name)
    if not (row.speedup and row.fastest_peer):
        yield text(PEER_LEFT, y, "no result", "quiet")
        return
    left, right = sorted([scale.x(1), scale.x(row.speedup)])
    yield (
        f'<rect class="{"faster" if row.speedup >= 1 else "slower"}" x="{left:.1f}" '
        f'y="{top + (ROW_HEIGHT - BAR_HEIGHT) // 2}" width="{right - left:.1f}" height="{BAR_HEIGHT}"/>'
    )
    yield text(RATIO_RIGHT, y, f"{row.speedup:.2f}×", anchor="end")
    yield text(PEER_LEFT, y, ENGINE_NAMES.get(row.fastest_peer, row.fastest_peer), "quiet")


def height_of(suite: Suite) -> int:
    return HEADING_HEIGHT + ROW_HEIGHT * len(suite.rows)


def draw_suite(suite: Suite, scale: Scale, top: int) -> Iterator[str]:
    rows_top = top + HEADING_HEIGHT
    heading = rows_top - ROW_HEIGHT + BASELINE - 2

    def rule(ratio: float, style: str) -> str:
        x = f"{scale.x(ratio):.1f}"
        return f'<line class="{style}" x1="{x}" y1="{rows_top}" x2="{x}" y2="{top + height_of(suite)}"/>'

    yield text(MARGIN, heading, f"{suite.name}, {suite.setting}", "strong")
    if suite.mean:
        yield text(RATIO_RIGHT, heading, f"{suite.mean:.2f}×", "strong", "end")
        yield text(PEER_LEFT, heading, "geometric mean", "quiet")
    yield from (rule(tick, "grid") for tick in scale.ticks())
    for index, (name, row) in enumerate(suite.rows.items()):
        yield from draw_row(name, row, scale, rows_top + index * ROW_HEIGHT)
    yield rule(1, "parity")


def draw(suites: list[Suite]) -> str:
    rows = [row for suite in suites for row in suite.rows.values()]
    scale = Scale([row.speedup for row in rows if row.speedup])
    title = "Taper's speed-up over the fastest peer on each workload"
    processors = ", ".join(dict.fromkeys(row.processor for row in rows if row.processor))
    parts = [
        text(MARGIN, 32, title, "title"),
        text(MARGIN, 52, "Right of 1× is faster. The scale is logarithmic. " + processors, "quiet"),
    ]
    top = HEADER_HEIGHT
    for suite in suites:
        parts += draw_suite(suite, scale, top)
        top += height_of(suite)
    parts += [text(scale.x(tick), top + ROW_HEIGHT, f"{tick:g}×", "quiet", "middle") for tick in scale.ticks()]
    height = top + ROW_HEIGHT + MARGIN
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
            f'viewBox="0 0 {WIDTH} {height}" role="img">',
            f"<title>{title}</title>",
            f"<style>{STYLE}</style>",
            f'<rect class="card" x="0.5" y="0.5" width="{WIDTH - 1}" height="{height - 1}" rx="6"/>',
            *parts,
            "</svg>\n",
        ]
    )
