"""Mixed precision. It is accepted where PyTorch would leave it off: when disabled, or for an absent device."""
from contextlib import ContextDecorator


class autocast(ContextDecorator):
    def __init__(self, device_type: str, dtype=None, enabled: bool = True, cache_enabled: bool | None = None):
        is_present = device_type == "cpu" or device_type == "cuda" and _ops.cuda.is_available()
        if enabled and is_present and (dtype is None or dtype.is_floating_point and dtype.itemsize == 2):
            raise NotImplementedError("autocast is not supported; convert the model with .to(dtype)")

    def __enter__(self): return self
    def __exit__(self, kind, value, traceback): pass
