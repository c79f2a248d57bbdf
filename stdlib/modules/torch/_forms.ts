"""The forms that the checker derives from a function: in place, with `out=`, and with a factory's keywords."""
from ._devices import layout
from ._dtypes import can_cast
from ._tensor import Tensor


def _check_cast(result, target):
    if result.dtype is not target.dtype and not can_cast(result.dtype, target.dtype):
        raise RuntimeError(f"result type {result.dtype} can't be cast to the desired output type {target.dtype}")


def _check_beside(result, target):
    if _ops.tensor.device(result) != _ops.tensor.device(target):
        raise RuntimeError(f"Expected the output to be on {result.device}, but it is on {target.device}")


def _check_apart(target, operand):
    if isinstance(operand, Tensor) and _ops.tensor.overlap_partly(target, operand):
        raise RuntimeError("an input overlaps the tensor that is written to; clone() it first")


def _update(target, result, operand=None):
    _check_apart(target, operand)
    if _ops.tensor.sizes(result) != _ops.tensor.sizes(target):
        raise RuntimeError(
            f"output with shape {list(target.shape)} doesn't match the broadcast shape {list(result.shape)}"
        )
    _check_cast(result, target)
    _check_beside(result, target)
    _ops.tensor.assign(target, result)
    return target


def _store(result, *, out: Tensor | tuple | list | None = None):
    if out is None:
        return result
    if isinstance(result, Tensor):
        if not isinstance(out, Tensor):
            return _ops.static.reject("'out' must be a tensor, not {}", out)
        _check_cast(result, out)
        _check_beside(result, out)
        _check_untracked(result)
        return out.resize_(result.shape).copy_(result)
    if not isinstance(result, tuple) or isinstance(out, Tensor):
        return _ops.static.reject("a result of the type {} cannot be stored in {}", result, out)
    if len(out) != len(result):
        raise TypeError(f"'out' must be a tuple of {len(result)} tensors, not {len(out)}")
    stored = tuple([_store(result[index], out=out[index]) for index in range(len(out))])
    return _ops.static.derive(type(result), stored)


def _store_exactly(result, out, *inputs):
    """For the functions that neither convert their result nor write it over their inputs."""
    if out is None:
        return result
    if out.dtype is not result.dtype:
        raise RuntimeError(f"expected 'out' to have the dtype {result.dtype}, but it has {out.dtype}")
    if 0 in [out.stride(dim) for dim in range(out.dim()) if out.size(dim) > 1]:
        raise RuntimeError("more than one element of the written-to tensor refers to a single memory location")
    _check_unshared(out, *inputs)
    _check_unshared(out.resize_(result.shape), *inputs)
    return _store(result, out=out)


def _check_unshared(out, *inputs):
    for input in inputs:
        if out is input or out.numel() and input.data_ptr() == out.data_ptr() or _ops.tensor.overlap_partly(out, input):
            raise RuntimeError("an input overlaps the tensor that is written to; clone() it first")


def _check_untracked(result):
    if result.requires_grad and _ops.mode.tracks_gradients():
        raise RuntimeError("functions with out=... arguments don't support automatic differentiation")


def _into(out, result): return result if out is None else out.resize_(result.shape).copy_(result)


def _place(
    result, *, out: Tensor | None = None, layout: layout | None = None, device=None, requires_grad: bool = False,
    pin_memory: bool = False,
):
    placed = _into(out, result if device is None else result.to(device))
    return placed.requires_grad_() if requires_grad else placed
