"""Restate each call as TorchScript archives, one scripted and one traced, for the program to load and run."""

import io
import linecache
import re
from collections.abc import Iterator
from itertools import count
from typing import Any

import torch

from .compare import Tolerance, difference
from .writer import Sample, Writer, flatten, tensors_in

MODULE = """class Call{number}(torch.nn.Module):
    def forward(self, {parameters}):
        return {expression}
"""
NUMBERS = count()


def module_for(expression: str, parameters: list[str], layer: Any) -> torch.nn.Module:
    number = next(NUMBERS)
    source = MODULE.format(
        number=number, parameters=", ".join(parameters), expression=re.sub(r"^layer\(", "self.layer(", expression)
    )
    name = f"<call {number}>"
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)  # The compiler reads it there.
    scope: dict[str, Any] = {"torch": torch, "__name__": __name__}
    exec(compile(source, name, "exec"), scope)
    module = scope[f"Call{number}"]()
    if layer is not None:
        module.layer = layer
    return module.eval()


def compiled(sample: Sample, lines: list[str]) -> Iterator[torch.jit.ScriptModule]:
    """Each of the two ways refuses some calls."""
    for traces in (False, True):
        scope = sample.run(lines[:-1])
        module = module_for(lines[-1].removeprefix("r = "), list(sample.variables), scope.get("layer"))
        inputs = tuple(scope[name] for name in sample.variables)
        try:
            yield torch.jit.trace(module, inputs, check_trace=False) if traces else torch.jit.script(module)
        except Exception:
            continue


class Archiver(Writer):
    most_samples = 8

    def __init__(self, device: str):
        super().__init__(device)
        self.seen: set[tuple[int, str]] = set()

    def add_values(self, sample: Sample, lines: list[str], leaves: dict[str, object], tolerance: Tolerance) -> None:
        for module in compiled(sample, lines):
            file = io.BytesIO()
            try:
                torch.jit.save(module, file)
            except RuntimeError:
                continue
            key = sample.number, module.code + str(len(list(module.modules())))
            if key in self.seen:
                continue
            self.seen.add(key)
            stored = sample.load(torch.frombuffer(bytearray(file.getvalue()), dtype=torch.uint8))
            calls = [f"model = torch.jit.load(io.BytesIO(bytes({stored}.tolist())))"]
            calls += [line for line in lines if "manual_seed" in line]
            calls.append(f"r = model({', '.join(sample.variables)})  # {lines[-1].removeprefix('r = ')}")
            if (found := same_leaves(sample, calls, leaves, tolerance)) is not None:
                super().add_values(sample, calls, found, tolerance)


def same_leaves(sample: Sample, lines: list[str], eager: dict[str, object], tolerance: Tolerance) -> dict | None:
    """What PyTorch gets from the archive, if its tensors are those of the plain call."""
    try:
        scope = sample.run(lines)
    except (RuntimeError, torch.jit.Error):
        return None
    leaves = flatten(scope["r"])
    for name in sample.variables:
        leaves |= flatten(scope[name], name)
    leaves = {label: value for label, value in leaves.items() if label in eager}
    return None if difference(tensors_in(leaves), tensors_in(eager), tolerance) else leaves
