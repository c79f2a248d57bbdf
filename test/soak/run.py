"""Calls a model with sizes that keep changing, and checks that memory stays flat and that compiling comes to an end.

The workload checks each result itself. It is run for half of the calls and then for all, with --jit=blocking, which
compiles the same things every time. So the difference is what the second half has compiled.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

PROGRAM = Path(__file__).with_name("workloads.ts")
COMPILED = re.compile(r"(\d+) (?:regions|kernels,|native units)")
SLACK_MEGABYTES = 4
MOST_COMPILATIONS = {"infer": 80, "train": 700, "rebuild": 200}

# Each further version of a region takes twice the work to earn, so compiling slows down before it stops.
MOST_LATE_SHARE = 0.4
SETTLED_CALLS = 1_000_000


@dataclass
class Run:
    megabytes: list[float]
    compilations: int


def run(taper: str, workload: str, calls: int) -> Run:
    # The address sanitizer would hold freed memory back.
    sanitizer = os.environ.get("ASAN_OPTIONS", "") + ":quarantine_size_mb=0"
    done = subprocess.run(
        [taper, "run", "--jit=blocking", "--jit-stats", str(PROGRAM), workload, str(calls)],
        env={**os.environ, "ASAN_OPTIONS": sanitizer, "OMP_WAIT_POLICY": "passive"},
        capture_output=True,
        text=True,
    )
    if done.returncode != 0:
        sys.exit(f"{workload} ended with status {done.returncode}:\n{done.stderr}")
    return Run([int(line) / 1024 for line in done.stdout.split()], sum(map(int, COMPILED.findall(done.stderr))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("calls", type=int)
    parser.add_argument("--taper", default="build/bin/taper")
    parser.add_argument("--workload", choices=MOST_COMPILATIONS, default="infer")
    args = parser.parse_args()

    half, whole = (run(args.taper, args.workload, calls) for calls in (args.calls // 2, args.calls))
    quarter = len(whole.megabytes) // 4
    early, late = max(whole.megabytes[: 2 * quarter]), statistics.median(whole.megabytes[-quarter:])
    added = whole.compilations - half.compilations
    print(f"{args.workload}, {args.calls} calls: {early:.1f} MB early and {late:.1f} MB late")
    print(f"{whole.compilations} regions, kernels and native units, {added} of them in the second half")

    if late > early + SLACK_MEGABYTES:
        sys.exit("memory has grown")
    if not 0 < whole.compilations <= MOST_COMPILATIONS[args.workload]:
        sys.exit(f"expected from 1 to {MOST_COMPILATIONS[args.workload]} compilations")
    if added > (0 if args.calls >= SETTLED_CALLS else MOST_LATE_SHARE * half.compilations):
        sys.exit("compiling has not come to an end")


if __name__ == "__main__":
    main()
