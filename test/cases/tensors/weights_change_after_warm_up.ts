# Packed and folded weights must follow every kind of write to the tensors that they came from.
# tolerance: 1e-4
import torch
from torch import Tensor, nn


class Net(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.conv = nn.Conv2d(16, 16, 3, padding=1)
        self.norm = nn.BatchNorm2d(16)
        self.left = nn.Linear(16, 8)
        self.right = nn.Linear(16, 8)

    def forward(self, x: Tensor) -> Tensor:
        pooled = torch.relu(self.norm(self.conv(x)) + x).mean(dim=(2, 3))
        return self.left(pooled) * self.right(pooled)


def ramp(like: Tensor, step: int) -> Tensor:
    return ((torch.arange(like.numel()) * step % 17 - 8) / 40).view(like.shape)


def main() -> None:
    net = Net().eval()
    image = ramp(torch.empty(2, 16, 12, 12), 5) * 4
    net.load_state_dict({name: ramp(value, 3).abs() + 0.01 for name, value in net.state_dict().items()})
    row = net.left.weight.detach()[2]

    def show(change: str) -> None:
        results = [net(image) for _ in range(60)]
        print(change, [round(100 * result.sum().item(), 2) for result in (results[0], results[-1])])

    show("nothing")
    net.conv.weight.mul_(0.5)
    show("in place")
    net.conv.weight.data[3, 4, 1, 1] = 7.0
    show("one element")
    row.neg_()
    show("through an older view")
    net.norm.running_var += 1
    show("a buffer")
    net.norm.eps = 0.5
    show("a number")
    net.right.bias = nn.Parameter(torch.ones(8))
    show("a new parameter")
    net.right.weight.data = ramp(net.right.weight, 7)
    show("new data")
    torch.add(net.conv.bias, 1.0, out=net.conv.bias)
    show("as an output")
    net.right.weight.index_fill_(1, torch.tensor([0, 5]), 2.0)
    show("by index")
    nn.init.constant_(net.norm.weight, 0.25)
    show("initialised")
    net.train()
    net(image)
    net.eval()
    show("running statistics")
    net.load_state_dict({name: ramp(value, 2).abs() + 0.02 for name, value in net.state_dict().items()})
    show("loaded")
    total = 0.0
    for _ in range(200):
        net.left.weight.add_(0.001)
        total += net(image).sum().item()
    print(round(total, 2))


with torch.no_grad():
    main()
