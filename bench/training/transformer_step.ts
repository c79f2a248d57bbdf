# One step of training a small language model: forward, backward, clipping and AdamW.
# Two layers of width 128, on 8 sequences of 64 tokens.
# bench: trains = yes
# bench: no torchscript = it cannot script an optimiser
# bench: no ort = it does not differentiate
import torch
import torch.nn.functional as F
from torch import Tensor, nn

VOCABULARY = 256
WIDTH = 128
HEADS = 4
LENGTH = 64


class Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.attention_norm = nn.LayerNorm(WIDTH)
        self.qkv = nn.Linear(WIDTH, 3 * WIDTH)
        self.mix = nn.Linear(WIDTH, WIDTH)
        self.feed_norm = nn.LayerNorm(WIDTH)
        self.widen = nn.Linear(WIDTH, 4 * WIDTH)
        self.narrow = nn.Linear(4 * WIDTH, WIDTH)

    def forward(self, x: Tensor) -> Tensor:
        batch, length, _ = x.shape
        parts = self.qkv(self.attention_norm(x)).split(WIDTH, -1)
        q, k, v = [part.view(batch, length, HEADS, -1).transpose(1, 2) for part in parts]
        attended = F.scaled_dot_product_attention(q, k, v, is_causal=True)
        x = x + self.mix(attended.transpose(1, 2).reshape(batch, length, WIDTH))
        return x + self.narrow(F.gelu(self.widen(self.feed_norm(x))))


class LanguageModel(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.tokens = nn.Embedding(VOCABULARY, WIDTH)
        self.places = nn.Parameter(torch.randn(LENGTH, WIDTH) * 0.1)
        self.blocks = nn.Sequential(Block(), Block())
        self.norm = nn.LayerNorm(WIDTH)
        self.scores = nn.Linear(WIDTH, VOCABULARY)

    def forward(self, tokens: Tensor) -> Tensor:
        return self.scores(self.norm(self.blocks(self.tokens(tokens) + self.places)))


class Trainer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.model = LanguageModel()
        # The engines take different numbers of steps, so their results agree only if the weights hardly move.
        self.optimizer = torch.optim.AdamW(self.model.parameters(), lr=1e-10)

    def forward(self, tokens: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
        self.optimizer.zero_grad()
        loss = F.cross_entropy(self.model(tokens).flatten(0, 1), targets.flatten())
        loss.backward()
        norm = nn.utils.clip_grad_norm_(self.model.parameters(), 0.25)
        self.optimizer.step()
        return loss.detach(), norm


def build() -> Trainer:
    return Trainer()


def make_inputs(variant: int) -> tuple[Tensor, Tensor]:
    return torch.randint(VOCABULARY, (8, LENGTH)), torch.randint(VOCABULARY, (8, LENGTH))
