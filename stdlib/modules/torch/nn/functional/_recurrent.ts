"""The steps of recurrent layers. A state is a hidden tensor and a cell tensor, of which only an LSTM uses the second.

One layer in one direction has five weights: for the input, for the hidden state, their biases, and the projection. The
last three may be None.
"""
from ..._dtypes import float32 as _float32
from ..._joining import cat, stack
from ..._support import _check, _is_any_recorded
from ..._tensor import Tensor
from ._dropout import dropout
from ._linear import linear

_MODES = ("LSTM", "GRU", "RNN_TANH", "RNN_RELU")


def _tensor(value: Tensor): return value
def _tensor_or_none(value: Tensor | None): return value


def _step(mode, given, hidden, cell, weight, bias):
    """`given` is what the input adds to the gates."""
    recalled = linear(hidden, weight, bias)
    if mode == "LSTM":
        admit, forget, candidate, emit = (given + recalled).chunk(4, -1)
        cell = forget.sigmoid() * cell + admit.sigmoid() * candidate.tanh()
        return emit.sigmoid() * cell.tanh(), cell
    if mode == "GRU":
        (given_reset, given_keep, given_new), (reset, keep, new) = given.chunk(3, -1), recalled.chunk(3, -1)
        candidate = (given_new + (given_reset + reset).sigmoid() * new).tanh()
        return (hidden - candidate) * (given_keep + keep).sigmoid() + candidate, cell
    return (given + recalled).tanh() if mode == "RNN_TANH" else (given + recalled).relu(), cell


def _sweep(mode, weights, is_reversed, rows, counts, hidden, cell):
    """One layer in one direction.

    Each step's rows follow the last step's, and are for the first sequences. `counts` is a tensor of how many each step
    has, or None if it has all.
    """
    weight, bias, projection = _tensor(weights[1]), _tensor_or_none(weights[3]), _tensor_or_none(weights[4])
    gates = linear(rows, _tensor(weights[0]), _tensor_or_none(weights[2]))
    # A single step is better fused with what surrounds it.
    has_kernel = projection is None and gates.dtype is _float32 and gates.is_cpu
    has_kernel = has_kernel and not _is_any_recorded(gates, weight, bias, hidden, cell)
    if has_kernel and hidden.numel() > 0 and gates.size(0) > hidden.size(0):
        _check(weight.shape == (gates.size(1), hidden.size(1)), "a recurrent layer's weights do not fit its state")
        packed = _ops.tensor.pack_recurrent(weight.T)
        states = _ops.tensor.recur(_MODES.index(mode), gates, counts, packed, bias, hidden, cell, bool(is_reversed))
        batch = hidden.size(0)
        return states[:-2 * batch], states[-2 * batch:-batch], states[-batch:]
    steps = gates.split(max(hidden.size(0), 1) if counts is None else [int(count) for count in counts.tolist()])
    outputs = []
    for given in steps[::-1] if is_reversed else steps:
        count = given.size(0)
        output, memory = _step(mode, given, hidden[:count], cell[:count], weight, bias)
        output = output if projection is None else linear(output, projection)
        is_whole = count == hidden.size(0)
        hidden, cell = (output, memory) if is_whole else (cat((output, hidden[count:])), cat((memory, cell[count:])))
        outputs.append(output)
    return cat(outputs[::-1] if is_reversed else outputs), hidden, cell


def _stacked(mode, weights, directions, chance, training, rows, counts, hidden, cell):
    """`weights` has those of each layer and direction in turn. `chance` is that of dropout between layers."""
    hiddens, cells = [], []
    for layer in range(len(weights) // directions):
        rows = dropout(rows, chance, training) if layer else rows
        outputs = []
        for direction in range(directions):
            index = layer * directions + direction
            output, last_hidden, last_cell = _sweep(
                mode, weights[index], direction == 1, rows, counts, hidden[index], cell[index]
            )
            outputs.append(output)
            hiddens.append(last_hidden)
            cells.append(last_cell)
        rows = cat(outputs, 1) if directions == 2 else outputs[0]
    return rows, stack(hiddens), stack(cells)
