"""The source of version1.taper, which has every kind of node. That file is never made again: it has to go on loading."""
import functools
import io
import logging
import math
import random
import re
from argparse import Namespace
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from dataclasses import dataclass, field
from enum import Enum, Flag, auto
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import nn

Span = namedtuple("Span", "begin end")
SCALE = 2.0
CALLS = 0


class Mode(Enum):
    FAST = "fast"
    SLOW = "slow"


class Access(Flag):
    READ = auto()
    WRITE = auto()


@dataclass(frozen=True)
class Config:
    width: int = 3
    mode: Mode = Mode.SLOW
    tags: list[str] = field(default_factory=list)


class Handle:
    def __init__(self, text):
        self.stream = io.StringIO(text)

    def __getstate__(self): return self.stream.getvalue()
    def __setstate__(self, state): self.stream = io.StringIO(state)
    def __repr__(self): return f"Handle({self.stream.getvalue()})"


class Tags(list):
    made = 0

    class Inner:
        def __repr__(self): return "Inner"


def counter(start):
    def advance(step=start):
        nonlocal start
        start += step
        return start

    return advance, lambda: start


@functools.lru_cache(maxsize=None)
def triangle(n: int) -> int: return n + triangle(n - 1) if n else 0


def halve(layer, given, result): return result / 2


class Net(nn.Module):
    def __init__(self, config):
        super().__init__()
        self.config = config
        self.body = nn.Sequential(nn.Conv1d(1, 2, 2), nn.BatchNorm1d(2), nn.ReLU(), nn.Flatten())
        self.first = nn.utils.weight_norm(nn.Linear(4, config.width))
        self.cell = nn.LSTMCell(3, 3)
        self.recurrent = nn.GRU(3, 3)
        self.attention = nn.MultiheadAttention(3, 1)
        self.table = nn.Embedding(3, 3)
        self.head = nn.Linear(3, 3, bias=False)
        self.head.weight = self.table.weight
        self.head.register_forward_hook(halve)
        self.extras = nn.ParameterDict({"gain": nn.Parameter(torch.ones(1), requires_grad=False)})
        self.register_buffer("whole", torch.arange(6, dtype=torch.int16).view(2, 3), persistent=False)
        self.part = self.whole.t()[1:]
        self.activation = F.gelu
        self.advance, self.peek = counter(5)
        self.bound = self.config_width
        self.handle = Handle("kept")
        self.generator = torch.Generator().manual_seed(4)
        self.random = random.Random(4)
        self.data = [
            None, True, -(2**62), 0.1, -math.inf, "é\ud800", b"\xff", bytearray(b"a"), (1, (2,)), {3}, {"a": [1]}, 1 + 2j,
            range(1, 9, 2), slice(1, None), frozenset([1]), deque([1], 2), OrderedDict(a=1), Counter("aab"),
            defaultdict(list, a=[1]), Span(1, 2), Access.READ | Access.WRITE, Tags([1]), Tags.Inner(), Path("a/b"),
            re.compile("a+", re.I), logging.getLogger("net").name, Namespace(a=1), torch.float16, torch.Size([2]),
            torch.device("cpu"), torch.channels_last, torch.tensor([True]), Config, ...,
        ]
        self.round = functools.partial(round, ndigits=1)
        self.data[10]["a"].append(self.data[10])

    def config_width(self): return self.config.width

    def forward(self, x):
        global CALLS
        CALLS += 1
        hidden = self.activation(self.first(self.body(x)))
        hidden = self.recurrent(self.cell(hidden)[0])[0]
        return self.head(self.attention(hidden, hidden, hidden)[0]) * SCALE * self.extras["gain"]

    def report(self):
        with torch.no_grad():
            print(self(torch.arange(6.0).view(2, 1, 3)), CALLS, Tags.made, self.training)
        self.whole += 1
        print(self.config, self.part.tolist(), self.head.weight is self.table.weight, len(self.state_dict()))
        print(self.advance(), self.peek(), self.bound(), self.handle, triangle(4), self.round(1.26))
        print(torch.randint(100, (2,), generator=self.generator).tolist(), self.random.randrange(100))
        print(ascii(self.data))


torch.manual_seed(0)
net = Net(Config(tags=["a"])).eval()
SCALE = 3.0
Tags.made = 7
net.advance()
