# A byte of a file name that is not UTF-8 reaches the system as that byte.
# RUN: rm -rf %t && mkdir %t && cd %t
# RUN: taper run %s | FileCheck %s --match-full-lines
import os

import torch
from safetensors.torch import load_file, save_file

torch.save(torch.ones(2), "caf\udce9.pt")
save_file({"w": torch.zeros(2)}, "caf\udce9.safetensors")
# CHECK: ['caf\udce9.pt', 'caf\udce9.safetensors']
print(ascii(sorted(os.listdir())))
# CHECK-NEXT: tensor([1., 1.]) {'w': tensor([0., 0.])}
print(torch.load("caf\udce9.pt"), load_file("caf\udce9.safetensors"))
