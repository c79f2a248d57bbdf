"""Weights and inputs that make mistakes show."""

import torch
import torch.nn.functional as F
from cases import Case
from torch import Tensor, nn


def pictures(batch: int, height: int, width: int, channels: int = 3) -> Tensor:
    """Blobs with grain, in [0, 1]. Unlike pure noise, they still differ after pooling."""
    blobs = F.interpolate(torch.rand(batch, channels, 4, 4), (height, width), mode="bilinear")
    return 0.8 * blobs + 0.2 * torch.rand(batch, channels, height, width)


def randomise(net: nn.Module, *sample) -> nn.Module:
    """Give every parameter a value that matters, and put the network in evaluation mode.

    Stock initialisation hides mistakes: biases are zero, attention is uniform, and the signal dies
    out in a deep network. BatchNorm takes its statistics from `sample`, then they are disturbed.
    """
    for name, parameter in net.named_parameters():
        if parameter.dim() > 1:
            parameter.normal_(0, parameter[0].numel() ** -0.5)
        elif "bias" in name:
            parameter.normal_(0.1, 0.2)
        else:
            parameter.uniform_(0.5, 1.2)
    net.eval()
    norms = [m for m in net.modules() if isinstance(m, nn.modules.batchnorm._BatchNorm)]

    def measure(norm: nn.Module, arguments: tuple[Tensor]) -> None:
        rows = arguments[0].transpose(0, 1).flatten(1)
        # A deep random network magnifies rounding errors. A floor under the variance damps that,
        # and so does a shift that keeps more units on the straight part of their activation.
        variance = rows.var(1) + 0.3 * rows.square().mean()
        if norm.affine:
            norm.bias.add_(0.4)
        norm.running_var.copy_(variance * torch.empty_like(variance).uniform_(0.8, 1.25))
        norm.running_mean.copy_(rows.mean(1) + 0.1 * variance.sqrt() * torch.randn_like(variance))

    if norms:
        hooks = [norm.register_forward_pre_hook(measure) for norm in norms]
        net(*sample)
        for hook in hooks:
            hook.remove()
    return net


def classifier(net: nn.Module, first=(2, 64, 64), second=(1, 75, 97), convert=torch.jit.script) -> Case:
    archive = convert(randomise(net, pictures(8, *first[1:])))
    return Case(
        archive,
        {"a": pictures(*first), "b": pictures(*second)},
        """
        check("a", model(inputs["a"]))
        check("b", model(inputs["b"]))
    """,
    )


def tokens(lengths: list[int], vocabulary: int) -> tuple[Tensor, Tensor]:
    """Token ids padded on the right with 0, and the mask that is 1 on the real ones."""
    mask = (torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]).long()
    return torch.randint(1, vocabulary, mask.shape) * mask, mask


def token_inputs(vocabulary: int) -> dict[str, Tensor]:
    (a, a_mask), (b, b_mask) = tokens([9, 6], vocabulary), tokens([11, 17, 4], vocabulary)
    return {"a": a, "a.mask": a_mask, "b": b, "b.mask": b_mask}


class Positional(nn.Module):
    """A Hugging Face model with tensors in and a tuple out, which is what the tracer needs."""

    def __init__(self, net: nn.Module, takes: list[str], gives: list[str]):
        super().__init__()
        self.net, self.takes, self.gives = net, takes, gives

    def forward(self, *tensors: Tensor) -> tuple[Tensor, ...]:
        result = self.net(**dict(zip(self.takes, tensors)))
        return tuple(result[name] for name in self.gives)


def traced(net: nn.Module, example: dict[str, Tensor], gives: list[str]) -> torch.jit.ScriptModule:
    wrapper = Positional(randomise(net), list(example), gives).eval()
    return torch.jit.trace(wrapper, tuple(example.values()), check_trace=False)
