# The sizes around 16 matter: PyTorch makes normal numbers in batches of that many.
# tolerance: 2e-4
import torch

torch.manual_seed(2024)
for dtype in [torch.float32, torch.float64]:
    for size in [1, 3, 15, 16, 17, 40]:
        print(torch.randn(size, dtype=dtype)[-3:], torch.rand(size, dtype=dtype)[-3:])
print(torch.randint(10, (5,)), torch.randint(-5, 2**40, (2,)), torch.randint(0, 2**30, (2,)), torch.randn(()))
for dtype in [torch.float16, torch.bfloat16]:
    print(torch.rand(4, dtype=dtype), torch.randn(4, dtype=dtype), torch.randn(20, dtype=dtype)[-3:])
