"""The properties of tensors, devices, modes, and the language's own operators."""
import warnings

import torch
from torch import Tensor

from .._script import Error, Future
from .._types import _number_of
from ._transformers import _Nested, _padded


def prim_dtype(x): return _number_of(_padded(x).dtype)
def prim_device(x): return _padded(x).device
def prim_requires_grad(x): return _padded(x).requires_grad
def prim_is_nested(x): return isinstance(x, _Nested)
def prim_is_cpu(x): return _padded(x).is_cpu
def prim_is_cuda(x): return _padded(x).is_cuda
def prim_is_sparse(x): return False
def prim_layout(x): return 0
def prim_data(x: Tensor): return x.data
def prim_grad(x: Tensor): return x.grad
def prim_shape(x: Tensor): return list(x.shape)
def prim_itemsize(x: Tensor): return x.itemsize
def prim_nbytes(x: Tensor): return x.nbytes
def prim_tolist(x): return x.tolist() if isinstance(x, Tensor) else x._taper_0_tolist()
def prim_type(place: torch.device): return place.type
def prim_index(place: torch.device): return place.index
def prim_id(x): return 0 if x is None else id(x)
def prim_min(a, b=None): return min(a) if b is None else _promoted(a if a < b else b, a, b)
def prim_max(a, b=None): return max(a) if b is None else _promoted(a if a > b else b, a, b)
def prim_rangelist(count: int): return list(range(count))
def prim_unchecked_unwrap_optional(x): return x
def _promoted(chosen, a, b): return float(chosen) if isinstance(a, float) or isinstance(b, float) else chosen


def prim_NumToTensor(x: int | float | complex):
    if isinstance(x, int):
        return torch.full((), x)
    return torch.full((), x, dtype=torch.float64 if isinstance(x, float) else torch.complex128)


def prim_RaiseException(message: str, kind: str | None = None):
    raise Error(message if kind is None else f"{kind}: {message}")


def aten__unwrap_optional(x):
    if x is None:
        raise RuntimeError("Unwrapping null optional")
    return x


def aten__assert(condition, message: str):
    if not condition:
        raise Error(f"AssertionError: {message}")


def aten_device(name: str, index: int | None = None): return torch.device(name, index)
def aten_warn(message: str, stacklevel: int = 2): warnings.warn(message)
def aten_wait(future: Future): return future.wait()
def prim_awaitable_nowait(value): return Future(value)
def profiler__record_function_enter(name: str, details: str | None = None): return torch.empty(0)
def profiler__record_function_exit(record): pass
def aten_get_autocast_dtype(kind: str): return _number_of(torch.bfloat16 if kind == "cpu" else torch.float16)
def aten_is_scripting(): return True
def aten_has_torch_function(*values): return False
def aten_is_grad_enabled(): return torch.is_grad_enabled()
def aten_set_grad_enabled(mode: bool): _ops.mode.track_gradients(mode)
def aten_is_autocast_enabled(kind: str = "cuda"): return False
def aten_is_autocast_cpu_enabled(): return False
def aten_manual_seed(seed: int): torch.manual_seed(seed)


prim_is_meta = prim_is_mkldnn = prim_is_mps = prim_is_quantized = prim_is_sparse_csr = prim_is_xpu = prim_is_sparse
prim_is_ipu = prim_is_maia = prim_is_mtia = prim_is_vulkan = prim_is_xla = prim_is_sparse
prim_awaitable_wait = aten_wait
profiler__record_function_enter_new = profiler__record_function_enter
