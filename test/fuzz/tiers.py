"""Runs random programs about tensors, scalars or gradients, interpreted and compiled, and compares what they print.

With --python, the interpreter is also compared with PyTorch, and with --device cuda, with the CPU. Each failing program
is kept, and its path printed. It takes the device as its argument.
"""

import argparse
import itertools
import math
import os
import random
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import gradient_programs
import scalar_programs
import tensor_programs

PROGRAMS_IN_A_FILE = 25
NUMBER = re.compile(r"(-?\d+\.\d+(?:e[-+]\d+)?|-?\d+e[-+]\d+)")


def agree(got, expected, tolerance):
    """Only floats may differ, and those by little more than rounding."""
    if got == expected:
        return True
    ours, theirs = NUMBER.split(got), NUMBER.split(expected)
    return ours[::2] == theirs[::2] and all(
        math.isclose(float(a), float(b), rel_tol=tolerance, abs_tol=tolerance) for a, b in zip(ours[1::2], theirs[1::2])
    )


def difference(got, expected, tolerance):
    for ours, theirs in itertools.zip_longest(got.splitlines(), expected.splitlines(), fillvalue="nothing"):
        if not agree(ours, theirs, tolerance):
            start = max(len(os.path.commonprefix([ours, theirs])) - 40, 0)
            return f"printed {ours[start : start + 120]!r}, not {theirs[start : start + 120]!r}"
    return None


def without_remarks(text):
    return re.sub(r" #.*", "", text)


def run(command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    if done.returncode != 0:
        raise AssertionError(f"{command[:-2]} exited with {done.returncode}: {done.stderr[:300]}")
    return done.stdout, done.stderr


def check(args, texts):
    """Returns how many kernels or units were compiled, and how many calls raised."""
    with tempfile.NamedTemporaryFile("w", suffix=".ts", delete=False) as file:
        file.write(args.kind.PRELUDE + "".join(texts))
    try:
        interpreted, _ = run([args.taper, "run", "--jit=off", file.name, args.device])
        compiled, statistics = run(
            [args.taper, "run", "--jit=eager", "--verify", "--jit-stats", file.name, args.device]
        )
        assert interpreted.count("program ") == len(texts), "some programs did not run"
        assert not (fault := difference(compiled, interpreted, args.kind.TOLERANCE)), f"the compiled tier {fault}"
        if args.python or args.device != "cpu":
            expected, _ = run([*([args.python] if args.python else [args.taper, "run", "--jit=off"]), file.name, "cpu"])
            fault = difference(without_remarks(interpreted), without_remarks(expected), args.kind.TOLERANCE)
            assert not fault, f"the interpreter {fault}"
    except (AssertionError, subprocess.TimeoutExpired) as failure:
        raise AssertionError(f"{file.name}: {failure}") from None
    Path(file.name).unlink()
    compiled = re.search(rf"(\d+) {args.kind.COMPILED}", statistics)
    return int(compiled[1]) if compiled else 0, interpreted.count("raised ")


def check_file(args, first):
    """Returns the kernels compiled, the calls that raised and the faults, each in a file of its own if it can be."""
    numbers = range(first, min(first + PROGRAMS_IN_A_FILE, args.programs))
    seeds = {number: random.Random(f"{args.seed}.{number}") for number in numbers}
    texts = [args.kind.Program(rng, f"P{n}").text() for n, rng in seeds.items()]
    try:
        return *check(args, texts), []
    except AssertionError as failure:
        faults = []
        for text in texts:
            try:
                check(args, [text])
            except AssertionError as alone:
                faults.append(str(alone))
        return 0, 0, faults or [str(failure)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--taper", default="build/bin/taper")
    parser.add_argument("--python")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--scalars", dest="kind", action="store_const", const=scalar_programs, default=tensor_programs)
    parser.add_argument("--gradients", dest="kind", action="store_const", const=gradient_programs)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--programs", type=int, default=100)
    parser.add_argument("--jobs", type=int, default=1)
    args = parser.parse_args()
    os.environ.update(TAPER_CACHE_MB="0", OMP_WAIT_POLICY="passive")
    kernels = raised = failed = 0
    with ThreadPoolExecutor(args.jobs) as pool:
        firsts = range(0, args.programs, PROGRAMS_IN_A_FILE)
        for own_kernels, own_raised, faults in pool.map(lambda first: check_file(args, first), firsts):
            kernels, raised, failed = kernels + own_kernels, raised + own_raised, failed + len(faults)
            print("".join(f"{fault}\n" for fault in faults), end="", flush=True)
    print(f"{args.programs} programs, {kernels} {args.kind.COMPILED}, {raised} calls that raised, {failed} failures")
    # Programs that only raise, or that are never compiled, would agree whatever the compiler did.
    sys.exit(failed > 0 or kernels < args.programs or raised > args.kind.RAISES_PER_PROGRAM * args.programs)


if __name__ == "__main__":
    main()
