"""Layered configuration: dataclass defaults, JSON profiles, overrides, interpolation and validation."""
import copy
import json
import warnings
from dataclasses import asdict, dataclass, field, fields, replace
from enum import Enum
from functools import reduce
from string import Template
from typing import Optional


class Precision(str, Enum):
    FULL = "fp32"
    HALF = "fp16"


class ConfigError(Exception):
    def __init__(self, *problems):
        super().__init__("; ".join(problems))
        self.problems = problems


@dataclass(frozen=True)
class Optimizer:
    name: str = "sgd"
    rate: float = 0.1
    betas: tuple[float, float] = (0.9, 0.999)
    clip: Optional[float] = None

    def __post_init__(self):
        if not 0 < self.rate <= 1:
            raise ConfigError(f"rate {self.rate} is outside (0, 1]")


@dataclass
class Data:
    shards: list[str] = field(default_factory=list)
    batch: int = 32
    shuffle: bool = True


@dataclass(kw_only=True)
class Experiment:
    name: str
    output: str = "runs/$name"
    precision: Precision = Precision.FULL
    optimizer: Optimizer = field(default_factory=Optimizer)
    data: Data = field(default_factory=Data)

    def __post_init__(self):
        self.output = Template(self.output).safe_substitute(name=self.name, batch=self.data.batch)

    @classmethod
    def from_dict(cls, raw):
        raw = copy.deepcopy(raw)
        optimizer = raw.pop("optimizer", {})
        if "lr" in optimizer:
            warnings.warn("optimizer.lr is now optimizer.rate", DeprecationWarning, stacklevel=2)
            optimizer["rate"] = optimizer.pop("lr")
        if "betas" in optimizer:
            optimizer["betas"] = tuple(optimizer["betas"])
        data = build(Data, raw.pop("data", {}))
        try:
            precision = Precision(raw.pop("precision", "fp32"))
        except ValueError:
            raise ConfigError(f"precision must be one of {[p.value for p in Precision]}")
        return build(cls, dict(raw, optimizer=build(Optimizer, optimizer), data=data, precision=precision))


def build(cls, values):
    unknown = values.keys() - {f.name for f in fields(cls)}
    if unknown:
        raise ConfigError(*(f"{cls.__name__} has no option {key!r}" for key in sorted(unknown)))
    return cls(**values)


def merge(base: dict, extra: dict) -> dict:
    merged = dict(base)
    for key, value in extra.items():
        if isinstance(value, dict) and isinstance(merged.get(key), dict):
            merged[key] = merge(merged[key], value)
        else:
            merged[key] = value
    return merged


def parse_override(text: str):
    path, raw = text.split("=", 1)
    try:
        value = json.loads(raw)
    except json.JSONDecodeError:
        value = raw
    for key in reversed(path.split(".")):
        value = {key: value}
    return value


def flatten(tree, prefix=""):
    for key, value in tree.items():
        if isinstance(value, dict):
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


PROFILES = json.loads("""{
  "base":  {"name": "baseline", "data": {"shards": ["a.bin", "b.bin"]}},
  "large": {"extends": "base", "name": "large", "output": "runs/${name}-b$batch/$stamp", "precision": "fp16",
            "optimizer": {"name": "adamw", "rate": 3e-4, "betas": [0.9, 0.95]}, "data": {"batch": 256}},
  "old":   {"extends": "large", "optimizer": {"lr": 1e-5}}
}""")


def load(profile: str, *overrides: str) -> Experiment:
    layers = []
    while profile:
        layer = PROFILES[profile].copy()
        profile = layer.pop("extends", None)
        layers.insert(0, layer)
    return Experiment.from_dict(reduce(merge, layers + [parse_override(o) for o in overrides], {}))


def main():
    base = load("base")
    print(base)
    large = load("large", "optimizer.clip=1.5", "data.shuffle=false", "name=sweep-7")
    before = dict(flatten(asdict(base)))
    for key, value in flatten(asdict(large)):
        if before[key] != value:
            print(f"  {key:<16} {json.dumps(before[key])} => {json.dumps(value)}")
    print(json.dumps(asdict(large.data), indent=2, sort_keys=True))
    print("survives JSON:", Experiment.from_dict(json.loads(json.dumps(asdict(large)))) == large)

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        print(load("old").optimizer)
    for warning in caught:
        print(f"{warning.category.__name__}: {warning.message}")

    sweep = {replace(base.optimizer, rate=rate) for rate in (0.1, 0.01, 0.1, 0.001)}
    print("sweep:", sorted(o.rate for o in sweep), base.optimizer in sweep)
    for bad in (["optimizer.rate=4.5"], ["precision=int4"], ["data.workers=2", "data.cache=true"]):
        try:
            load("base", *bad)
        except ConfigError as error:
            print(len(error.problems), "problem(s):", error)


if __name__ == "__main__":
    main()
