"""Reads and writes dictionaries of tensors. Files are mapped, so only what is used is read."""
import os

from torch._devices import _CPU, _place_of


def load_file(filename, device="cpu"):
    tensors = _ops.safetensors.load(os.fspath(filename))
    if _place_of(device) != _CPU:
        for name in tensors:
            tensors[name] = tensors[name].to(device)
    return tensors


def save_file(tensors: dict, filename, metadata: dict | None = None):
    _ops.safetensors.save(tensors, os.fspath(filename), {} if metadata is None else metadata)


def load(data: bytes): return _ops.safetensors.load(data)


def save(tensors: dict, metadata: dict | None = None):
    return _ops.safetensors.encode(tensors, {} if metadata is None else metadata)


def _aliases(state):
    """For each key whose tensor is that of an earlier key, as tied weights are, the earlier key."""
    first, aliases = {}, {}
    for key in sorted(state):
        tensor = state[key]
        earliest = first.setdefault((tensor.data_ptr(), tensor.shape, tensor.stride()), key)
        if earliest != key and tensor.numel():
            aliases[key] = earliest
    return aliases


def save_model(model, filename, metadata: dict | None = None, force_contiguous: bool = True):
    state = model.state_dict()
    aliases = _aliases(state)
    kept = {key: tensor.contiguous() for key, tensor in state.items() if key not in aliases}
    save_file(kept, filename, {**aliases, **(metadata or {})})


def load_model(model, filename, strict: bool = True, device="cpu"):
    state = load_file(filename, device)
    for key, earliest in _aliases(model.state_dict()).items():
        for given, absent in ((key, earliest), (earliest, key)):
            if given in state and absent not in state:
                state[absent] = state[given]
    missing, unexpected = model.load_state_dict(state, strict)
    return set(missing), unexpected
