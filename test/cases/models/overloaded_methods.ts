"""TorchScript's overloads are only signatures, and kinds of number are told by `numbers`."""
import numbers

import torch


class Joiner(torch.nn.Module):
    @torch.jit._overload_method
    def forward(self, given: torch.Tensor) -> torch.Tensor:
        pass

    def forward(self, given):
        return given + 1


print(Joiner()(torch.zeros(1)))
for value in (True, 1, 1.5, 1j, "1"):
    print([isinstance(value, kind) for kind in (numbers.Number, numbers.Real, numbers.Integral)])
