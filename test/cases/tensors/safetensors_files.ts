import torch
from safetensors.torch import load_file, save_file

try:
    load_file("no such file.safetensors")
except FileNotFoundError:
    print("missing")
try:
    save_file({"strided": torch.ones(2, 3).t()}, "never written.safetensors")
except ValueError:
    print("not contiguous")
