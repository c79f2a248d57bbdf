"""The ways to start a backward pass."""
from .._support import _check
from .._tensor import Tensor
from . import _rules


def _tensor(value: Tensor): return value


def _each(given):
    if isinstance(given, Tensor):
        return (given,)
    return tuple([_tensor(each) for each in (given.values() if isinstance(given, dict) else given)])


def _seed(output, given):
    if given is None:
        _check(output.numel() == 1, "grad can be implicitly created only for scalar outputs")
        _check(output.is_floating_point(), "grad can be implicitly created only for real scalar outputs")
        return output.new_ones(output.shape)
    seed = _tensor(given)
    if seed.shape != output.shape:
        raise RuntimeError(f"Mismatch in shape: a gradient has the shape {seed.shape}, and its output {output.shape}")
    _check(seed.is_complex() == output.is_complex(), "a gradient must be complex if and only if its output is")
    return seed


def _run(outputs, seeds, inputs, accumulates, retain_graph, create_graph):
    given = [None] * len(outputs) if seeds is None else [seeds] if isinstance(seeds, Tensor) else list(seeds)
    if len(given) != len(outputs):
        raise RuntimeError(f"got {len(outputs)} tensors and {len(given)} gradients")
    for at in range(len(outputs)):
        if not outputs[at].requires_grad:
            raise RuntimeError(f"element {at} of tensors does not require grad and does not have a grad_fn")
    for each in inputs:
        _check(each.requires_grad, "One of the differentiated Tensors does not require grad")
    return _ops.tape.run(
        _rules, outputs, tuple([_seed(outputs[at], given[at]) for at in range(len(outputs))]), inputs, accumulates,
        bool(create_graph if retain_graph is None else retain_graph), bool(create_graph),
    )


def backward(
    tensors, grad_tensors=None, retain_graph: bool | None = None, create_graph: bool = False, grad_variables=None,
    inputs=None,
):
    wanted = () if inputs is None else _each(inputs)
    _check(inputs is None or len(wanted) > 0, "'inputs' argument to backward() cannot be empty.")
    seeds = grad_variables if grad_tensors is None else grad_tensors
    _run(_each(tensors), seeds, wanted, True, retain_graph, create_graph)


def _found(gradient, input, allows_none, makes_zeros):
    if gradient is not None:
        return _tensor(gradient)
    _check(allows_none, "One of the differentiated Tensors appears to not have been used in the graph. "
           "Set allow_unused=True if this is the desired behavior.")
    return input.new_zeros(input.shape) if makes_zeros else None


def grad(
    outputs, inputs, grad_outputs=None, retain_graph: bool | None = None, create_graph: bool = False,
    only_inputs: bool = True, allow_unused: bool | None = None, *, materialize_grads: bool = False,
):
    if materialize_grads and allow_unused is False:
        raise ValueError("Expected allow_unused to be True or not passed when materialize_grads=True")
    wanted = _each(inputs)
    if not wanted:
        raise ValueError("grad requires non-empty inputs.")
    found = _run(_each(outputs), grad_outputs, wanted, False, retain_graph, create_graph)
    allows_none = bool(allow_unused) or materialize_grads
    return tuple([
        _ops.static.doubt(_found(found[at], wanted[at], allows_none, materialize_grads)) for at in range(len(wanted))
    ])


class Variable:
    """The old spelling of a tensor that may require a gradient."""

    _included_ = ("Tensor",)

    @staticmethod
    def _create_(data: Tensor, requires_grad: bool = False): return data.detach().requires_grad_(requires_grad)
