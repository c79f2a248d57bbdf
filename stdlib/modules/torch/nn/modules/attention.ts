"""Attention with its projections."""
from ..._tensor import Tensor
from .. import functional as _F, init as _init
from ._parts import _parameter_if
from .linear import NonDynamicallyQuantizableLinear as _Projection
from .module import Module


class MultiheadAttention(Module):
    def __init__(
        self, embed_dim: int, num_heads: int, dropout: int | float = 0.0, bias: bool = True, add_bias_kv: bool = False,
        add_zero_attn: bool = False, kdim: int | None = None, vdim: int | None = None, batch_first: bool = False,
        device=None, dtype=None,
    ):
        super().__init__()
        if embed_dim <= 0 or num_heads <= 0:
            raise ValueError(f"embed_dim and num_heads must be positive, but they are {embed_dim} and {num_heads}")
        if embed_dim % num_heads:
            raise AssertionError("embed_dim must be divisible by num_heads")
        self.embed_dim = embed_dim
        self.kdim = embed_dim if kdim is None else kdim
        self.vdim = embed_dim if vdim is None else vdim
        self.num_heads = num_heads
        self.head_dim = embed_dim // num_heads
        self.dropout = dropout
        self.batch_first = batch_first
        self.add_zero_attn = add_zero_attn
        self._qkv_same_embed_dim = is_packed = self.kdim == embed_dim == self.vdim
        self.register_parameter("in_proj_weight", _parameter_if(is_packed, (3 * embed_dim, embed_dim), device, dtype))
        self.register_parameter("q_proj_weight", _parameter_if(not is_packed, (embed_dim, embed_dim), device, dtype))
        self.register_parameter("k_proj_weight", _parameter_if(not is_packed, (embed_dim, self.kdim), device, dtype))
        self.register_parameter("v_proj_weight", _parameter_if(not is_packed, (embed_dim, self.vdim), device, dtype))
        self.register_parameter("in_proj_bias", _parameter_if(bias, (3 * embed_dim,), device, dtype))
        self.out_proj = _Projection(embed_dim, embed_dim, bias, device, dtype)
        self.bias_k = _parameter_if(add_bias_kv, (1, 1, embed_dim), device, dtype)
        self.bias_v = _parameter_if(add_bias_kv, (1, 1, embed_dim), device, dtype)
        self._reset_parameters()

    def _reset_parameters(self):
        for weight in (self.in_proj_weight, self.q_proj_weight, self.k_proj_weight, self.v_proj_weight):
            if weight is not None:
                _init.xavier_uniform_(weight)
        if self.in_proj_bias is not None:
            _init.zeros_(self.in_proj_bias)
            _init.zeros_(self.out_proj.bias)
        if self.bias_k is not None:
            _init.xavier_normal_(self.bias_k)
            _init.xavier_normal_(self.bias_v)

    def forward(
        self, query: Tensor, key: Tensor, value: Tensor, key_padding_mask: Tensor | None = None,
        need_weights: bool = True, attn_mask: Tensor | None = None, average_attn_weights: bool = True,
        is_causal: bool = False,
    ):
        return _F.multi_head_attention_forward(
            query, key, value, self.embed_dim, self.num_heads, self.in_proj_weight, self.in_proj_bias, self.bias_k,
            self.bias_v, self.add_zero_attn, self.dropout, self.out_proj.weight, self.out_proj.bias, self.training,
            key_padding_mask, need_weights, attn_mask, not self._qkv_same_embed_dim, self.q_proj_weight,
            self.k_proj_weight, self.v_proj_weight, None, None, average_attn_weights, is_causal,
            _batch_first=self.batch_first,
        )
