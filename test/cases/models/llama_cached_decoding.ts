# A Llama-style decoder: rotary embeddings, grouped queries, a preallocated cache and nucleus sampling.
# tolerance: 2e-4
import math
from dataclasses import dataclass
from typing import Optional

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint

torch.backends.cuda.matmul.allow_tf32 = True
torch.backends.cudnn.benchmark = True


@dataclass
class Config:
    dim: int = 16
    heads: int = 4
    shared_heads: Optional[int] = 2
    vocabulary: int = 30
    length: int = 12


class Norm(nn.Module):
    def __init__(self, dim: int) -> None:
        super().__init__()
        self.weight = nn.parameter.Parameter(torch.ones(dim))

    @torch.autocast("cpu", enabled=False)
    def forward(self, x: Tensor) -> Tensor:
        return (x.float() * torch.rsqrt(x.pow(2).mean(-1, keepdim=True) + 1e-6)).type_as(x) * self.weight


def rotate(x: Tensor, turns: Tensor) -> Tensor:
    pairs = torch.view_as_complex(x.float().reshape(*x.shape[:-1], -1, 2))
    shape = [size if index in (1, x.ndim - 1) else 1 for index, size in enumerate(pairs.shape)]
    return torch.view_as_real(pairs * turns.view(*shape)).flatten(3).type_as(x)


class Block(nn.Module):
    keys: Tensor

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.heads, self.shared = config.heads, config.shared_heads or config.heads
        self.width = config.dim // config.heads
        self.qkv = nn.Linear(config.dim, (self.heads + 2 * self.shared) * self.width, bias=False)
        self.gate, self.down = nn.Linear(config.dim, 48), nn.Linear(24, config.dim)
        self.norm = Norm(config.dim)
        for name in ("keys", "values"):
            self.register_buffer(name, torch.zeros(1, self.shared, config.length, self.width), persistent=False)

    def forward(self, x: Tensor, places: Tensor, turns: Tensor, mask: Optional[Tensor] = None) -> Tensor:
        batch, length, _ = x.shape
        parts = self.qkv(self.norm(x)).view(batch, length, -1, self.width)
        q, k, v = parts.split([self.heads, self.shared, self.shared], dim=2)
        q, k, v = map(lambda t: t.transpose(1, 2), (rotate(q, turns), rotate(k, turns), v))
        self.keys[:, :, places] = k
        self.values.index_copy_(2, places, v)
        y = F.scaled_dot_product_attention(q, self.keys, self.values, attn_mask=mask, enable_gqa=True)
        x = x + y.transpose(1, 2).contiguous().view(batch, length, -1)
        a, b = self.gate(x).chunk(2, dim=-1)
        return x + self.down(F.silu(a) * b)


class Llama(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.embed = nn.Embedding(config.vocabulary, config.dim)
        self.layers = nn.ModuleList(Block(config) for _ in range(2))
        self.head = nn.Linear(config.dim, config.vocabulary, bias=False)
        self.head.weight = self.embed.weight
        with torch.amp.autocast(device_type="cuda", dtype=torch.bfloat16):
            angles = torch.outer(torch.arange(config.length), 1.0 / 100 ** (torch.arange(0, 4, 2).float() / 4))
        self.turns = torch.polar(torch.ones_like(angles), angles)
        self.causal = torch.tril(torch.ones(config.length, config.length, dtype=torch.bool))
        for name, parameter in self.named_parameters():
            if name.endswith("embed.weight"):
                torch.nn.init.normal_(parameter, mean=0.0, std=0.2 / math.sqrt(2))

    def forward(self, tokens: Tensor, places: Tensor) -> Tensor:
        x = self.embed(tokens)
        for layer in self.layers:
            x = checkpoint(layer, x, places, self.turns[places], self.causal[None, None, places], use_reentrant=False)
        return self.head(x[:, [-1], :])


@torch.inference_mode()
def generate(model: Llama, prompt: list[int]) -> list[int]:
    tokens, places = torch.tensor([prompt], device=next(model.parameters()).device), torch.arange(len(prompt))
    for _ in range(6):
        shares, order = torch.sort(model(tokens, places)[:, -1].softmax(-1), dim=-1, descending=True)
        shares[torch.cumsum(shares, dim=-1) - shares > 0.8] = 0.0
        tokens = torch.gather(order, -1, torch.multinomial(shares.div_(shares.sum(-1, keepdim=True)), num_samples=1))
        places = places[-1:] + 1
        prompt.append(int(tokens.item()))
    return prompt


torch.manual_seed(0)
device = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
model = Llama(Config()).to(device=device, dtype=torch.float32).eval()
model.zero_grad(set_to_none=True)
print(sum(p.numel() for p in model.parameters()), all(p.grad is None for p in model.parameters()))
print(generate(model, [1, 5, 7]), torch.backends.cudnn.benchmark)
print(model.layers[1].keys[0, 0, :3])
