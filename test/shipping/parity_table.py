"""The calls and layers that eager PyTorch, the Python package and the C++ interface have to agree on.

A row is something to call, and its inputs. A tuple of ints stands for random floats of that shape.
"""

import torch
import torch.nn.functional as F
from torch import nn
from torch.nn.utils import parametrizations

torch.manual_seed(0)

ROWS, SEQUENCE, IMAGE, VOLUME = (4, 6), (5, 2, 6), (2, 4, 8, 8), (1, 4, 4, 4, 4)
IDS, CLASSES = torch.tensor([[1, 3, 0], [2, 2, 5]]), torch.tensor([1, 0, 5, 2])


@torch.library.custom_op("parity::shifted_square", mutates_args=())
def shifted_square(x: torch.Tensor, shift: float) -> torch.Tensor:
    return x * x + shift


@torch.library.custom_op("parity::wrong", mutates_args=())
def wrong(x: torch.Tensor, shift: float) -> torch.Tensor:
    return x * x + shift


# What the Python package is given for those. parity_host.cpp has the C++ ones.
OPERATORS = {
    "parity::shifted_square": lambda x, shift: x * x + shift,
    "parity::wrong": lambda x, shift: x * x + shift + 0.01,
}
MUST_BE_FLAGGED = {"wrong_function"}


def trained(layer, shape):
    layer(torch.randn(shape) * 2 + 1)
    return layer


TABLE = {
    "custom_function": (lambda x: torch.ops.parity.shifted_square(x.t(), 0.5) + 1, ROWS),
    "wrong_function": (lambda x: torch.ops.parity.wrong(x, 0.5), ROWS),
    "relu": (F.relu, ROWS),
    "gelu": (lambda x: F.gelu(x, approximate="tanh"), ROWS),
    "silu": (F.silu, ROWS),
    "elu": (lambda x: F.elu(x, 0.7), ROWS),
    "glu": (F.glu, ROWS),
    "softplus": (F.softplus, ROWS),
    "log_softmax": (lambda x: F.log_softmax(x, 0), ROWS),
    "softmax_half": (lambda x: F.softmax(x.half(), -1), ROWS),
    "normalize": (lambda x: F.normalize(x.double(), p=1), ROWS),
    "linear": (F.linear, ROWS, (3, 6), (3,)),
    "bilinear": (F.bilinear, ROWS, ROWS, (2, 6, 6)),
    "conv1d": (lambda x, w: F.conv1d(x, w, padding="same", dilation=2), SEQUENCE, (3, 2, 3)),
    "conv2d": (lambda x, w: F.conv2d(x, w, stride=2, groups=2), IMAGE, (6, 2, 3, 3)),
    "conv_transpose2d": (lambda x, w: F.conv_transpose2d(x, w, stride=2), IMAGE, (4, 2, 3, 3)),
    "max_pool2d": (lambda x: F.max_pool2d(x, 3, 2, return_indices=True), IMAGE),
    "avg_pool2d": (lambda x: F.avg_pool2d(x, 3, padding=1, count_include_pad=False), IMAGE),
    "interpolate": (lambda x: F.interpolate(x, scale_factor=1.5, mode="bilinear"), IMAGE),
    "grid_sample": (lambda x, grid: F.grid_sample(x, grid, align_corners=True), IMAGE, (2, 3, 3, 2)),
    "pad": (lambda x: F.pad(x, (1, 2, 0, 1), mode="reflect"), IMAGE),
    "unfold": (lambda x: F.unfold(x, 3), IMAGE),
    "layer_norm": (lambda x, w: F.layer_norm(x, (6,), w), SEQUENCE, (6,)),
    "embedding": (F.embedding, IDS, (6, 3)),
    "one_hot": (lambda ids: F.one_hot(ids).bool(), IDS),
    "attention": (lambda q, k, v: F.scaled_dot_product_attention(q, k, v, is_causal=True), IMAGE, IMAGE, IMAGE),
    "cosine_similarity": (F.cosine_similarity, ROWS, ROWS),
    "cross_entropy": (lambda x, y: F.cross_entropy(x, y, label_smoothing=0.1), ROWS, CLASSES),
    "smooth_l1_loss": (F.smooth_l1_loss, ROWS, ROWS),
    "Linear": (nn.Linear(6, 3), ROWS),
    "Bilinear": (nn.Bilinear(6, 6, 2), ROWS, ROWS),
    "Conv1d": (nn.Conv1d(2, 3, 3, padding=1, padding_mode="circular"), SEQUENCE),
    "Conv2d": (nn.Conv2d(4, 4, 3, padding="same", groups=4), IMAGE),
    "Conv3d": (nn.Conv3d(4, 2, 2), VOLUME),
    "ConvTranspose2d": (nn.ConvTranspose2d(4, 2, 3, 2, output_padding=1), IMAGE),
    "BatchNorm2d": (trained(nn.BatchNorm2d(4), IMAGE), IMAGE),
    "InstanceNorm2d": (nn.InstanceNorm2d(4, affine=True), IMAGE),
    "GroupNorm": (nn.GroupNorm(2, 4), IMAGE),
    "LayerNorm": (nn.LayerNorm(6), SEQUENCE),
    "RMSNorm": (nn.RMSNorm(6), SEQUENCE),
    "PReLU": (nn.PReLU(4), IMAGE),
    "Dropout": (nn.Dropout(0.5), ROWS),
    "AdaptiveAvgPool2d": (nn.AdaptiveAvgPool2d((3, 2)), IMAGE),
    "Upsample": (nn.Upsample(scale_factor=2), IMAGE),
    "PixelShuffle": (nn.PixelShuffle(2), IMAGE),
    "Embedding": (nn.Embedding(6, 3, padding_idx=0), IDS),
    "EmbeddingBag": (nn.EmbeddingBag(6, 3), IDS),
    "RNN": (nn.RNN(6, 3, nonlinearity="relu"), SEQUENCE),
    "LSTM": (nn.LSTM(6, 4, 2, bidirectional=True, proj_size=2), SEQUENCE),
    "GRU": (nn.GRU(6, 3, batch_first=True), SEQUENCE),
    "RNNCell": (nn.RNNCell(6, 3), ROWS),
    "LSTMCell": (nn.LSTMCell(6, 3), ROWS),
    "MultiheadAttention": (nn.MultiheadAttention(6, 2), SEQUENCE, SEQUENCE, SEQUENCE),
    "Transformer": (nn.Transformer(6, 2, 1, 1, 8, batch_first=True), SEQUENCE, SEQUENCE),
    "Sequential": (nn.Sequential(nn.Conv2d(4, 2, 1), nn.Hardswish(), nn.Flatten(), nn.Linear(128, 2)), IMAGE),
    "weight_norm": (parametrizations.weight_norm(nn.Linear(6, 3)), ROWS),
    "spectral_norm": (nn.utils.spectral_norm(nn.Linear(6, 3)), ROWS),
    "NLLLoss": (nn.NLLLoss(torch.rand(6)), ROWS, CLASSES),
}
