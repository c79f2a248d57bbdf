"""What `--entry` calls the entry with, and how it describes the result."""
import dataclasses

import torch


def prepare(entry):
    """A class stands for an instance in evaluation mode."""
    torch.set_grad_enabled(False)
    if isinstance(entry, type):
        made = entry()
        return made.eval() if isinstance(made, torch.nn.Module) else made
    return entry


def tensor(dtype: str, sizes: list, strides: list):
    return torch.zeros((), dtype=_ops.dtype.named(dtype)).expand(sizes).clone().as_strided(sizes, strides)


def _parts(value):
    """The named parts of a container, or None."""
    if isinstance(value, dict):
        return [(f"[{key!r}]", item) for key, item in value.items()]
    if dataclasses.is_dataclass(value):
        return [("." + name, item) for name, item in _ops.static.attributes(value).items()]
    if hasattr(value, "_fields"):
        return [("." + name, item) for name, item in zip(value._fields, value)]
    if isinstance(value, (tuple, list)):
        return [(f"[{index}]", item) for index, item in enumerate(value)]
    return None


def _describe(name: str, value, lines: list):
    parts = None if isinstance(value, torch.Size) else _parts(value)
    if isinstance(value, torch.Tensor):
        lines.append((name, f"{str(value.dtype).removeprefix('torch.')}{list(value.shape)}"))
    elif parts:
        for suffix, item in parts:
            _describe(name + suffix, _ops.static.forget(item), lines)
    else:
        is_plain = value is None or parts is not None or isinstance(value, (int, float, str, torch.Size))
        lines.append((name, repr(value) if is_plain else type(value).__name__))


def describe(result):
    lines = []
    _describe("result", _ops.static.forget(result), lines)
    return lines
