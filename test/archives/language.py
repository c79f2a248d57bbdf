"""TorchScript's language and its container."""

import enum
import math
from typing import NamedTuple, Optional

import torch
from cases import Case, model
from samples import pictures, randomise
from torch import Tensor, nn


def band_energies(signal: Tensor, frame: int, floor: float) -> tuple[Tensor, Tensor, list[int]]:
    spectrum = torch.stft(signal, frame, frame // 4, window=torch.hann_window(frame), return_complex=True)
    power = spectrum.abs() ** 2
    edges = [0]
    while edges[-1] < frame // 2:
        edges.append(2 * edges[-1] + 1)
    bands = [power[..., low:high, :].mean(-2) for low, high in zip(edges[:-1], edges[1:])]
    energy = torch.stack(bands, -1).clamp(min=floor).log10()
    energy[..., 1::2] -= energy.std() / math.sqrt(len(bands))
    return torch.where(energy > 0, energy, 0.5 * energy).cumsum(-2), energy.topk(2).indices, edges


@model
def function() -> Case:
    """A scripted function, not a module: loops, slices, a complex spectrum."""
    return Case(
        torch.jit.script(band_energies),
        {"a": torch.randn(200), "b": torch.randn(2, 333)},
        """
        energy, loudest, edges = model(inputs["a"], 64, 1e-3)
        check("a.energy", energy)
        check("a.loudest", loudest)
        print(edges)
        energy, loudest, edges = model(inputs["b"], 32, floor=2.0)
        check("b.energy", energy)
        print(edges)
    """,
    )


class Mode(enum.Enum):
    SUM = "sum"
    PEAK = "peak"


class Level(enum.Enum):
    LOW = 1
    HIGH = 3


class Summary(NamedTuple):
    value: Tensor
    calls: int
    label: str | None


class Average:
    def __init__(self, decay: float):
        self.decay = decay
        self.value = torch.jit.annotate(Optional[Tensor], None)  # noqa: UP007

    def update(self, x: Tensor) -> Tensor:
        old = self.value
        new = x if old is None else self.decay * old + (1 - self.decay) * x
        self.value = new
        return new


@torch.jit.interface
class Stage(nn.Module):
    def forward(self, input: Tensor) -> Tensor:
        pass


class Shift(nn.Module):
    """Saved as a tuple that only its own __setstate__ can make sense of."""

    def __init__(self):
        super().__init__()
        self.offset = torch.randn(6)

    def forward(self, input: Tensor) -> Tensor:
        return input + self.offset

    @torch.jit.export
    def __getstate__(self) -> tuple[Tensor, bool]:
        return self.offset.flip(0) * 2, self.training

    @torch.jit.export
    def __setstate__(self, state: tuple[Tensor, bool]) -> None:
        self.offset = state[0].flip(0) / 2
        self.training = state[1]


def bound_input(module, input: tuple[Tensor]) -> tuple[Tensor]:
    return (input[0].clamp(-0.5, 0.5),)


def double_output(module, input: tuple[Tensor], output: Tensor) -> Tensor:
    return output * 2


class Tracker(nn.Module):
    counts: dict[str, int]
    history: list[Tensor]
    origin: Summary
    last: Summary | None
    limit: int | str
    stage: Stage

    def __init__(self):
        super().__init__()
        self.layers = nn.ModuleList([nn.Linear(6, 6), nn.Tanh(), Shift()])
        self.layers[0].register_forward_pre_hook(bound_input)
        self.layers[0].register_forward_hook(double_output)
        self.heads = nn.ModuleDict({"near": nn.Linear(6, 3), "far-off": nn.Linear(6, 3, bias=False)})
        self.stage = Shift()
        self.register_buffer("total", torch.zeros(3))
        self.mode, self.level = Mode.SUM, Level.HIGH
        self.average, self.origin = Average(0.75), Summary(torch.ones(1), 5, "factory")
        self.calls, self.counts, self.history, self.last, self.limit = 0, {"zoë": 2, "big": 2**40}, [], None, "none"
        self.settings = (0.1, [True, False], {7: [1.5, -math.inf]}, ["a", 'b"\n'], -70000, 1 - 2j)

    def forward(self, x: Tensor, label: str | None = None, gains: dict[str, float] | None = None) -> Summary:
        if x.size(-1) != 6:
            raise ValueError(f"wanted 6 columns, got {x.size(-1)}")
        for layer in self.layers:
            x = layer(x)
        x = self.stage.forward(x)
        value = torch.zeros(3)
        for name, head in self.heads.items():
            y = head(x) * (1.0 if gains is None else gains.get(name, 1.0))
            value += y.sum(0) if self.mode == Mode.SUM else y.amax(0)
        self.total += value * self.level.value
        self.calls += 1
        if label is not None:
            self.counts[label] = self.counts.get(label, 0) + 1
        self.history.append(self.average.update(value))
        summary = Summary(self.history[-1], self.calls, label)
        self.last = summary
        return summary

    @torch.jit.export
    def configure(self, peak: bool, limit: int | str) -> str:
        self.mode = Mode.PEAK if peak else Mode.SUM
        self.limit = limit
        if isinstance(limit, int):
            self.history = self.history[-limit:]
        return f"{self.mode.name}·{self.mode.value} keeps {len(self.history)} from {self.origin.label}"

    @torch.jit.export
    def recent(self) -> Tensor | None:
        return None if self.last is None else torch.stack(self.history)

    @torch.jit.export
    def numbers(self, a: int, b: int) -> tuple[list[int], list[float], str]:
        odd: list[int] = []
        for i in range(a, 10, b):
            if i % 2 == 0:
                continue
            if i > 6:
                break
            odd += [i]
        text = f"{a / 3} {float(b)} {a < b} {odd}"
        return [a // b, a % b, a & 12, b << 3, max(a, b)] + odd, [a / b, float(b**2), round(b / 2)], text

    @torch.jit.export
    def words(self, text: str) -> dict[str, int]:
        lengths = {word.upper(): len(word) for word in sorted(text.strip().split(" "))}
        if "A" in lengths:
            del lengths["A"]
        return lengths

    @torch.jit.export
    def in_parallel(self, x: Tensor) -> Tensor:
        future = torch.jit.fork(self.layers[2].forward, x)
        return x * torch.jit.wait(future)


@model
def features() -> Case:
    """Enums, script classes, named tuples, containers, hooks, __setstate__ and attributes that change."""
    return Case(
        torch.jit.script(randomise(Tracker())),
        {"a": torch.randn(4, 6), "b": torch.randn(7, 6)},
        """
        print(model.training, model.calls, model.counts, model.limit, model.recent())
        print(model.settings)
        first = model(inputs["a"])
        check("first", first.value)
        print(first.calls, first.label)
        value, calls, label = model(inputs["b"], "zoë", {"far-off": -2.0})
        check("second", value)
        print(calls, label)
        print(model.configure(True, 1), model.limit)
        check("third", model(inputs["a"], label="new").value)
        check("recent", model.recent())
        check("total", model.total)
        print(model.calls, model.counts)
        model.calls = 40
        print(model(inputs["b"]).calls)
        print(model.numbers(-7, 5))
        print(model.numbers(-2, 3))
        print(model.words("  one a three naïve "))
        check("parallel", model.in_parallel(inputs["a"]))
        try:
            model(torch.zeros(2, 5))
        except Exception as error:
            print("raised", "wanted 6 columns, got 5" in str(error), model.calls)
        print(torch.jit.load("model.pt").calls)
    """,
    )


class Storages(nn.Module):
    typed: dict[str, Tensor]

    def __init__(self):
        super().__init__()
        base = torch.randn(6, 8)
        self.base, self.transposed, self.window, self.repeated = base, base.t(), base[1:5:2, 3:], base[2].expand(3, 8)
        self.tail = torch.randn(40)[33:]
        self.scalar, self.nothing = torch.tensor(2.5), torch.empty(0, 3)
        self.first, self.second = nn.Linear(8, 8), nn.Linear(8, 8)
        self.second.weight = self.first.weight
        self.conv = nn.Conv2d(3, 4, 2).to(memory_format=torch.channels_last)
        self.log, self.same_log = [1], [0]
        self.kind, self.place = torch.float64, torch.device("cpu")
        self.typed = {"bool": torch.tensor([True, False, True])}
        for name in ["uint8", "int8", "int16", "int32", "int64"]:
            limits = torch.iinfo(getattr(torch, name))
            self.typed[name] = torch.tensor([limits.min, 7, limits.max], dtype=getattr(torch, name))
        for name in ["float16", "bfloat16", "float32", "float64"]:
            self.typed[name] = torch.tensor([0.1, -3e-6, math.inf], dtype=getattr(torch, name))
        for name in ["complex64", "complex128"]:
            self.typed[name] = torch.tensor([0.1 - 2j, 3j], dtype=getattr(torch, name))

    def forward(self, x: Tensor) -> Tensor:
        y = self.second(self.first(x).tanh()) @ self.transposed
        return y * self.scalar + self.window.sum() + self.repeated.mean() + self.tail[:6] + self.nothing.sum()

    @torch.jit.export
    def share_log(self) -> None:
        self.same_log = self.log

    @torch.jit.export
    def write(self, amount: float) -> tuple[list[int], list[int]]:
        self.window.add_(amount)
        self.first.weight.mul_(0.5)
        self.log.append(2)
        return self.log, self.same_log

    @torch.jit.export
    def convolve(self, x: Tensor) -> Tensor:
        return self.conv(x).to(self.place, self.kind)

    @torch.jit.export
    def codes(self) -> list[int]:
        return [tensor.dtype for tensor in self.typed.values()]


@model
def storages() -> Case:
    """Twelve dtypes, views that share a storage, tied weights, odd strides, and extra files."""
    inputs = {"a": torch.randn(2, 8), "b": torch.randn(5, 8), "picture": pictures(1, 5, 6)}
    archive = torch.jit.script(randomise(Storages()))
    archive.share_log()  # scripting copies each list, so two attributes can come to share one only afterwards
    return Case(
        archive,
        inputs,
        """
        for name in model.typed:
            print(name, model.typed[name].dtype, model.typed[name].tolist())
        print(model.codes())
        views: list[torch.Tensor] = [model.transposed, model.window, model.repeated, model.tail, model.scalar,
                                     model.nothing, model.conv.weight]
        for view in views:
            print(list(view.shape), list(view.stride()), view.storage_offset())
        check("a", model(inputs["a"]))
        print(model.write(1.5))
        check("b", model(inputs["b"]))
        check("base", model.base)
        check("second.weight", model.second.weight)
        check("picture", model.convolve(inputs["picture"]))
        extra = {"config.json": b"", "blob.bin": b""}
        torch.jit.load("model.pt", map_location="cpu", _extra_files=extra)
        print(extra)
    """,
        extra_files={"config.json": b'{"rate": 16000}', "blob.bin": b"\x00\xff\x80PK"},
    )


class Rank:
    def __init__(self, value: int):
        self.value = value

    def __lt__(self, other: "Rank") -> bool:
        return self.value < other.value

    def tolist(self) -> list[int]:
        return [self.value]


def kept_places(scores: list[float]) -> list[int]:
    kept: list[int] = []
    for at, score in enumerate(scores):
        if score > 0:
            kept.append(at)
    return kept


class Corners(nn.Module):
    flags: list[bool]

    def __init__(self):
        super().__init__()
        self.stages = nn.ModuleList([Shift(), Shift()])
        self.named = nn.ModuleDict({"only": Shift()})
        self.flags = []

    def forward(self, x: Tensor, at: int, name: str) -> Tensor:
        stage: Stage = self.stages[at]
        other: Stage = self.named[name]
        with torch.autograd.profiler.record_function("both"), torch.autocast("cpu", enabled=False):
            return other.forward(stage.forward(x))

    @torch.jit.export
    def empties(self, x: Tensor, scores: list[float]) -> list[Tensor]:
        kept = kept_places(scores)
        return [x[torch.tensor(kept)], torch.as_tensor([kept[1:]]), torch.tensor(self.flags), torch.tensor(scores)]

    @torch.jit.export
    def text(self, words: str, count: int) -> tuple[str, str, list[int]]:
        spaced = ""
        for letter in words:
            spaced += "_" if letter == " " else letter
        return spaced, "%i %s" % (count, words), [words.find("c", 0, -2), words.count("d", 0, -2)]  # noqa: UP031

    @torch.jit.export
    def numbers(self, seed: int, odd: float, weights: dict[float, float]) -> tuple[list[int], list[float]]:
        ranks = sorted([Rank(seed), Rank(-2), Rank(0)])
        wrapped = [seed * 6364136223846793005 + 9223372036854775807, seed << 62] + ranks[0].tolist()
        return wrapped, [min(odd, 2.5), max(2.5, odd), 2.5 % (seed - seed), weights[1.0]]


@model
def corners() -> Case:
    """Layers chosen at run time, empty typed lists, text as bytes, wrapping ints and profiler blocks."""
    calls = """
        check("a", model(inputs["a"], 1, "only"))
        print(model.empties(inputs["a"], [-1.0]), model.empties(inputs["a"], []))
        print(model.text("é ab cd", 7))
        print(model.numbers(7, float("nan"), {1: 2}))
    """
    return Case(torch.jit.script(Corners()), {"a": torch.randn(4, 6)}, calls)


@model
def traced_sizes() -> Case:
    """A traced size that is written to through a view."""

    def grown(x):
        size = x.size(1) * 2
        view = size.view(())
        view += 1
        return size * 1

    return Case(
        torch.jit.trace(grown, torch.ones(2, 5), check_trace=False),
        {"a": torch.ones(1, 7)},
        'check("a", model(inputs["a"]))',
    )


class ForceField(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.net = nn.Sequential(nn.Linear(1, 8), nn.Tanh(), nn.Linear(8, 1))

    def forward(self, positions: Tensor) -> tuple[Tensor, Tensor]:
        moving = positions.detach().requires_grad_(True)
        energy = self.net((moving[1:] - moving[:-1]).norm(2, -1, True)).sum()
        slope = torch.autograd.grad([energy], [moving], create_graph=True)[0]
        assert slope is not None
        with torch.no_grad():
            scale = slope.abs().max()
        return energy, -slope / scale

    @torch.jit.export
    def fit(self, positions: Tensor) -> Tensor:
        self.forward(positions)[1].square().sum().backward()
        return self.net[0].weight.grad


@model
def forces() -> Case:
    """Derivatives inside a scripted module, and through it."""
    calls = """
        with torch.enable_grad():
            energy, forces = model(inputs["x"])
            check("energy", energy.detach())
            check("forces", forces.detach())
            check("fitted", model.fit(inputs["x"]))
    """
    return Case(torch.jit.script(ForceField()), {"x": torch.randn(6, 3)}, calls)
