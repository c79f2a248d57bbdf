"""Many values for few places, in every width of element."""
import torch
import torch.nn.functional as F
from both import agree

torch.manual_seed(0)
places = torch.randint(0, 7, (900,))
for dtype in (torch.int8, torch.int32, torch.int64, torch.float16, torch.float32, torch.float64):
    table, values = torch.ones(7, dtype=dtype), torch.randint(-1, 2, (900,)).to(dtype)
    agree(lambda table, places, values: table.index_add(0, places, values), table, places, values)
    agree(lambda table, places, values: table.scatter_reduce(0, places, values, "amin"), table, places, values)

weights = torch.randn(7, 40)
agree(lambda weights: weights[places], weights)
for mode in ("sum", "mean", "max"):
    offsets = torch.tensor([0, 0, 5, 600])
    agree(lambda w, p, o: F.embedding_bag(p, w, o, mode=mode), weights, places, offsets, tolerance=1e-3)
