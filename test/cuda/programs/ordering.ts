"""Sorts, scans and searches, at sizes on both sides of a warp, a block and a tile."""
import torch
import torchvision.ops
from both import agree

torch.manual_seed(0)
for rows, length in [(1, 1), (5, 2), (3, 33), (2, 1024), (2, 1025), (3, 2049), (1, 20000)]:
    ties = torch.randint(-50, 50, (rows, length))
    reals = torch.randn(rows, length)
    reals[0, length // 2] = float("nan")
    agree(lambda x: x.sort(stable=True).indices, ties)
    agree(lambda x: x.t().sort(dim=0, descending=True, stable=True).indices, reals)
    agree(lambda x: x.topk(min(length, 7)).values, reals)
    agree(lambda x: x.topk(min(length, 600), largest=False).values, ties)
    agree(lambda x: x.cumsum(1), ties)
    agree(lambda x: x.cumsum(0), ties)
    agree(lambda x: x.cummax(1).values, ties)
    agree(lambda x: (x > 0).nonzero(), ties)
    agree(lambda x: x[x > 40], ties)
    agree(lambda x: x.unique(), ties)
    agree(lambda x: torch.searchsorted(x.sort().values, x, right=True), ties)

# The totals of the tiles need more than one tile themselves.
agree(lambda x: x.cumsum(0), torch.randint(0, 3, (1100000,)))

corners = torch.rand(300, 2) * 50
boxes = torch.cat([corners, corners + torch.rand(300, 2) * 30], 1)
agree(lambda boxes, scores: torchvision.ops.nms(boxes, scores, 0.3), boxes, torch.rand(300))
