"""Runs each benchmark workload on the GPU, interpreted and compiled, and compares the results with the CPU's."""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

BENCH = Path(__file__).resolve().parents[2] / "bench"

# The inputs alternate, so that a graph's results cannot be those of the call that it was captured from.
DRIVER = """

def flattened(results):
    return list(results) if isinstance(results, tuple) else [results]


def compare_devices():
    torch.manual_seed(0)
    call = {callee}
    inputs = [make_inputs(variant) for variant in range(2)]
    expected = [flattened(call(*each)) for each in inputs]
    {move}
    moved = [({arguments}) for each in inputs]
    for turn in range({calls}):
        for result, wanted in zip(flattened(call(*moved[turn % 2])), expected[turn % 2], strict=True):
            assert result.is_cuda
            slack = {tolerance} * wanted.double().square().mean().sqrt().item()
            torch.testing.assert_close(result.cpu(), wanted, rtol={tolerance}, atol=slack)


with torch.no_grad():
    compare_devices()
"""


def program(text, calls):
    is_module = "def build(" in text
    arity = re.search(r"def make_inputs.*-> tuple\[(.*)\]", text)[1].count("Tensor")
    return text + DRIVER.format(
        callee="build().eval()" if is_module else "run",
        move="call.cuda()" if is_module else "",
        arguments="".join(f"each[{index}].cuda(), " for index in range(arity)),
        calls=calls,
        tolerance=1e-3 if is_module else 1e-4,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--taper", default="build/bin/taper")
    parser.add_argument("workloads", nargs="*", type=Path)
    args = parser.parse_args()
    failures = 0
    for path in args.workloads or sorted([*BENCH.glob("fusion/*.ts"), *BENCH.glob("models/*.ts")]):
        for mode, calls in (("off", 1), ("eager", 5)):
            with tempfile.NamedTemporaryFile("w", suffix=".ts") as file:
                print(program(path.read_text(), calls), file=file, flush=True)
                command = [args.taper, "run", f"--jit={mode}", "--verify", "--jit-stats", file.name]
                done = subprocess.run(command, capture_output=True, text=True)
            failures += done.returncode != 0
            verdict = "FAIL" if done.returncode else "ok"
            print(verdict, path.stem, f"--jit={mode}", done.stderr.strip(), flush=True)
    sys.exit(failures > 0)


if __name__ == "__main__":
    main()
