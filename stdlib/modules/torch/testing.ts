"""Assertions on tensors."""
from ._creation import as_tensor
from ._dtypes import bfloat16, float16, float32, float64, promote_types
from ._support import _as
from ._tensor import Tensor


def _tolerances(dtype):
    real = dtype.to_real()
    if real is float16 or real is bfloat16:
        return 1e-3 if real is float16 else 1.6e-2, 1e-5
    return (1.3e-6, 1e-5) if real is float32 else (1e-7, 1e-7) if real is float64 else (0.0, 0.0)


def _difference(actual, expected, rtol, atol, equal_nan, check_dtype):
    """What is wrong, or None."""
    if isinstance(actual, dict) and isinstance(expected, dict):
        if set(actual) != set(expected):
            return "The keys of the mappings do not match"
        return _difference(
            [actual[key] for key in actual], [expected[key] for key in actual], rtol, atol, equal_nan, check_dtype
        )
    if isinstance(actual, (list, tuple)) and isinstance(expected, (list, tuple)):
        if len(actual) != len(expected):
            return f"The length of the sequences mismatch: {len(actual)} != {len(expected)}"
        for index in range(len(actual)):
            if problem := _difference(
                _ops.static.forget(actual[index]),
                _ops.static.forget(expected[index]),
                rtol,
                atol,
                equal_nan,
                check_dtype,
            ):
                return f"{problem}\n\nThe failure occurred for item [{index}]"
        return None
    if actual is None or expected is None:
        return None if actual is expected else f"None mismatch: {actual} is not {expected}"
    if isinstance(actual, Tensor) != isinstance(expected, Tensor):
        raise TypeError(f"No comparison pair was able to handle inputs of type {type(actual)} and {type(expected)}.")
    a, b = [as_tensor(each, float64 if isinstance(each, float) else None) for each in (actual, expected)]
    return _tensor_difference(a.cpu(), b.cpu(), rtol, atol, equal_nan, check_dtype)


def _tensor_difference(a, b, rtol, atol, equal_nan, check_dtype):
    if a.shape != b.shape:
        return f"The values for attribute 'shape' do not match: {a.shape} != {b.shape}."
    if check_dtype and a.dtype is not b.dtype:
        return f"The values for attribute 'dtype' do not match: {a.dtype} != {b.dtype}."
    own, theirs = _tolerances(a.dtype), _tolerances(b.dtype)
    relative = max(own[0], theirs[0]) if rtol is None else rtol
    absolute = max(own[1], theirs[1]) if atol is None else atol
    common = promote_types(a.dtype, b.dtype)
    wrong = ~_as(a, common).isclose(_as(b, common), relative, absolute, equal_nan)
    count = int(wrong.sum())
    if count == 0:
        return None
    wide = promote_types(common, float64)
    gap = (_as(a, wide) - _as(b, wide)).abs().masked_fill(~wrong, 0)
    return (
        f"Tensor-likes are not close!\n\nMismatched elements: {count} / {a.numel()} ({count / a.numel():.1%})\n"
        f"Greatest absolute difference: {gap.max().item()} "
        f"(up to {absolute} and {relative} of the expected value allowed)"
    )


def assert_close(
    actual, expected, *, rtol: float | None = None, atol: float | None = None, equal_nan: bool = False,
    check_device: bool = True, check_dtype: bool = True, check_layout: bool = True, check_stride: bool = False,
    msg=None,
):
    if (rtol is None) != (atol is None):
        raise ValueError("Both 'rtol' and 'atol' must be either specified or omitted")
    problem = _difference(actual, expected, rtol, atol, equal_nan, check_dtype)
    if check_device and isinstance(actual, Tensor) and isinstance(expected, Tensor):
        if actual.device != expected.device:
            problem = f"The values for attribute 'device' do not match: {actual.device} != {expected.device}."
    if (
        check_stride
        and isinstance(actual, Tensor)
        and isinstance(expected, Tensor)
        and actual.stride() != expected.stride()
    ):
        problem = (
            problem or f"The values for attribute 'stride()' do not match: {actual.stride()} != {expected.stride()}."
        )
    if problem is not None:
        raise AssertionError(problem if msg is None else msg if isinstance(msg, str) else msg(problem))
