"""Recurrent layers, and the packed sequences that they take."""
from torch import Tensor

from ..._support import _check
from ...nn.functional._linear import linear
from ...nn.functional._recurrent import _stacked, _step, _tensor
from ...nn.utils.rnn import PackedSequence, pack_padded_sequence, pad_packed_sequence, pad_sequence


def _by_layer(flat, has_biases, count):
    """A layer's projection, if it has one, comes last."""
    each = len(flat) // count
    plain = 4 if has_biases else 2
    _check(len(flat) == each * count and plain <= each <= plain + 1, "a recurrent layer has the wrong weights")
    places = [0, 1, 2 if has_biases else None, 3 if has_biases else None, plain if each > plain else None]
    return [[None if at is None else flat[index * each + at] for at in places] for index in range(count)]


def _layers(mode, rows, counts, state, flat, has_biases, layers, chance, training, is_bidirectional):
    directions = 2 if is_bidirectional else 1
    hidden, cell = (state, state) if isinstance(state, Tensor) else (_tensor(state[0]), _tensor(state[1]))
    weights = _by_layer(flat, has_biases, layers * directions)
    return _stacked(mode, weights, directions, chance, training, rows, counts, hidden, cell)


def _run(mode, x: Tensor, given):
    """The overload for a packed sequence has its batch sizes first, and no `batch_first` at the end."""
    if not isinstance(given[2], bool):
        return _layers(mode, x, _tensor(given[0]), *given[1:])
    steps = x.transpose(0, 1) if given[7] else x
    length, batch = steps.size(0), steps.size(1)
    _check(length > 0, "Expected sequence length to be larger than 0 in RNN")
    state = _tensor(given[0] if isinstance(given[0], Tensor) else given[0][0])
    _check(state.size(1) == batch, "a recurrent layer's state is for another size of batch")
    rows, hidden, cell = _layers(mode, steps.flatten(0, 1), None, *given[:7])
    output = rows.view(length, batch, rows.size(1))
    return output.transpose(0, 1) if given[7] else output, hidden, cell


def aten_lstm(x, *given): return _run("LSTM", x, _ops.static.forget(given))
def aten_gru(x, *given): return _run("GRU", x, _ops.static.forget(given))[:2]
def aten_rnn_tanh(x, *given): return _run("RNN_TANH", x, _ops.static.forget(given))[:2]
def aten_rnn_relu(x, *given): return _run("RNN_RELU", x, _ops.static.forget(given))[:2]


def _cell(
    mode, x: Tensor, hidden: Tensor, cell: Tensor, weights: Tensor, own_weights: Tensor, bias=None, own_bias=None,
):
    return _step(mode, linear(x, weights, bias), hidden, cell, own_weights, own_bias)


def aten_lstm_cell(x, state, *weights): return _cell("LSTM", x, state[0], state[1], *weights)
def aten_gru_cell(x, hidden, *weights): return _cell("GRU", x, hidden, hidden, *weights)[0]
def aten_rnn_tanh_cell(x, hidden, *weights): return _cell("RNN_TANH", x, hidden, hidden, *weights)[0]
def aten_rnn_relu_cell(x, hidden, *weights): return _cell("RNN_RELU", x, hidden, hidden, *weights)[0]


def aten__pack_padded_sequence(x: Tensor, lengths: Tensor, batch_first: bool):
    packed = pack_padded_sequence(x, lengths, batch_first)
    return packed.data, packed.batch_sizes


def aten__pad_packed_sequence(rows: Tensor, counts: Tensor, batch_first: bool, value, length: int):
    return pad_packed_sequence(PackedSequence(rows, counts), batch_first, value, length if length > 0 else None)


def aten_pad_sequence(sequences: list, batch_first: bool = False, value: float = 0.0, side: str = "right"):
    return pad_sequence(sequences, batch_first, value, side)
