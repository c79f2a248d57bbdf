"""Compares results with the reference. For tensors: `python -m benchlib.check GOT EXPECTED TOLERANCE`."""

import math
import sys
from typing import Any


def same_value(got: object, expected: object) -> bool:
    """Whether two nests of lists, tuples, numbers and strings agree, floats to rounding."""
    if isinstance(expected, list | tuple):
        return isinstance(got, list | tuple) and len(got) == len(expected) and all(map(same_value, got, expected))
    if isinstance(expected, float):
        return isinstance(got, float) and math.isclose(got, expected, rel_tol=1e-9)
    return type(got) is type(expected) and got == expected


def difference(got: Any, expected: Any, tolerance: float) -> str | None:
    """Says how two arrays differ, or returns None if they agree.

    A float may be off by `tolerance` times the sum of its own size and the array's typical size.
    """
    import numpy as np

    if (got.dtype, got.shape) != (expected.dtype, expected.shape):
        return f"is {got.dtype}{list(got.shape)}, not {expected.dtype}{list(expected.shape)}"
    if expected.dtype.kind == "f":
        typical = np.sqrt(np.mean(np.square(expected)))
        wrong = ~(np.abs(got - expected) <= tolerance * (np.abs(expected) + typical))
    else:
        wrong = got != expected
    if not wrong.any():
        return None
    first = np.argmax(wrong)
    return f"has {wrong.sum()} of {wrong.size} elements wrong, such as {got.flat[first]} for {expected.flat[first]}"


def main(got_path: str, expected_path: str, tolerance: str) -> None:
    from safetensors.numpy import load_file

    got = load_file(got_path)
    for name, expected in sorted(load_file(expected_path).items()):
        problem = difference(got[name], expected, float(tolerance)) if name in got else "is missing"
        if problem:
            input_set, output = name.split(".")
            sys.exit(f"output {output} of input set {input_set} {problem}")


if __name__ == "__main__":
    main(*sys.argv[1:])
