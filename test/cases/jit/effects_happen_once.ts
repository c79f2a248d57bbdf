# Prints, writes, random draws and exceptions in the middle of tensor code happen once each, and in order.
import torch

log = []


def step(state, divisor, index):
    scaled = state * 3 + 1
    log.append(index)
    state += 1
    noisy = scaled + torch.rand(3).round().long()
    print("inside", index)
    return (noisy // divisor + state)[index] * 2


torch.manual_seed(3)
state = torch.arange(3)
for divisor, index in [(2, 0), (2, 1), (0, 1), (3, 2), (3, 3), (-2, -1)]:
    try:
        print(step(state, torch.full((3,), divisor), index))
    except (RuntimeError, IndexError) as error:
        print(type(error).__name__)
print(log, state)


def halve_until_small(x):
    rounds = 0
    while x.abs().max() > 1:
        x = x / 2 + 0.125
        rounds += 1
    return x, rounds


for start in [0.5, 9.0, 100.0]:
    print(halve_until_small(torch.tensor([start, -start])))
