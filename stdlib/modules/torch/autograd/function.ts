"""Operators whose derivatives the program writes."""
from functools import wraps

from _attribute_bag import AttributeBag

from .._grad_mode import no_grad
from .._support import _is_inexact
from .._tensor import Tensor


def _any(value): return _ops.static.forget(value)
def _tensor(value: Tensor): return value
def _tensor_or_none(value: Tensor | None): return _ops.static.doubt(value)
def _is_among(tensor, others): return any([tensor is other for other in others])


class FunctionCtx(AttributeBag):
    def __init__(self, backward, arguments):
        super().__init__()
        self.needs_input_grad = tuple([isinstance(each, Tensor) and each.requires_grad for each in arguments])
        self._backward = backward
        self._takes_tensor = [isinstance(each, Tensor) for each in arguments]
        self._saved = ()
        self._dirty = ()
        self._constant = ()
        self._makes_zeros = True

    @property
    def saved_tensors(self): return tuple([_tensor_or_none(each) for each in self._saved])

    def save_for_backward(self, *tensors):
        for each in tensors:
            if each is not None and not isinstance(each, Tensor):
                raise TypeError("save_for_backward can only save tensors and None")
        self._saved = tensors

    def mark_dirty(self, *tensors): self._dirty = tensors
    def mark_non_differentiable(self, *tensors): self._constant = tensors
    def set_materialize_grads(self, value: bool): self._makes_zeros = value

    def _record(self, arguments, results):
        """The tape keeps the saved tensors. Kept here, an output would be part of a cycle through its own history."""
        given = list(results)
        self._is_output = [
            isinstance(each, Tensor) and _is_inexact(each) and not _is_among(each, self._constant) for each in given
        ]
        self._fillers = [
            (each.shape, each.dtype, each.device) if isinstance(each, Tensor) else None for each in given
        ]
        self._is_saved = [each is not None for each in self._saved]
        saved = [_tensor(each) for each in self._saved if each is not None]
        outputs = []
        for at in range(len(given)):
            if not isinstance(given[at], Tensor):
                continue
            old = _tensor(given[at])
            is_dirty = _is_among(old, self._dirty)
            if is_dirty and old.is_leaf and old.requires_grad:
                raise RuntimeError("a leaf Variable that requires grad has been used in an in-place operation.")
            output = old if is_dirty else old.detach()
            if is_dirty or not _is_among(old, arguments):
                saved = [output if each is old else each for each in saved]
            given[at] = _any(output)
            if self._is_output[at]:
                outputs.append(output)
        self._saved = self._dirty = self._constant = ()
        inputs = tuple([_tensor(each) for each in arguments if isinstance(each, Tensor)])
        _ops.tape.function(self, inputs, tuple(outputs), tuple(saved))
        return given

    def _differentiate(self, gradients, outputs, inputs, saved):
        flowing, kept = list(gradients)[::-1], list(saved)[::-1]
        given = [flowing.pop() if is_output else None for is_output in self._is_output]
        for at, filler in enumerate(self._fillers):
            if given[at] is None and filler is not None and self._makes_zeros:
                given[at] = _any(_tensor(outputs[0]).new_zeros(filler[0], dtype=filler[1]).to(filler[2]))
        self._saved = tuple([kept.pop() if is_saved else None for is_saved in self._is_saved])
        try:
            returned = self._backward(self, *given)
        finally:
            self._saved = ()
        results = list(returned) if isinstance(returned, tuple) else [returned]
        count = len(self._takes_tensor)
        if len(results) < count or any([each is not None for each in results[count:]]):
            raise RuntimeError(f"backward returned {len(results)} gradients for {count} inputs")
        for at in range(count):
            if results[at] is not None and not self._takes_tensor[at]:
                raise RuntimeError(f"backward returned a gradient for input {at + 1}, which is not a tensor")
        found = [results[at] for at in range(count) if self._takes_tensor[at]]
        for at in range(len(found)):
            _check_fits(found[at], _tensor(inputs[at]), at)
        return tuple(found)


def _check_fits(gradient, input, at):
    if gradient is None:
        return
    if not isinstance(gradient, Tensor):
        raise TypeError(f"expected Tensor or None for the gradient at index {at}")
    extra = gradient.dim() - input.dim()
    if extra < 0 or any([input.size(dim) not in (1, gradient.size(dim + extra)) for dim in range(input.dim())]):
        raise RuntimeError(f"backward returned the size {list(gradient.shape)} for tensor {at}, of {list(input.shape)}")


class Function:
    @staticmethod
    def backward(ctx, *gradients):
        raise NotImplementedError("You must implement the backward method for your custom autograd.Function")

    @classmethod
    def apply(cls, *args, **kwargs):
        arguments = _any((*args, *kwargs.values()))
        ctx = FunctionCtx(cls.backward, arguments)
        with no_grad():
            if hasattr(cls, "setup_context"):
                result = cls.forward(*args, **kwargs)
                cls.setup_context(ctx, arguments, result)
            else:
                result = cls.forward(ctx, *args, **kwargs)
        if not _ops.mode.records() or not any(ctx.needs_input_grad):
            return result
        if isinstance(result, tuple):
            return tuple(ctx._record(arguments, _any(result)))
        return _tensor(ctx._record(arguments, [_any(result)])[0]) if isinstance(result, Tensor) else result


class _Final(Function):
    @staticmethod
    def forward(ctx, gradient): return gradient

    @staticmethod
    def backward(ctx, gradient):
        raise RuntimeError("trying to differentiate twice a function that was marked with @once_differentiable")


def _final(gradient):
    return _Final.apply(gradient.detach().requires_grad_()) if isinstance(gradient, Tensor) else gradient


def once_differentiable(backward):
    @wraps(backward)
    def wrapper(ctx, *gradients):
        with no_grad():
            results = _any(backward(ctx, *gradients))
        if not _ops.mode.records() or not any([each is not None and each.requires_grad for each in gradients]):
            return results
        return _any(tuple([_final(each) for each in results]) if isinstance(results, tuple) else _final(results))

    return wrapper
