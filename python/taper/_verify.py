"""Compares a scripted model with eager PyTorch."""

import copy
import dataclasses
from collections.abc import Mapping
from typing import Any

from ._making import script
from ._model import Model

_SEED = 0

Outputs = list[tuple[str, Any]]  # By the names of submodules, as their calls end. The model's own is last.


class DivergenceError(AssertionError):
    """`submodule` is the name of the first whose output differs. It is empty for the model itself."""

    def __init__(self, message: str, submodule: str) -> None:
        super().__init__(message)
        self.submodule = submodule


@dataclasses.dataclass(frozen=True)
class Agreement:
    outputs: int  # How many were compared.

    def __str__(self) -> str:
        return f"Taper agrees with eager PyTorch on {self.outputs} output{'' if self.outputs == 1 else 's'}"


def _kept(value: Any) -> Any:
    """A copy of the tensors in a value, since a later layer may write to them."""
    if hasattr(value, "detach"):
        return value.detach().clone()
    if isinstance(value, list | tuple):
        return [_kept(item) for item in value]
    return {key: _kept(item) for key, item in value.items()} if isinstance(value, dict) else value


def _difference(actual: Any, expected: Any, rtol: float | None, atol: float | None) -> str | None:
    import torch

    if dataclasses.is_dataclass(expected) and dataclasses.is_dataclass(actual):
        actual, expected = (
            {field.name: getattr(each, field.name) for field in dataclasses.fields(each)} for each in (actual, expected)
        )
    if isinstance(expected, list | tuple) and isinstance(actual, list | tuple):
        actual, expected = dict(enumerate(actual)), dict(enumerate(expected))
    if isinstance(expected, dict) and isinstance(actual, dict):
        if actual.keys() != expected.keys():
            return f"it has the items {list(actual)}, not {list(expected)}"
        found = ((key, _difference(actual[key], expected[key], rtol, atol)) for key in expected)
        return next((f"item {key!r}: {problem}" for key, problem in found if problem), None)
    if isinstance(expected, float) and isinstance(actual, float):
        actual, expected = torch.tensor(actual, dtype=torch.float64), torch.tensor(expected, dtype=torch.float64)
    if not isinstance(expected, torch.Tensor) or not isinstance(actual, torch.Tensor):
        # An object that stays in the program cannot be compared.
        agrees = (
            isinstance(actual, Model)
            or not torch.is_tensor(actual)
            and not torch.is_tensor(expected)
            and actual == expected
        )
        return None if agrees else f"it is {actual!r}, not {expected!r}"
    relative = absolute = 0.0
    if expected.is_floating_point() or expected.is_complex():
        relative = max(1e-3, 4 * torch.finfo(expected.dtype).eps) if rtol is None else rtol
        sizes = expected[expected.isfinite()].abs().double()
        absolute = atol if atol is not None else relative * float(sizes.square().mean().sqrt()) if len(sizes) else 0.0
    try:
        torch.testing.assert_close(actual, expected.cpu(), rtol=relative, atol=absolute, equal_nan=True)
    except AssertionError as error:
        return " ".join(str(error).split())
    return None


def _run_eagerly(model: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Outputs:
    import torch

    outputs: Outputs = []
    model = copy.deepcopy(model)
    for name, layer in model.named_modules() if isinstance(model, torch.nn.Module) else ():
        if name and not isinstance(layer, torch.jit.ScriptModule):
            layer.register_forward_hook(lambda _layer, _given, result, name=name: outputs.append((name, _kept(result))))
    with torch.random.fork_rng(devices=[]), torch.no_grad():
        torch.manual_seed(_SEED)
        outputs.append(("", model(*copy.deepcopy(args), **copy.deepcopy(kwargs))))
    return outputs


def _run_scripted(scripted: Model, args: tuple[Any, ...], kwargs: dict[str, Any], names: set[str]) -> Outputs:
    model = scripted.clone()
    recorder = model.library("_recording").Recorder(model, sorted(names))
    model.library("torch").manual_seed(_SEED)
    model.library("torch").set_grad_enabled(False)
    result = model(*copy.deepcopy(args), **copy.deepcopy(kwargs))
    return [*recorder.outputs, ("", result)]


def verify(
    model: Any,
    inputs: Any,
    kwargs: Mapping[str, Any] | None = None,
    *,
    rtol: float | None = None,
    atol: float | None = None,
) -> Agreement:
    """Calls copies of a model in eager PyTorch and in Taper, and raises `DivergenceError` if any outputs differ.

    The model is a module, a function or what `script` made of one. `inputs` is a tuple of arguments, or the only one.
    By default an element may be off by 1e-3 of its size plus its tensor's root mean square.
    """
    scripted = model if isinstance(model, Model) else script(model, jit="eager")
    if "__wrapped__" not in vars(scripted):
        raise TypeError("only a model that taper.script has made has an eager form to compare with")
    args, keywords = tuple(inputs) if isinstance(inputs, tuple | list) else (inputs,), dict(kwargs or {})
    expected = _run_eagerly(scripted.__wrapped__, args, keywords)
    # Recording changes what is compiled, so the model also runs without it.
    for wanted in (expected, expected[-1:]) if len(expected) > 1 else (expected,):
        names = {name for name, _ in wanted if name}
        waiting: dict[str, list[Any]] = {}
        for name, output in _run_scripted(scripted, args, keywords, names):
            waiting.setdefault(name, []).append(output)
        for name, output in wanted:
            # Some of the library's layers use a submodule's weights where PyTorch's call it.
            if waiting.get(name) and (problem := _difference(waiting[name].pop(0), output, rtol, atol)):
                subject = (
                    f"the submodule '{name}' is the first that diverges" if name else "the model's result diverges"
                )
                raise DivergenceError(f"{subject} from eager PyTorch: {problem}", name)
    return Agreement(len(expected))
