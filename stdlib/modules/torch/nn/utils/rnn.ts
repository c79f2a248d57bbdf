"""Batches of sequences of different lengths."""
from typing import NamedTuple

from ..._creation import as_tensor
from ..._joining import stack
from ..._support import _check
from ..._tensor import Tensor
from ..functional._padding import _pad_constant


class PackedSequence(NamedTuple):
    """The elements step by step. Each step has those of the sequences that last so long, the longest first."""

    data: Tensor
    batch_sizes: Tensor
    sorted_indices: Tensor | None = None
    unsorted_indices: Tensor | None = None

    def to(self, *args, **kwargs):
        data = self.data.to(*args, **kwargs)
        orders = [None if each is None else each.to(data.device) for each in self[2:]]
        return PackedSequence(data, self.batch_sizes, orders[0], orders[1])

    def float(self): return PackedSequence(self.data.float(), *self[1:])
    def double(self): return PackedSequence(self.data.double(), *self[1:])
    def cpu(self): return self.to("cpu")
    def cuda(self): return self.to("cuda")


def invert_permutation(permutation: Tensor | None): return None if permutation is None else permutation.argsort()


def pack_padded_sequence(
    input: Tensor, lengths: Tensor | list | tuple, batch_first: bool = False, enforce_sorted: bool = True,
):
    steps, given = input.transpose(0, 1) if batch_first else input, as_tensor(lengths).long()
    _check(
        given.shape == (steps.size(1),) and steps.numel() > 0,
        "there must be one length for each sequence, and some data",
    )
    _check(given.min() > 0 and given.max() <= steps.size(0), "each length must be greater than 0, and fit in the input")
    order = None if enforce_sorted else given.argsort(descending=True)
    if order is not None:
        steps, given = steps.index_select(1, order), given[order]
        order = order.to(input.device)
    _check(
        (given[1:] <= given[:-1]).all(),
        "`lengths` array must be sorted in decreasing order when `enforce_sorted` is True",
    )
    is_present = _ops.tensor.iota(int(given[0])).unsqueeze(1) < given
    return PackedSequence(steps[:is_present.size(0)][is_present], is_present.sum(1), order, invert_permutation(order))


def pad_packed_sequence(
    sequence: PackedSequence, batch_first: bool = False, padding_value: float = 0.0, total_length: int | None = None
):
    counts, back = sequence.batch_sizes, sequence.unsorted_indices
    length = counts.size(0) if total_length is None else total_length
    if length < counts.size(0):
        raise ValueError(f"total_length is {length}, but the longest sequence has {counts.size(0)} steps")
    is_present = _ops.tensor.iota(int(counts[0])) < counts.unsqueeze(1)
    steps = sequence.data.new_full((length, is_present.size(1)) + sequence.data.shape[1:], padding_value)
    steps[is_present.nonzero(as_tuple=True)] = sequence.data
    padded, lengths = steps.transpose(0, 1) if batch_first else steps, is_present.sum(0)
    return (padded, lengths) if back is None else (padded.index_select(0 if batch_first else 1, back), lengths[back.cpu()])


def pad_sequence(sequences, batch_first: bool = False, padding_value: float = 0.0, padding_side: str = "right"):
    parts = list(sequences)
    _check(len(parts) > 0, "received an empty list of sequences")
    _check(padding_side == "right" or padding_side == "left", "padding_side must be 'left' or 'right'")
    longest = max([part.size(0) for part in parts])
    sides = [(0, longest - part.size(0)) if padding_side == "right" else (longest - part.size(0), 0) for part in parts]
    padded = [_pad_constant(parts[at], 0, sides[at][0], sides[at][1], padding_value) for at in range(len(parts))]
    return stack(padded, 0 if batch_first else 1)


def unpad_sequence(padded_sequences: Tensor, lengths: Tensor, batch_first: bool = False):
    return [padded_sequences.select(0 if batch_first else 1, at)[:int(lengths[at])] for at in range(len(lengths))]


def pack_sequence(sequences, enforce_sorted: bool = True):
    return pack_padded_sequence(pad_sequence(sequences), [len(each) for each in sequences], False, enforce_sorted)


def unpack_sequence(packed_sequences: PackedSequence): return unpad_sequence(*pad_packed_sequence(packed_sequences))
