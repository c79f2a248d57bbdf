# A call with no arguments fails only when it is reached, since a hook may supply them.
import torch
from torch import nn

layer = nn.ReLU()
try:
    layer()
except TypeError:
    print("TypeError")
print(layer(input=torch.tensor([-1.0, 2.0])))
layer.register_forward_pre_hook(lambda module, inputs: (torch.tensor([3.0, -4.0]),))
print(layer())
