# A compiled region keeps which results are one object, and which share memory.
import torch


def results(x, y):
    doubled = x * 2 + y
    again = x * 2 + y
    holder = [doubled, doubled, doubled[1:], doubled.detach(), x.contiguous(), again]
    return holder, holder, x is y, (doubled + 1).sum()


a = torch.arange(4).float()
for other in [a, a.clone(), a, a + 1]:
    first, second, same, total = results(a, other)
    first[2].add_(100)
    print(first is second, first[0] is first[1], first[0] is first[3], first[4] is a, same, total)
    print(first[0], first[3], first[5])
