import torch

small = torch.tensor([1, 100], dtype=torch.int8)
half = torch.tensor([1.11, -3.7]).half()
for attempt in [
    lambda: small.clamp(max=200),
    lambda: small.clamp(-5, 50),
    lambda: small.clamp(min=2.5),
    lambda: half.masked_fill(half > 0, -1e9),
    lambda: half.masked_fill(half > 0, float("-inf")),
    lambda: torch.tensor([1e9], dtype=torch.float16),
    lambda: (small > 1) - (small > 0),
    lambda: small.softmax(0),
    lambda: small.mean(),
]:
    try:
        print(attempt())
    except RuntimeError as error:
        print(type(error).__name__)

brain = torch.linspace(1, 2, 9).bfloat16()
for result in [1.003 - brain, brain - 1.003, 1.003 + brain, 1.003 * brain, brain / 1.003, 1.003 / brain, brain % 0.303]:
    print(result.tolist())
print((brain * torch.tensor(1.003)).tolist(), (brain + torch.tensor(1.003)).tolist(), (brain**1.003).tolist())

torch.manual_seed(0)
columns = torch.ones(2, 9).t()
print(torch.rand_like(columns)[:2], torch.randn_like(columns)[:2], torch.rand_like(columns).stride())
