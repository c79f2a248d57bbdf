"""Sums of products over any dimensions, each reduced to batched matrix products."""
from ._forms import _store as _finish_
from ._statistics import _root
from ._support import _check, _narrowed, _product, _widened
from ._tensor import Tensor
from ._views import _distinct_dims

# Each dimension has a label: a letter's code, or for those under an ellipsis their negative place from its end.
_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"


def _labels(term, spanned):
    """The labels of the dimensions of one term, whose ellipsis stands for `spanned` of them."""
    before, ellipsis, after = term.partition("...")
    for letter in before + after:
        if letter not in _LETTERS:
            raise RuntimeError(f"einsum(): invalid subscript {letter!r} in {term!r}")
    return [ord(each) for each in before] + list(range(-spanned if ellipsis else 0, 0)) + [ord(each) for each in after]


def _labelled(operand, term):
    """The operand and its labels, with a diagonal in place of the dimensions that repeat one."""
    labels = _labels(term, operand.dim() - len(term.replace("...", "")))
    if len(labels) != operand.dim():
        raise RuntimeError(f"einsum(): the subscripts {term!r} do not fit an operand of {operand.dim()} dimensions")
    for dim in range(len(labels) - 1, 0, -1):
        first = labels.index(labels[dim])
        if first < dim:
            _check(operand.size(first) == operand.size(dim), "einsum(): a repeated subscript has two sizes")
            operand = operand.diagonal(0, first, dim).movedim(-1, first)
            labels = labels[:dim] + labels[dim + 1:]
    return operand, labels


def _output_labels(inputs, arrow, output, every):
    spanned = -min(every + [0])
    if not arrow:
        return list(range(-spanned, 0)) + [ord(letter) for letter in _LETTERS if inputs.count(letter) == 1]
    labels = _labels(output, spanned)
    for label in labels:
        _check(label in every, "einsum(): an output subscript appears in no operand")
        _check(labels.count(label) == 1, "einsum(): an output subscript appears more than once")
    return labels


def _sum_except(operand, labels, kept):
    summed = [dim for dim in range(len(labels)) if labels[dim] not in kept]
    if not summed:
        return operand, labels
    return operand.sum(summed), [label for label in labels if label in kept]


def _sizes_of(operand, labels, wanted):
    return [operand.size(labels.index(label)) if label in labels else 1 for label in wanted]


def _arranged(operand, labels, order):
    """A view with the dimensions in this order, and the size 1 for each label that the operand lacks."""
    present = operand.permute([labels.index(label) for label in order if label in labels])
    return present.view(_sizes_of(operand, labels, order))


def _as_matrices(operand, labels, batch, rows, columns):
    matrix = [_product(_sizes_of(operand, labels, rows)), _product(_sizes_of(operand, labels, columns))]
    return _arranged(operand, labels, batch + rows + columns).reshape(_sizes_of(operand, labels, batch) + matrix)


def _contract(left, left_labels, right, right_labels, kept):
    """The product, summed over the labels that are not kept, and its labels. Those in common have equal sizes."""
    batch = [label for label in left_labels if label in right_labels and label in kept]
    summed = [label for label in left_labels if label not in kept]
    rows = [label for label in left_labels if label not in right_labels]
    columns = [label for label in right_labels if label not in left_labels]
    labels = batch + rows + columns
    if not summed:
        return _arranged(left, left_labels, labels) * _arranged(right, right_labels, labels), labels
    product = _as_matrices(left, left_labels, batch, rows, summed) @ _as_matrices(
        right, right_labels, batch, summed, columns
    )
    return product.view(_sizes_of(left, left_labels, batch + rows) + _sizes_of(right, right_labels, columns)), labels


def _without_stretched(operand, labels, sizes):
    """Drops the dimensions of the size 1 that broadcast to another."""
    for dim in range(len(labels) - 1, -1, -1):
        if operand.size(dim) != sizes[labels[dim]]:
            _check(operand.size(dim) == 1, "einsum(): the operands' sizes for one subscript do not broadcast")
            operand, labels = operand.select(dim, 0), labels[:dim] + labels[dim + 1:]
    return operand, labels


def _einsum(equation, operands):
    inputs, arrow, output = equation.replace(" ", "").partition("->")
    terms = inputs.split(",")
    if len(terms) != len(operands):
        raise RuntimeError(f"einsum(): the equation has {len(terms)} operands, but {len(operands)} were given")
    pairs = [_labelled(operands[index], terms[index]) for index in range(len(terms))]
    sizes = {}
    for operand, labels in pairs:
        for dim in range(len(labels)):
            if sizes.get(labels[dim], 1) == 1:
                sizes[labels[dim]] = operand.size(dim)
    wanted = _output_labels(inputs, arrow, output, [label for _, labels in pairs for label in labels])
    factors = [_without_stretched(operand, labels, sizes) for operand, labels in pairs]
    result, held = factors[0]
    for index in range(1, len(factors)):
        later = [label for _, labels in factors[index + 1:] for label in labels]
        other, other_labels = factors[index]
        # PyTorch sums what only one side has with sum(), which widens integers.
        result, held = _sum_except(result, held, wanted + later + other_labels)
        other, other_labels = _sum_except(other, other_labels, wanted + later + held)
        result, held = _contract(result, held, other, other_labels, wanted + later)
    if not [label for label in held if label not in wanted]:
        return _arranged(result, held, wanted)
    summed = [dim for dim in range(len(held)) if held[dim] not in wanted]
    return _arranged(result.sum(summed), [label for label in held if label in wanted], wanted)


def _spelt(subscripts):
    for each in subscripts:
        if isinstance(each, int) and not 0 <= each < len(_LETTERS):
            raise ValueError(f"einsum(): the subscript {each} is not in the range [0, {len(_LETTERS)})")
    return "".join([_LETTERS[each] if isinstance(each, int) else "..." for each in subscripts])


def einsum(equation: str | Tensor, *operands):
    if len(operands) == 0:
        raise ValueError("einsum(): must specify the equation and at least one operand")
    first = operands[0]
    if isinstance(equation, str):
        return _einsum(equation, first if isinstance(first, (tuple, list)) else operands)
    # Each operand is followed by a list of numbers for subscripts, and one more list may name the output's.
    tensors = [equation] + [each for each in operands if isinstance(each, Tensor)]
    terms = [_spelt(each) for each in operands if not isinstance(each, Tensor)]
    return _einsum("->".join([",".join(terms[:len(tensors)])] + terms[len(tensors):]), tensors)


def _paired_dims(dims):
    if isinstance(dims, Tensor):
        return _paired_dims(int(dims)) if dims.numel() == 1 else ([int(x) for x in dims[0]], [int(x) for x in dims[1]])
    if isinstance(dims, int):
        _check(dims >= 0, "tensordot expects dims >= 0")
        return list(range(-dims, 0)), list(range(dims))
    return list(dims[0]), list(dims[1])


def tensordot(a: Tensor, b: Tensor, dims: Tensor | int | tuple | list = 2):
    _check(not isinstance(dims, int) or dims <= min(a.dim(), b.dim()), "tensordot: dims is more than a tensor has")
    of_a, of_b = _paired_dims(dims)
    _check(len(of_a) == len(of_b), "tensordot: both lists of dimensions must have the same length")
    _check(a.dtype is b.dtype, "tensordot: both inputs must have the same dtype")
    left, right = _distinct_dims(a, of_a), _distinct_dims(b, of_b)
    for index in range(len(left)):
        size_a, size_b = a.size(left[index]), b.size(right[index])
        if size_a != size_b and size_a != 1 and size_b != 1:
            raise RuntimeError(f"tensordot: contracted dimensions must match, but have the sizes {size_a} and {size_b}")
        if size_a != size_b:
            a, b = a.sum(left[index], True, dtype=a.dtype), b.sum(right[index], True, dtype=b.dtype)
    a_labels = list(range(a.dim()))
    b_labels = [left[right.index(dim)] if dim in right else a.dim() + dim for dim in range(b.dim())]
    return _contract(a, a_labels, b, b_labels, [label for label in a_labels + b_labels if label not in left])[0]


def cdist(x1: Tensor, x2: Tensor, p: int | float = 2.0, compute_mode: str = "use_mm_for_euclid_dist_if_necessary"):
    if compute_mode not in ("use_mm_for_euclid_dist_if_necessary", "use_mm_for_euclid_dist",
                            "donot_use_mm_for_euclid_dist"):
        raise ValueError(f"{compute_mode} is not a valid value for compute_mode")
    _check(x1.dim() >= 2 and x2.dim() >= 2, "cdist only supports tensors of at least 2 dimensions")
    _check(x1.size(-1) == x2.size(-1), "cdist: the inputs must have the same number of columns")
    _check(x1.is_floating_point() and x1.dtype is x2.dtype, "cdist: the inputs must have one floating point dtype")
    _check(p >= 0, "cdist only supports non-negative p values")
    a, b = _widened(x1), _widened(x2)
    many = max(a.size(-2), b.size(-2)) > 25 and compute_mode != "donot_use_mm_for_euclid_dist"
    if p == 2 and (many or compute_mode == "use_mm_for_euclid_dist"):
        squares = (a * a).sum(-1, True) - 2 * (a @ b.mT) + (b * b).sum(-1).unsqueeze(-2)
        return _narrowed(_root(squares.clamp_min(0)), x1)
    return _narrowed((a.unsqueeze(-2) - b.unsqueeze(-3)).norm(p if a.size(-1) else 1, -1), x1).contiguous()
