"""Writes saved results as the Markdown tables of docs/benchmarks.md."""

from . import report
from .results import ENGINE_NAMES, Row, Suite

ABSENT = {"n/a": "cannot run it", "failed": "failed", None: "not run"}


def duration(seconds: float) -> str:
    return report.duration(seconds).replace("us", "µs")


def ratio(value: float | None) -> str:
    return f"{value:.2f}×" if value else "none"


def line(cells: list[str]) -> str:
    return "| " + " | ".join(cells) + " |"


def header(columns: list[str]) -> str:
    return line(columns) + "\n" + line(["---"] + ["---:"] * (len(columns) - 1))


def time_of(row: Row, engine: str) -> str:
    if engine not in row.measured:
        return ABSENT[row.statuses.get(engine)]
    text = duration(row.measured[engine]["seconds"])
    return f"**{text}**" if engine == row.fastest_peer else text


def speeds(suite: Suite, others: list[Suite]) -> str:
    """Each engine's time per call in `suite`. The same workloads under other settings add their speed-ups."""
    engines = [engine for engine in ENGINE_NAMES if any(engine in row.measured for row in suite.rows.values())]
    columns = ["workload", *map(ENGINE_NAMES.__getitem__, engines), "speed-up"]
    lines = [header(columns + [f"with {other.setting}" for other in others])]
    for name, row in suite.rows.items():
        speedups = [ratio(each.rows[name].speedup if name in each.rows else None) for each in (suite, *others)]
        lines.append(line([f"`{name}`", *(time_of(row, engine) for engine in engines), *speedups]))
    means = [f"**{ratio(each.mean)}**" for each in (suite, *others)]
    return "\n".join([*lines, line(["geometric mean", *[""] * len(engines), *means])])


def starts(suite: Suite) -> str:
    """The first result and the peak memory, beside those of the peer that a user would otherwise start."""
    rows = suite.rows.items()
    for peer in ("eager", "cpython", "torchscript"):
        pairs = {name: (row.measured.get("taper"), row.measured.get(peer)) for name, row in rows}
        lines = [
            line(
                [f"`{name}`"]
                + [duration(each["first_result_seconds"]) for each in (ours, theirs)]
                + [f"{each['peak_bytes'] / 2**20:.0f} MiB" for each in (ours, theirs)]
            )
            for name, (ours, theirs) in pairs.items()
            if ours and theirs
        ]
        if lines:
            columns = ["workload", "first result: Taper", ENGINE_NAMES[peer], "peak memory: Taper", ENGINE_NAMES[peer]]
            return "\n".join([header(columns), *lines])
    return ""


def write(suites: list[Suite]) -> str:
    """A section for each folder of workloads, whose details are from the first setting that it ran under."""
    blocks = []
    for name in dict.fromkeys(suite.name for suite in suites):
        first, *others = (suite for suite in suites if suite.name == name)
        blocks += [f"### {name}, {first.setting}", speeds(first, others), starts(first)]
    return "\n\n".join(filter(None, blocks)) + "\n"
