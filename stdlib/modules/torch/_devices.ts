"""Where a tensor is, and how it is laid out."""


class device:
    def __init__(self, type: str | int | device, index: int | None = None):
        kind, _, number = (f"cuda:{type}" if isinstance(type, int) else str(type)).partition(":")
        if kind not in ("cpu", "cuda", "meta", "mps", "xla", "xpu") or number and not number.isdigit():
            raise RuntimeError(f"Expected one of cpu, cuda, meta, mps, xla, xpu at start of device string: {type}")
        self.type = kind
        self.index = int(number) if number else index

    def __eq__(self, other: device): return self.type == other.type and self.index == other.index
    def __hash__(self): return hash(str(self))
    def __str__(self): return self.type if self.index is None else f"{self.type}:{self.index}"

    def __repr__(self):
        return (
            f"device(type='{self.type}')" if self.index is None else f"device(type='{self.type}', index={self.index})"
        )


# In the order of rt::Device.
_CPU = 0
_GPU = 1


def _device_at(place):
    made = device.__new__(device)
    made.type, made.index = ("cpu", None) if place == _CPU else ("cuda", 0)
    return made


def _place_of(given: str | int | device | None, otherwise: int = _CPU):
    if given is None:
        return otherwise
    if isinstance(given, str) and (given == "cpu" or given == "cuda"):
        return _CPU if given == "cpu" else _GPU
    named = given if isinstance(given, device) else device(given)
    if named.type == "cpu":
        return _CPU
    if named.type != "cuda":
        raise RuntimeError(f"the device '{given}' is not available: Taper computes on the CPU and with CUDA")
    if named.index:
        raise RuntimeError(f"the device '{named}' is not available: Taper uses the first in CUDA_VISIBLE_DEVICES")
    return _GPU


def get_default_device(): return _device_at(_CPU)


def set_default_device(device):
    if _place_of(device) != _CPU:
        raise NotImplementedError("the default device is always the CPU; pass device= or call to()")


class layout:
    def __init__(self, name): self._name = name
    def __repr__(self): return f"torch.{self._name}"
    def __deepcopy__(self, memo): return self


class memory_format:
    def __init__(self, name): self._name = name
    def __repr__(self): return f"torch.{self._name}"
    def __deepcopy__(self, memo): return self


strided = layout("strided")
contiguous_format = memory_format("contiguous_format")
preserve_format = memory_format("preserve_format")
channels_last = memory_format("channels_last")
channels_last_3d = memory_format("channels_last_3d")


def _order(input, format: memory_format | None):
    """Strides in the order that the format asks for, or None for the contiguous one."""
    if format is None or format._name == "preserve_format":
        return input.stride()
    if format._name == "contiguous_format":
        return None
    rank = 4 if format._name == "channels_last" else 5
    if input.dim() != rank:
        raise RuntimeError(f"required rank {rank} tensor to use {format._name} format")
    return (rank, 1) + tuple(range(rank - 1, 1, -1))
