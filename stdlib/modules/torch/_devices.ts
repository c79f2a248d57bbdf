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


def _cpu():
    made = device.__new__(device)
    made.type, made.index = "cpu", None
    return made


def _check_device(given: str | int | device | None):
    if given is not None and given != "cpu" and (given if isinstance(given, device) else device(given)).type != "cpu":
        raise RuntimeError(f"the device '{given}' is not available: Taper computes on the CPU")


def get_default_device(): return _cpu()
def set_default_device(device): _check_device(device)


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
