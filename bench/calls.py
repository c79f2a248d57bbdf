"""Times a trivial tensor call from Python, beside eager PyTorch and TorchScript."""

import statistics
import time
import timeit
import warnings
from collections.abc import Callable
from typing import Any

import taper
import torch

BATCH = 20_000


def add_one(x: torch.Tensor) -> torch.Tensor:
    return x + 1


class AddOne(torch.nn.Module):
    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return x + 1


def report(label: str, function: Callable[[Any], Any], given: Any) -> None:
    """The median of 21 batches, after a second of warming up."""
    assert function(given).tolist() == [2, 3, 4, 5]
    timer, start = timeit.Timer("function(given)", globals={"function": function, "given": given}), time.monotonic()
    while time.monotonic() - start < 1:
        timer.timeit(BATCH)
    print(f"{label:44} {statistics.median(timer.repeat(21, BATCH)) / BATCH * 1e6:6.2f} us")


def main() -> None:
    warnings.simplefilter("ignore")
    x = torch.tensor([1.0, 2.0, 3.0, 4.0])
    report("Python, a function", taper.script(add_one), x)
    report("Python, an nn.Module", taper.script(AddOne()), x)
    report("Python, a function on a NumPy array", taper.script(add_one), x.numpy())
    report("eager PyTorch, a function", add_one, x)
    report("eager PyTorch, an nn.Module", AddOne(), x)
    report("TorchScript, a function", torch.jit.script(add_one), x)
    report("TorchScript, an nn.Module", torch.jit.script(AddOne()), x)


if __name__ == "__main__":
    main()
