"""State of the process that tensors depend on."""

_printing = {"precision": 4, "threshold": 1000, "edgeitems": 3, "linewidth": 80}


def set_num_threads(count: int, /): _ops.threads.set(count)
def get_num_threads(): return _ops.threads.count()
def is_autocast_enabled(device_type: str = "cuda", /): return False


def set_printoptions(
    precision: int | None = None, threshold: int | float | None = None, edgeitems: int | None = None,
    linewidth: int | None = None, profile: str | None = None, sci_mode: bool | None = None,
):
    if profile in ("default", "short", "full"):
        is_short = profile == "short"
        _printing.update(precision=2 if is_short else 4, threshold=1e999 if profile == "full" else 1000,
                         edgeitems=2 if is_short else 3, linewidth=80)
    given = {"precision": precision, "threshold": threshold, "edgeitems": edgeitems, "linewidth": linewidth}
    _printing.update({name: value for name, value in given.items() if value is not None})
    _ops.mode.set_printing(
        _printing["precision"], float(_printing["threshold"]), _printing["edgeitems"], _printing["linewidth"], sci_mode
    )


# These ask for what Taper does anyway, or tune what it does not have.
def set_num_interop_threads(count: int, /): pass
def set_float32_matmul_precision(precision: str): pass
def use_deterministic_algorithms(mode: bool, *, warn_only: bool = False): pass


@_ops.transparent
def compile(model=None, **options):
    return _unchanged if model is None else model


def _unchanged(model): return model


def _assert(condition, message):
    assert condition, message


def _check(cond: bool, message=None):
    if not cond:
        raise RuntimeError("Expected cond to be True, but got False." if message is None else str(message()))
