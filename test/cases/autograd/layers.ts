# A few steps of training with each kind of layer, in place where networks usually are, on batches of two sizes.
# tolerance: 2e-3
import torch
import torch.nn.functional as F
from torch import nn
from torchvision.ops import DeformConv2d


class Recurrent(nn.Module):
    def __init__(self):
        super().__init__()
        self.lstm = nn.LSTM(6, 5, 2, batch_first=True, bidirectional=True)
        self.gru = nn.GRU(10, 4, batch_first=True)

    def forward(self, x):
        return self.gru(self.lstm(x)[0])[1]


class Deformed(nn.Module):
    def __init__(self):
        super().__init__()
        self.offsets = nn.Conv2d(2, 18, 3, padding=1)
        self.conv = DeformConv2d(2, 3, 3, padding=1)

    def forward(self, x):
        return self.conv(x, self.offsets(x))


class Residual(nn.Module):
    def __init__(self):
        super().__init__()
        self.body = nn.Sequential(nn.Conv2d(4, 4, 3, padding=1, groups=2, bias=False), nn.BatchNorm2d(4))

    def forward(self, x):
        out = self.body(x)
        out += x
        return F.relu(out, inplace=True)


def train(model, shape):
    optimizer = torch.optim.SGD(model.parameters(), lr=0.05, momentum=0.5, nesterov=True)
    losses = []
    for step in range(5):
        optimizer.zero_grad()
        loss = (model(torch.randn([3 + step % 2] + shape)).sin() - 0.5).square().mean()
        loss.backward()
        norm = nn.utils.clip_grad_norm_(model.parameters(), 0.5)
        optimizer.step()
        losses.append(f"{loss.item():.4f} {norm.item():.4f}")
    print(*losses)


torch.manual_seed(0)
train(Recurrent(), [4, 6])
train(Deformed(), [2, 5, 5])
train(nn.TransformerEncoderLayer(8, 2, 16, 0.0, batch_first=True), [5, 8])
train(
    nn.Sequential(
        nn.Conv2d(2, 4, 3, 2), nn.InstanceNorm2d(4), nn.SiLU(True), Residual(), nn.MaxPool2d(2, 1), nn.Dropout(0.2),
        nn.ConvTranspose2d(4, 2, 2, 2), nn.GroupNorm(1, 2), nn.Upsample(scale_factor=1.5, mode="bilinear"),
        nn.AvgPool2d(3, 2), nn.Flatten(), nn.Linear(32, 3),
    ),
    [2, 10, 10],
)

critic = nn.utils.spectral_norm(nn.Linear(3, 2))
(critic(torch.ones(3)) - critic(torch.arange(3.0))).sum().backward()
print([each.grad for each in critic.parameters()])

shapes = torch.tensor([0.5, 2.0, 30.0], requires_grad=True)
torch.distributions.Gamma(shapes, torch.ones(3)).rsample().sum().backward()
print(shapes.grad)
