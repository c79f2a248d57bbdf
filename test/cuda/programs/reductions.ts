"""Reductions along, across and over everything, by a thread, a warp, a block and many blocks."""
import torch
import torch.nn.functional as F
from both import agree

torch.manual_seed(0)
for rows, columns in [(70, 5), (9, 100), (3, 5000), (3000, 8)]:
    x = torch.randn(rows, columns)
    agree(lambda x: x.sum(0), x, tolerance=1e-3)
    agree(lambda x: x.mean(), x, tolerance=1e-5)
    agree(lambda x: x.argmax(1), x)
    agree(lambda x: x.softmax(1), x, tolerance=1e-5)
    agree(lambda x: F.layer_norm(x, x.shape[1:]), x, tolerance=1e-4)

# Few results, which many blocks share.
tall = torch.randint(-9, 9, (40000, 40))
agree(lambda x: x - (x * 2).sum(0), tall)
agree(lambda x: x.view(40, 100, 400).amax((1, 2)) + x.view(100, 40, 400).sum((0, 2)), tall)
agree(lambda x: x.view(8, -1).float().log_softmax(1), tall, tolerance=1e-5)
agree(lambda x: (x * 2).sum(), torch.randint(-9, 9, (1000003,)))
for dtype in (torch.float16, torch.bfloat16):
    x = torch.randn(12, 520).to(dtype)
    agree(lambda x: (x * 3 + 1).relu(), x, tolerance=1e-2)
    agree(lambda x: F.layer_norm(x, [520]).softmax(-1), x, tolerance=1e-2)
    agree(lambda x: x @ x.t() / 520, x, tolerance=1e-2)

# These start where no wide load may.
pool = torch.randn(4100)
for start in (0, 1, 2, 4):
    result = pool.cuda()[start : start + 4096]
    torch.testing.assert_close((lambda x: (x + 1).tanh())(result).cpu(), (pool[start : start + 4096] + 1).tanh())
