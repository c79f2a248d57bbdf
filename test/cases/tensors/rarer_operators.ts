# Operators outside the list that the operator tests cover, and the input that they refuse.
# tolerance: 2e-4
import torch
import torch.nn.functional as F

x = torch.tensor([[1.0, 4.0, 9.0, 16.0], [2.0, -3.0, 0.0, 0.5]])
places = torch.tensor([0.0, 1.0, 3.0, 4.0])
print(torch.trapezoid(x, places), torch.cumulative_trapezoid(x, dx=0.5))
print(torch.gradient(x, spacing=[places], dim=1, edge_order=2))
print(x.frexp(), x.sum_to_size(1, 4), torch.combinations(places, 3))
print(x.put(torch.tensor([0, -1]), places[:2], True), x.diagonal_scatter(places[:2], 1))
print(torch.histogram(x, 3, range=(0.0, 9.0)), torch.cov(x, fweights=torch.tensor([1, 2, 1, 3])))
print(torch.nonzero_static(x < 0, size=2), F.rrelu(x), torch.unravel_index(torch.tensor([5]).int(), (2, 4)))

for attempt in (
    lambda: x.select_scatter(torch.ones(1), 0, 0),
    lambda: x.slice_scatter(torch.ones(1)),
    lambda: x.take(places),
    lambda: x.histc(3, 0, float("inf")),
    lambda: x.sum_to_size(3),
    lambda: torch.rot90(x, dims=(0,)),
    lambda: torch.cat((x, x), out=x[:1]),
    lambda: F.ctc_loss(x[:, None], torch.tensor([[1]]), [3], [1]),
):
    try:
        print(attempt())
    except RuntimeError:
        print("refused")
