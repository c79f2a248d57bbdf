"""Recurrent layers."""
from ..._creation import empty
from ..._support import _check
from ..._tensor import Tensor
from .. import functional as F, init
from ..functional._recurrent import _stacked, _step, _tensor, _tensor_or_none
from ..parameter import Parameter
from ..utils.rnn import PackedSequence
from ._parts import _parameter_if, _unusual
from .linear import _bound
from .module import Module


def _gate_count(mode): return 4 if mode == "LSTM" else 3 if mode == "GRU" else 1


def _plain_mode(nonlinearity):
    if nonlinearity != "tanh" and nonlinearity != "relu":
        raise ValueError(f"Unknown nonlinearity '{nonlinearity}'. Select from 'tanh' or 'relu'.")
    return "RNN_" + nonlinearity.upper()


def _randomise(layer):
    for parameter in layer.parameters():
        init.uniform_(parameter, -_bound(layer.hidden_size), _bound(layer.hidden_size))


def _state(given, input, sizes):
    if given is not None and given.shape != sizes:
        raise RuntimeError(f"Expected hidden size {sizes}, got {list(given.shape)}")
    return input.new_zeros(sizes) if given is None else given


def _check_features(input, count):
    if input.size(-1) != count:
        raise RuntimeError(f"input.size(-1) must be equal to input_size. Expected {count}, got {input.size(-1)}")


class RNNBase(Module):
    def __init__(
        self, mode: str, input_size: int, hidden_size: int, num_layers: int = 1, bias: bool = True,
        batch_first: bool = False, dropout: float = 0.0, bidirectional: bool = False, proj_size: int = 0, device=None,
        dtype=None,
    ):
        super().__init__()
        if not 0 <= dropout <= 1:
            raise ValueError("dropout should be a number in range [0, 1]")
        if input_size <= 0 or hidden_size <= 0 or num_layers <= 0:
            raise ValueError("input_size, hidden_size and num_layers must be greater than zero")
        if not 0 <= proj_size < hidden_size or proj_size and mode != "LSTM":
            raise ValueError("only an LSTM takes a proj_size, which must be positive and smaller than hidden_size")
        self.mode = mode
        self.input_size = input_size
        self.hidden_size = hidden_size
        self.num_layers = num_layers
        self.bias = bias
        self.batch_first = batch_first
        self.dropout = dropout
        self.bidirectional = bidirectional
        self.proj_size = proj_size
        gates, width = _gate_count(mode) * hidden_size, proj_size or hidden_size
        for index in range(num_layers * self._directions()):
            inputs = input_size if index < self._directions() else width * self._directions()
            sizes = {
                "weight_ih": (gates, inputs),
                "weight_hh": (gates, width),
                "bias_ih": (gates,),
                "bias_hh": (gates,),
                "weight_hr": (width, hidden_size),
            }
            for kind in self._kinds():
                self.register_parameter(
                    self._name(kind, index), Parameter(empty(sizes[kind], device=device, dtype=dtype))
                )
        self.reset_parameters()

    def reset_parameters(self): _randomise(self)
    def flatten_parameters(self): pass
    def _directions(self): return 2 if self.bidirectional else 1

    def _kinds(self):
        return ["weight_ih", "weight_hh"] + ["bias_ih", "bias_hh"] * self.bias + ["weight_hr"] * (self.proj_size > 0)

    def _name(self, kind, index):
        return f"{kind}_l{index // self._directions()}" + "_reverse" * (index % self._directions())

    def _get(self, kind, index):
        return _tensor_or_none(getattr(self, self._name(kind, index)) if kind in self._kinds() else None)

    @property
    def all_weights(self):
        return [
            [self._get(kind, index) for kind in self._kinds()] for index in range(self.num_layers * self._directions())
        ]

    def extra_repr(self):
        unusual = _unusual(
            self, proj_size=0, num_layers=1, bias=True, batch_first=False, dropout=0, bidirectional=False
        )
        return f"{self.input_size}, {self.hidden_size}{unusual}"

    def _stacked(self, rows, counts, hidden, cell):
        _check_features(rows, self.input_size)
        weights = [
            [self._get(kind, index) for kind in ("weight_ih", "weight_hh", "bias_ih", "bias_hh", "weight_hr")]
            for index in range(self.num_layers * self._directions())
        ]
        return _stacked(self.mode, weights, self._directions(), self.dropout, self.training, rows, counts, hidden, cell)

    def _states(self, input, batch, hidden, cell):
        sizes = (self.num_layers * self._directions(),) + batch
        return _state(hidden, input, sizes + (self.proj_size or self.hidden_size,)), _state(
            cell, input, sizes + (self.hidden_size,)
        )

    def _run(self, input, given_hidden, given_cell):
        if isinstance(input, PackedSequence):
            counts = input.batch_sizes
            hidden, cell = self._states(input.data, (int(counts[0]),), given_hidden, given_cell)
            order, back = input.sorted_indices, input.unsorted_indices
            rows, hidden, cell = self._stacked(input.data, counts, _reordered(hidden, order), _reordered(cell, order))
            return (
                PackedSequence(rows, input.batch_sizes, order, back),
                _reordered(hidden, back),
                _reordered(cell, back),
            )
        if input.dim() != 2 and input.dim() != 3:
            raise ValueError(f"{type(self).__name__}: Expected input to be 2D or 3D, got {input.dim()}D instead")
        if input.dtype is not _tensor(self._get("weight_ih", 0)).dtype:
            raise ValueError(f"the input's dtype, {input.dtype}, is not that of the weights")
        steps = input.unsqueeze(1) if input.dim() == 2 else input.transpose(0, 1) if self.batch_first else input
        length, batch = steps.size(0), steps.size(1)
        _check(length > 0, "Expected sequence length to be larger than 0 in RNN")
        hidden, cell = self._states(input, (batch,) * (input.dim() - 2), given_hidden, given_cell)
        if input.dim() == 2:
            rows, hidden, cell = self._stacked(input, None, hidden.unsqueeze(1), cell.unsqueeze(1))
            return rows, hidden.select(1, 0), cell.select(1, 0)
        rows, hidden, cell = self._stacked(steps.flatten(0, 1), None, hidden, cell)
        output = rows.view(length, batch, rows.size(1))
        return output.transpose(0, 1) if self.batch_first else output, hidden, cell

    def forward(self, input, hx: Tensor | None = None):
        output, hidden, _ = self._run(input, hx, None)
        return output, hidden


def _reordered(state, order): return state if order is None else state.index_select(1, order)


class RNN(RNNBase):
    def __init__(
        self, input_size: int, hidden_size: int, num_layers: int = 1, nonlinearity: str = "tanh", *args, **kwargs,
    ):
        super().__init__(_plain_mode(nonlinearity), input_size, hidden_size, num_layers, *args, **kwargs)
        self.nonlinearity = nonlinearity


class GRU(RNNBase):
    def __init__(self, *args, **kwargs): super().__init__("GRU", *args, **kwargs)


class LSTM(RNNBase):
    def __init__(self, *args, **kwargs): super().__init__("LSTM", *args, **kwargs)

    def forward(self, input, hx=None):
        output, hidden, cell = self._run(input, None, None) if hx is None else self._run(input, hx[0], hx[1])
        return output, (hidden, cell)


class RNNCellBase(Module):
    def __init__(self, input_size: int, hidden_size: int, bias, num_chunks: int, device=None, dtype=None):
        super().__init__()
        self.input_size = input_size
        self.hidden_size = hidden_size
        self.bias = bias
        gates = num_chunks * hidden_size
        self.weight_ih = Parameter(empty(gates, input_size, device=device, dtype=dtype))
        self.weight_hh = Parameter(empty(gates, hidden_size, device=device, dtype=dtype))
        self.register_parameter("bias_ih", _parameter_if(bias, (gates,), device, dtype))
        self.register_parameter("bias_hh", _parameter_if(bias, (gates,), device, dtype))
        self.reset_parameters()

    def reset_parameters(self): _randomise(self)
    def extra_repr(self): return f"{self.input_size}, {self.hidden_size}{_unusual(self, bias=True)}"
    def forward(self, input: Tensor, hx: Tensor | None = None): return self._run(input, hx, None)[0]

    def _run(self, input, hidden, cell):
        for given in (input, hidden, cell):
            if given is not None and given.dim() != 1 and given.dim() != 2:
                raise ValueError(f"{type(self).__name__}: Expected a 1D or 2D tensor, got {given.dim()}D instead")
        _check_features(input, self.input_size)
        sizes = input.shape[:-1] + (self.hidden_size,)
        given = F.linear(input, self.weight_ih, self.bias_ih)
        return _step(
            self._mode(), given, _state(hidden, input, sizes), _state(cell, input, sizes), self.weight_hh, self.bias_hh
        )


class RNNCell(RNNCellBase):
    def __init__(
        self, input_size: int, hidden_size: int, bias=True, nonlinearity: str = "tanh", device=None, dtype=None,
    ):
        super().__init__(input_size, hidden_size, bias, 1, device, dtype)
        self.nonlinearity = nonlinearity

    def _mode(self): return "RNN_TANH" if self.nonlinearity == "tanh" else "RNN_RELU"
    def extra_repr(self): return super().extra_repr() + _unusual(self, nonlinearity="tanh")

    def forward(self, input: Tensor, hx: Tensor | None = None):
        _check(self.nonlinearity == "tanh" or self.nonlinearity == "relu", "the nonlinearity must be 'tanh' or 'relu'")
        return super().forward(input, hx)


class GRUCell(RNNCellBase):
    def __init__(self, input_size: int, hidden_size: int, bias=True, device=None, dtype=None):
        super().__init__(input_size, hidden_size, bias, 3, device, dtype)

    def _mode(self): return "GRU"


class LSTMCell(RNNCellBase):
    def __init__(self, input_size: int, hidden_size: int, bias=True, device=None, dtype=None):
        super().__init__(input_size, hidden_size, bias, 4, device, dtype)

    def _mode(self): return "LSTM"

    def forward(self, input: Tensor, hx=None):
        return self._run(input, None, None) if hx is None else self._run(input, hx[0], hx[1])
