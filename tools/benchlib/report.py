"""Turns measurements into ratios and text."""

import statistics
from collections.abc import Iterator
from textwrap import indent
from typing import Any, NamedTuple

HEADER = f"{'':<32}{'per call':>11}{'first result':>14}{'peak memory':>13}{'round spread':>14}"


class Limits(NamedTuple):
    mean: float | None
    worst: float | None
    start: float | None
    memory: float | None


def duration(seconds: float) -> str:
    unit, scale = ("us", 1e-6) if seconds < 999.5e-6 else ("ms", 1e-3) if seconds < 999.5e-3 else ("s", 1.0)
    return f"{seconds / scale:#.3g}".rstrip(".") + " " + unit


def compare(name: str, engines: dict[str, Any]) -> dict[str, Any]:
    """One workload's record: its engines, the fastest peer, and Taper's speed-up over that peer."""
    times = {engine: result["seconds"] for engine, result in engines.items() if result["status"] == "ok"}
    taper = times.pop("taper", None)
    fastest = min(times, key=times.__getitem__, default=None)
    return {
        "name": name,
        "engines": engines,
        "fastest_peer": fastest,
        "speedup": times[fastest] / taper if taper and fastest else None,
    }


def block(record: dict[str, Any]) -> str:
    lines = [record["name"]]
    for engine, result in record["engines"].items():
        if result["status"] == "ok":
            label = engine if result["form"] == "plain" else f"{engine} ({result['form']})"
            rounds = result["rounds"]
            spread = f"{max(rounds) / min(rounds) - 1:.0%}" if len(rounds) > 1 else "-"
            mark = "  fastest peer" if engine == record["fastest_peer"] else ""
            if engine == "taper" and record["speedup"]:
                mark = f"  {record['speedup']:.2f}x over {record['fastest_peer']}"
            lines.append(
                f"  {label:<30}{duration(result['seconds']):>11}{duration(result['first_result_seconds']):>14}"
                f"{result['peak_bytes'] / 2**20:>9.0f} MiB{spread:>14}{mark}"
            )
        else:
            lines.append(
                f"  {engine:<30}" + (f"{'n/a':>11}  {result['reason']}" if "reason" in result else f"{'FAILED':>11}")
            )
        for form, error in result.get("errors", {}).items():
            lines.append(
                indent(
                    error if result["status"] == "failed" and form == "plain" else f"form {form} failed: {error}",
                    "      ",
                )
            )
    return "\n".join(lines)


def over_eager(records: list[dict[str, Any]], field: str, label: str, limit: float | None) -> Iterator[str]:
    """The workloads on which Taper's `field`, as a share of eager's, passes the limit."""
    for record in records if limit is not None else []:
        taper, eager = (record["engines"].get(engine, {}).get(field) for engine in ("taper", "eager"))
        if not eager:
            yield f"{record['name']} (no eager {label} to compare)"
        elif taper and taper / eager > limit:
            yield f"{record['name']} ({label} {taper / eager:.2f} of eager's)"


def conclude(records: list[dict[str, Any]], limits: Limits) -> tuple[dict[str, Any], str]:
    """The summary over all workloads, and the last line of the output."""
    failed = [
        f"{record['name']} ({engine})"
        for record in records
        for engine, result in record["engines"].items()
        if result["status"] == "failed"
    ]
    failed += [
        f"{record['name']} (no peer)"
        for record in records
        if not record["fastest_peer"] and (limits.mean or limits.worst)
    ]
    failed += over_eager(records, "first_result_seconds", "first result", limits.start)
    failed += over_eager(records, "peak_bytes", "memory", limits.memory)
    ratios = {record["name"]: record["speedup"] for record in records if record["speedup"]}
    summary: dict[str, Any] = {"geometric_mean": None, "worst": None, "failed": failed, "passed": not failed}
    line = f"{len(records)} workloads, no speed-up to report"
    if ratios:
        worst = min(ratios, key=ratios.__getitem__)
        mean = statistics.geometric_mean(ratios.values())
        summary |= {"geometric_mean": mean, "worst": ratios[worst]}
        line = (
            f"speed-up over the fastest peer on {len(ratios)} of {len(records)} workloads: "
            f"geometric mean {mean:.2f}x, worst {ratios[worst]:.2f}x ({worst})"
        )
        for label, ratio, floor in (("mean", mean, limits.mean), ("worst", ratios[worst], limits.worst)):
            if floor is not None and ratio < floor:
                summary["passed"] = False
                line += f"; {label} BELOW {floor:g}x"
    if failed:
        line += "; FAILED: " + ", ".join(failed)
    return summary, line
