"""Runs the random programs of programs.py interpreted and compiled, and compares everything that they print.

With --python, the interpreter is also compared with PyTorch. Each failing program is kept, and its path printed.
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

from programs import PRELUDE, Program

PROGRAMS_IN_A_FILE = 25
NUMBER = re.compile(r"(-?\d+\.\d+(?:e[-+]\d+)?|-?\d+e[-+]\d+)")


def agree(got, expected):
    """Only floats may differ, and those by little more than rounding."""
    if got == expected:
        return True
    ours, theirs = NUMBER.split(got), NUMBER.split(expected)
    return ours[::2] == theirs[::2] and all(
        math.isclose(float(a), float(b), rel_tol=1e-4, abs_tol=1e-4) for a, b in zip(ours[1::2], theirs[1::2])
    )


def difference(got, expected):
    for ours, theirs in itertools.zip_longest(got.splitlines(), expected.splitlines(), fillvalue="nothing"):
        if not agree(ours, theirs):
            start = max(len(os.path.commonprefix([ours, theirs])) - 40, 0)
            return f"printed {ours[start : start + 120]!r}, not {theirs[start : start + 120]!r}"
    return None


def without_strides(text):
    return re.sub(r" #.*", "", text)


def run(command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    if done.returncode != 0:
        raise AssertionError(f"{command[:-1]} exited with {done.returncode}: {done.stderr[:300]}")
    return done.stdout, done.stderr


def check(args, texts):
    """Returns how many kernels were compiled, and how many calls raised."""
    with tempfile.NamedTemporaryFile("w", suffix=".ts", delete=False) as file:
        file.write(PRELUDE + "".join(texts))
    try:
        interpreted, _ = run([args.taper, "run", "--jit=off", file.name])
        compiled, statistics = run([args.taper, "run", "--jit=eager", "--verify", "--jit-stats", file.name])
        assert interpreted.count("program ") == len(texts), "some programs did not run"
        assert not (fault := difference(compiled, interpreted)), f"the compiled tier {fault}"
        if args.python:
            expected, _ = run([args.python, file.name])
            fault = difference(without_strides(interpreted), without_strides(expected))
            assert not fault, f"the interpreter {fault}"
    except (AssertionError, subprocess.TimeoutExpired) as failure:
        raise AssertionError(f"{file.name}: {failure}") from None
    Path(file.name).unlink()
    return int(re.search(r"(\d+) kernels", statistics)[1]), interpreted.count("raised ")


def check_file(args, first):
    """Returns the kernels compiled, the calls that raised and the faults, each in a file of its own if it can be."""
    numbers = range(first, min(first + PROGRAMS_IN_A_FILE, args.programs))
    seeds = {number: random.Random(f"{args.seed}.{number}") for number in numbers}
    texts = [f"torch.manual_seed({n})\n{Program(rng, f'P{n}').text()}" for n, rng in seeds.items()]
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
    print(f"{args.programs} programs, {kernels} kernels, {raised} calls that raised, {failed} failures")
    # Programs that only raise, or that are never compiled, would agree whatever the compiler did.
    sys.exit(failed > 0 or kernels < args.programs or raised > args.programs)


if __name__ == "__main__":
    main()
