import torch

for data in [[1.0, 2.0], [0.5, -10.25], [1e-5, 1.0], [1e9, 1.0], [1.0, 1001.0], [0.0, -0.0], [float("nan"), 1.5, -float("inf")]]:
    print(torch.tensor(data))
print(torch.tensor(3.5), torch.tensor(True), torch.tensor([[1, -20], [300, 4]]), torch.tensor([1], dtype=torch.int8))
print(torch.zeros(0), torch.zeros(2, 0, dtype=torch.int64), torch.ones(2).double(), torch.ones(2, 3).shape, torch.half)
print(torch.arange(40) / 7, torch.arange(2000), torch.arange(24).view(2, 3, 4), sep="\n")
print(torch.arange(4000).view(10, 20, 20) / 2)
print(torch.arange(17).double() * 11, [torch.ones(1)], f"{torch.tensor(2.5):.3f} {torch.ones(2)}", sep="\n")
