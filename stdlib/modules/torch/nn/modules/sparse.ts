"""Tables of vectors."""
from ..._creation import empty as _empty
from ..._tensor import Tensor
from .. import functional as _F, init as _init
from ..functional._embedding import _padding_row
from ..parameter import Parameter
from ._parts import _unusual
from .module import Module


class _Table(Module):
    def __init__(
        self, rows, width, padding_idx, max_norm, norm_type, scale_grad_by_freq, sparse, weight, device, dtype,
    ):
        super().__init__()
        self.num_embeddings = rows
        self.embedding_dim = width
        self.padding_idx = _padding_row(padding_idx, rows)
        self.max_norm = max_norm
        self.norm_type = norm_type
        self.scale_grad_by_freq = scale_grad_by_freq
        self.sparse = sparse
        self.weight = Parameter(_empty(rows, width, device=device, dtype=dtype) if weight is None else weight)
        if weight is None:
            self.reset_parameters()
        elif weight.shape != (rows, width):
            raise AssertionError(f"the weight has the size {list(weight.shape)}, and not {[rows, width]}")

    def reset_parameters(self):
        _init.normal_(self.weight)
        self._fill_padding_idx_with_zero()

    def _fill_padding_idx_with_zero(self):
        if self.padding_idx is not None:
            self.weight.detach().select(0, self.padding_idx).zero_()


def _table_sizes(embeddings):
    if embeddings.dim() != 2:
        raise AssertionError("the embeddings must be a matrix")
    return embeddings.size(0), embeddings.size(1)


class Embedding(_Table):
    def __init__(
        self, num_embeddings: int, embedding_dim: int, padding_idx: int | None = None,
        max_norm: int | float | None = None, norm_type: int | float = 2.0, scale_grad_by_freq: bool = False,
        sparse: bool = False, _weight: Tensor | None = None, _freeze: bool = False, device=None, dtype=None,
    ):
        super().__init__(
            num_embeddings, embedding_dim, padding_idx, max_norm, norm_type, scale_grad_by_freq, sparse, _weight,
            device, dtype,
        )
        self.weight.requires_grad_(not _freeze)

    @classmethod
    def from_pretrained(
        cls, embeddings: Tensor, freeze: bool = True, padding_idx: int | None = None,
        max_norm: int | float | None = None, norm_type: int | float = 2.0, scale_grad_by_freq: bool = False,
        sparse: bool = False,
    ):
        rows, width = _table_sizes(embeddings)
        return cls(rows, width, padding_idx, max_norm, norm_type, scale_grad_by_freq, sparse, embeddings, freeze)

    def forward(self, input):
        return _F.embedding(
            input, self.weight, self.padding_idx, self.max_norm, self.norm_type, self.scale_grad_by_freq
        )

    def extra_repr(self):
        unusual = _unusual(self, padding_idx=None, max_norm=None, norm_type=2, scale_grad_by_freq=False, sparse=False)
        return f"{self.num_embeddings}, {self.embedding_dim}{unusual}"


class EmbeddingBag(_Table):
    def __init__(
        self, num_embeddings: int, embedding_dim: int, max_norm: int | float | None = None,
        norm_type: int | float = 2.0, scale_grad_by_freq: bool = False, mode: str = "mean", sparse: bool = False,
        _weight: Tensor | None = None, include_last_offset: bool = False, padding_idx: int | None = None, device=None,
        dtype=None,
    ):
        super().__init__(
            num_embeddings, embedding_dim, padding_idx, max_norm, norm_type, scale_grad_by_freq, sparse, _weight,
            device, dtype,
        )
        self.mode = mode
        self.include_last_offset = include_last_offset

    @classmethod
    def from_pretrained(
        cls, embeddings: Tensor, freeze: bool = True, max_norm: int | float | None = None, norm_type: int | float = 2.0,
        scale_grad_by_freq: bool = False, mode: str = "mean", sparse: bool = False, include_last_offset: bool = False,
        padding_idx: int | None = None,
    ):
        rows, width = _table_sizes(embeddings)
        made = cls(
            rows, width, max_norm, norm_type, scale_grad_by_freq, mode, sparse, embeddings, include_last_offset,
            padding_idx,
        )
        return made.requires_grad_(not freeze)

    def forward(self, input, offsets=None, per_sample_weights=None):
        return _F.embedding_bag(
            input, self.weight, offsets, self.max_norm, self.norm_type, self.scale_grad_by_freq, self.mode, self.sparse,
            per_sample_weights, self.include_last_offset, self.padding_idx,
        )

    def extra_repr(self):
        unusual = _unusual(self, max_norm=None, norm_type=2, scale_grad_by_freq=False)
        padding = _unusual(self, padding_idx=None)
        return f"{self.num_embeddings}, {self.embedding_dim}{unusual}, mode={self.mode!r}{padding}"
