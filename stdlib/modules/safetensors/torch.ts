"""Reads and writes dictionaries of tensors."""


def load_file(filename: str, device: str = "cpu"):
    if device != "cpu":
        raise NotImplementedError(f"only the device 'cpu' is supported, not {device!r}")
    return _ops.safetensors.load(filename)


def save_file(tensors: dict, filename: str, metadata: dict | None = None):
    _ops.safetensors.save(tensors, filename, {} if metadata is None else metadata)
