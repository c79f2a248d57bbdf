# How layers print, and the weights that they start with.
# tolerance: 2e-4
import torch
from torch import nn
from torch.nn import init

torch.manual_seed(0)
for layer in [
    nn.Conv1d(2, 4, 3, padding="same", padding_mode="reflect"), nn.Conv2d(2, 4, (3, 1), 2, 1, 2, 2, False),
    nn.ConvTranspose2d(2, 3, 3, 2, 1, 1), nn.Conv3d(1, 1, 1), nn.MaxPool2d(3, 2), nn.AvgPool1d(2), nn.AvgPool2d(2),
    nn.MaxUnpool2d(2), nn.LPPool1d(2, 2), nn.AdaptiveAvgPool2d((1, None)), nn.AdaptiveMaxPool1d(2), nn.ZeroPad2d(1),
    nn.ConstantPad1d((1, 2), 0.5), nn.ReflectionPad2d(1), nn.CircularPad1d(1), nn.Dropout2d(0.1), nn.Flatten(),
    nn.Unflatten(1, (2, 2)), nn.Fold(4, 2), nn.Unfold(2), nn.PixelShuffle(2), nn.Upsample(scale_factor=2),
    nn.Upsample((2, 3), mode="bilinear"), nn.BatchNorm2d(2), nn.InstanceNorm1d(2), nn.GroupNorm(1, 2), nn.RMSNorm(2),
    nn.LayerNorm((2, 3), bias=False), nn.GELU("tanh"), nn.ReLU6(True), nn.LeakyReLU(), nn.ELU(), nn.PReLU(2), nn.Softmax(1),
    nn.Hardtanh(), nn.Softplus(), nn.Bilinear(2, 2, 1), nn.EmbeddingBag(3, 2, mode="max"), nn.Embedding(3, 2, 0),
    nn.RNN(2, 3, 2, "relu"), nn.GRU(2, 3, 2, batch_first=True, dropout=0.5), nn.LSTM(2, 3, proj_size=1, bidirectional=True),
    nn.RNNCell(2, 2, False), nn.LSTMCell(2, 2), nn.CrossEntropyLoss(), nn.MultiheadAttention(4, 2, kdim=3, add_bias_kv=True),
    nn.Transformer(4, 2, 2, 1, 8, batch_first=True),
]:
    print(layer, *[f"{name} {each.detach().sum():.4f}" for name, each in layer.named_parameters()])

for fill in [init.trunc_normal_, lambda w: init.trunc_normal_(w, 0.0, 1.0, 1.0, 3.0), init.orthogonal_, init.eye_,
             lambda w: init.sparse_(w, 0.5), lambda w: init.dirac_(w.view(4, 1, 5), 2)]:
    print(fill(torch.empty(4, 5)).flatten()[:8])

encoder = nn.TransformerEncoder(nn.TransformerEncoderLayer(4, 2, 8, batch_first=True), 2).eval()
with torch.no_grad():
    print(encoder(torch.randn(2, 3, 4), src_key_padding_mask=torch.tensor([[False, False, True], [False] * 3])))

lengths = [2, 4, 1]
packed = nn.utils.rnn.pack_sequence([torch.randn(length, 2) for length in lengths], enforce_sorted=False)
with torch.no_grad():
    output, (hidden, cell) = nn.LSTM(2, 3, 2, bidirectional=True, proj_size=1)(packed)
print(packed.batch_sizes, packed.sorted_indices, *nn.utils.rnn.pad_packed_sequence(output, True), hidden.flatten(), cell.sum())
