"""Writes a workload's data: `python -m benchlib.prepare data|onnx WORKLOAD FOLDER`.

`data` gives the inputs, the weights or the archive, the expected outputs and facts.json; `onnx` adds model.onnx.
"""

import functools
import json
import sys
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from typing import Any

from . import check
from .workload import SETS, Workload


def load(name: str, path: str | Path) -> Any:
    loader = SourceFileLoader(name, str(path))
    spec = spec_from_loader(name, loader)
    assert spec
    module = sys.modules[name] = module_from_spec(spec)
    loader.exec_module(module)
    return module


def scalar_data(program: Any) -> dict[str, Any]:
    sets = [program.make_inputs(i) for i in range(SETS)]
    expected = [program.run(*inputs) for inputs in sets]
    if sets != [program.make_inputs(i) for i in range(SETS)]:
        sys.exit("run changes its inputs")
    if any(check.same_value(expected[i], expected[i - 1]) for i in range(SETS)):
        sys.exit("two input sets give the same result")
    return {"arity": len(sets[0]), "expected": expected}


def settle_norms(model: Any, sets: list[Any]) -> None:
    """Gives norm layers uneven scales and true statistics.

    With their defaults a deep untrained network forgets its input, and a norm that was dropped
    or folded wrongly would go unnoticed.
    """
    from torch import nn

    for layer in model.modules():
        if isinstance(layer, nn.BatchNorm2d | nn.LayerNorm):
            layer.weight.uniform_(0.6, 1.1)
            layer.bias.uniform_(-0.1, 0.3)
        if isinstance(layer, nn.BatchNorm2d):
            layer.momentum = None
    model.train()
    for inputs in sets:
        model(*inputs)
    model.eval()


def tensor_data(workload: Workload, program: Any, folder: Path) -> dict[str, Any]:
    import torch
    from safetensors.torch import save_file

    torch.set_grad_enabled(False)
    torch.manual_seed(1)
    sets = [program.make_inputs(i) for i in range(SETS)]
    call = program.build() if workload.is_module else program.run
    if workload.is_module:
        if not workload.trains:
            settle_norms(call, sets)
        save_file(call.state_dict(), folder / "weights.safetensors")
    if workload.is_archive:
        archive = load("maker", workload.maker_path).make(sets)
        (folder / "model.pt").write_bytes(archive)
        call = functools.partial(program.run, torch.jit.load(folder / "model.pt"))
    expected = []
    for i, inputs in enumerate(sets):
        save_file({str(k): x.contiguous() for k, x in enumerate(inputs)}, folder / f"inputs{i}.safetensors")
        with torch.set_grad_enabled(workload.trains):
            result = call(*inputs)
        expected.append(result if isinstance(result, tuple) else (result,))
    named = {f"{i}.{k}": y.contiguous() for i, outputs in enumerate(expected) for k, y in enumerate(outputs)}
    save_file(named, folder / "expected.safetensors")
    tolerance = 1e-3 if workload.has_weights else 1e-4
    for i in range(SETS):
        if not any(check.difference(a.numpy(), b.numpy(), tolerance) for a, b in zip(expected[i], expected[i - 1])):
            sys.exit("two input sets give the same result")
    return {
        "arity": len(sets[0]),
        "outputs": len(expected[0]),
        "tuple": isinstance(result, tuple),
        "tolerance": tolerance,
    }


def export_onnx(workload: Workload, program: Any, folder: Path) -> None:
    import torch
    from safetensors.torch import load_file

    torch.set_grad_enabled(False)
    if workload.is_module:
        model = program.build()
        model.load_state_dict(load_file(folder / "weights.safetensors"))
    else:
        model = torch.nn.Module()
        model.forward = program.run
    model.eval()
    if workload.options.get("onnx") == "script":
        model = torch.jit.script(model)
    data = load_file(folder / "inputs0.safetensors")
    inputs = tuple(data[str(k)] for k in range(len(data)))
    partial = folder / "partial.onnx"
    torch.onnx.export(
        model,
        inputs,
        str(partial),
        dynamo=False,
        opset_version=20,
        input_names=[f"input{k}" for k in range(len(inputs))],
    )
    partial.rename(folder / "model.onnx")


def main(what: str, path: str, folder: str | Path) -> None:
    workload, folder = Workload(path), Path(folder)
    program = load("workload", workload.path)
    if what == "onnx":
        export_onnx(workload, program, folder)
    else:
        facts = tensor_data(workload, program, folder) if workload.has_tensors else scalar_data(program)
        (folder / "facts.json").write_text(json.dumps(facts))


if __name__ == "__main__":
    main(*sys.argv[1:])
