"""Saves the results of a run as JSON, and reads those of several runs back as suites."""

import json
import re
import statistics
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

ENGINE_NAMES = {
    "taper": "Taper",
    "eager": "eager",
    "torchscript": "TorchScript",
    "inductor": "torch.compile",
    "ort": "ONNX Runtime",
    "numba": "numba",
    "cpython": "CPython",
}


class Setting(NamedTuple):
    """What has to be equal for two runs to measure the same thing."""

    device: str
    threads: int
    flags: str

    def __str__(self) -> str:
        parts = [
            "CUDA" if self.device == "cuda" else "",
            f"{self.threads} thread{'s' * (self.threads > 1)}",
            self.flags,
        ]
        return ", ".join(filter(None, parts))


class Row(NamedTuple):
    """One workload. It has a speed-up only if Taper and a peer both gave the right result."""

    measured: dict[str, dict[str, Any]]  # by engine, of those that succeeded
    statuses: dict[str, str]  # by engine, of all that were asked
    fastest_peer: str | None
    speedup: float | None
    processor: str


@dataclass
class Suite:
    """The workloads of one folder, under one setting."""

    name: str
    setting: Setting
    rows: dict[str, Row] = field(default_factory=dict)

    @property
    def mean(self) -> float | None:
        """The geometric mean of the speed-ups. With one missing it could flatter, so there is none."""
        speedups = [row.speedup for row in self.rows.values() if row.speedup]
        return statistics.geometric_mean(speedups) if len(speedups) == len(self.rows) else None


def processor() -> str:
    found = re.search(r"^model name\s*: (.+)$", Path("/proc/cpuinfo").read_text(), re.M)
    return found[1] if found else ""


def replace_file(path: Path, text: str) -> None:
    """Writes beside the file and renames, so that a failure leaves the old one whole."""
    if path.exists() and not path.is_file():
        path.write_text(text, encoding="utf-8")
        return
    partial = path.with_name(path.name + ".partial")
    try:
        partial.write_text(text, encoding="utf-8")
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def save(path: Path, setting: Setting, summary: dict[str, Any], records: list[dict[str, Any]]) -> None:
    run = setting._asdict() | {"processor": processor()} | summary | {"workloads": records}
    replace_file(path, json.dumps(run, indent=1) + "\n")


def row_of(record: dict[str, Any], run: dict[str, Any]) -> Row:
    statuses = {engine: result["status"] for engine, result in record["engines"].items()}
    measured = {engine: result for engine, result in record["engines"].items() if result["status"] == "ok"}
    return Row(measured, statuses, record["fastest_peer"], record["speedup"], run.get("processor", ""))


def load(paths: Iterable[str | Path]) -> list[Suite]:
    """The suites in the order that they first appear. A later result for a workload replaces an earlier one."""
    suites: dict[tuple[str, Setting], Suite] = {}
    for path in paths:
        try:
            run = json.loads(Path(path).read_text(encoding="utf-8"))
            setting = Setting(run["device"], int(run["threads"]), run.get("flags", ""))
            for record in run["workloads"]:
                folder, _, name = record["name"].partition("/")
                suites.setdefault((folder, setting), Suite(folder, setting)).rows[name] = row_of(record, run)
        except (AttributeError, IsADirectoryError, KeyError, TypeError, ValueError):
            raise ValueError(f"{path} is not a file that --json wrote") from None
    if not suites:
        raise ValueError("the results have no workload")
    return list(suites.values())
