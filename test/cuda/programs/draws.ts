"""The GPU has a stream of random numbers of its own."""
import torch

COUNT = 40000


def near(value, wanted, slack): assert abs(value.item() - wanted) < slack, f"{value} is not near {wanted}"


torch.manual_seed(1)
uniform, normal = torch.rand(COUNT, device="cuda"), torch.randn(COUNT, device="cuda")
assert 0 <= uniform.min() and uniform.max() < 1
near(uniform.mean(), 0.5, 0.01), near(uniform.var(), 1 / 12, 0.002)
near(normal.mean(), 0, 0.02), near(normal.var(), 1, 0.03), near((normal**4).mean(), 3, 0.2)
near((uniform * normal).mean(), 0, 0.02)
counts = torch.randint(3, 7, (COUNT,), device="cuda").bincount()
assert counts[:3].sum() == 0 and ((counts[3:] - COUNT // 4).abs() < 400).all()
shuffled = torch.randperm(3000, device="cuda")
assert shuffled.sort().values.tolist() == list(range(3000)) != shuffled.tolist()
near(torch.nn.functional.dropout(torch.ones(COUNT, device="cuda"), 0.25).eq(0).float().mean(), 0.25, 0.01)

on_host = torch.rand(3)
torch.manual_seed(1)
assert torch.equal(torch.rand(3), on_host)
assert torch.equal(torch.rand(COUNT, device="cuda"), uniform)
state = torch.cuda.get_rng_state()
following = torch.rand(9, device="cuda")
assert not torch.equal(following, uniform[:9])
torch.cuda.set_rng_state(state)
assert torch.equal(torch.rand(9, device="cuda"), following)

# Philox 4x32-10 maps a key and a counter of zeros to 0x6627e8d5 and three more words.
own = torch.Generator("cuda").manual_seed(0)
assert torch.rand(1, device="cuda", generator=own).item() == (0x6627E8D5 >> 8) / 2**24
