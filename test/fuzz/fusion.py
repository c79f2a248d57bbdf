"""Runs random tensor functions interpreted and compiled, and compares their results.

With --python, they are also compared with PyTorch's, and with --device cuda, with the CPU's. A failing program is kept,
and its path printed. It takes the device as its argument.
"""

import argparse
import ast
import math
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

FUNCTIONS = 25
SIZES = [1, 2, 2, 3, 4, 5, 6, 8, 12, 16, 17, 33, 64, 70]
UNARY = [
    "{}.tanh()",
    "{}.sigmoid()",
    "{}.erf()",
    "{}.sin()",
    "{}.cos()",
    "{}.abs()",
    "(-{})",
    "{}.relu()",
    "{}.clone()",
]
UNARY += ["({}.abs() + 1).log()", "{}.abs().log1p()", "{}.clamp(-2, 2).exp()", "({}.abs() + 1).rsqrt()", "{}.atan()"]
UNARY += ["({} * scale)", "({} + step)", "({} ** 2).clamp(max=4)", "{}.double().float()", "{}.contiguous()"]
BINARY = ["{} + {}", "{} - {}", "{} * {}.tanh()", "{} / ({}.abs() + 1)", "torch.maximum({}, {})"]
# These jump, so they are applied only to the inputs, which every engine has to the last bit.
JUMPING = ["({} * 4).floor()", "({} > 0).float()", "({} * 9).long().remainder(4).float()", "{}.half().float()"]
JUMPING += ["{}.bfloat16().float()", "(({0} > 0) & ~({0} > 1)).float()", "(({} * 5).int() // 2).float()"]
REDUCTIONS = ["sum", "mean", "amax", "amin", "logsumexp"]

PRELUDE = """\
import sys

import torch

DEVICE = sys.argv[1]


def randn(sizes):
    return torch.randn(sizes).to(DEVICE)


def show(tensors):
    for tensor in tensors:
        flat = tensor.cpu().double().reshape(-1)
        weights = torch.arange(flat.numel()).double().sin()
        print([list(tensor.shape), flat.abs().sum().item(), (flat * weights).sum().item()])


torch.manual_seed(0)
torch.set_num_threads(3)
"""


class Function:
    """Grows a function one statement at a time, keeping each variable's shape."""

    def __init__(self, rng, name):
        self.rng, self.name, self.lines, self.values, self.inputs = rng, name, [], [], []
        large = rng.random() < 0.15
        self.add_input(rng.choice([[300, 257], [70000], [9, 40, 256]]) if large else self.random_shape())
        steps = [self.unary, self.binary, self.binary, self.reduce, self.normalise, self.slice, self.permute]
        steps += [self.reshape, self.concatenate, self.update, self.shift, self.expand]
        for _ in range(rng.randint(2, 12)):
            rng.choice(steps)(*rng.choice(self.values[-3:]))

    def random_shape(self):
        shape = [self.rng.choice(SIZES) for _ in range(self.rng.randint(1, 4))]
        return shape if math.prod(shape) < 30000 else shape[1:]

    def add(self, expression, shape):
        if math.prod(shape) < 400000:
            self.values.append((f"v{len(self.values)}", list(shape)))
            self.lines.append(f"{self.values[-1][0]} = {expression}")
        return self.values[-1][0]

    def add_input(self, shape):
        order = self.rng.sample(range(len(shape)), len(shape))
        forms = [f"randn({shape})"] * 2
        if shape:
            forms.append(f"randn({[shape[d] for d in order]}).permute({[order.index(d) for d in range(len(shape))]})")
            forms.append(f"randn({[*shape[:-1], 3 * shape[-1]]})[..., 1::3]")
        self.inputs.append(self.rng.choice(forms))
        name = f"x{len(self.inputs) - 1}"
        return self.add(self.rng.choice(JUMPING).format(name) if self.rng.random() < 0.25 else name, shape)

    def unary(self, name, shape):
        self.add(self.rng.choice(UNARY).format(name), shape)

    def binary(self, name, shape):
        def fits(other):
            return len(other) <= len(shape) and all(b in (1, a) for a, b in zip(shape[::-1], other[::-1]))

        other = self.rng.choice([each for each, sizes in self.values if fits(sizes)])
        if self.rng.random() < 0.5:
            other = self.add_input([self.rng.choice([1, n, n]) for n in shape[self.rng.randint(0, len(shape)) :]])
        self.add(self.rng.choice(BINARY).format(*self.rng.sample([name, other], 2)), shape)

    def reduce(self, name, shape):
        if shape:
            dims, keep = self.rng.sample(range(len(shape)), self.rng.randint(1, len(shape))), self.rng.random() < 0.5
            rest = [1 if d in dims else n for d, n in enumerate(shape) if keep or d not in dims]
            reduced = f"{name}.{self.rng.choice(REDUCTIONS)}({dims}, {keep})"
            self.add(f"{reduced} / {math.sqrt(math.prod(shape) / math.prod(rest))}", rest)

    def normalise(self, name, shape):
        if shape:
            dim = self.rng.randrange(len(shape))
            forms = [f"{name}.softmax({dim})", f"{name}.log_softmax({dim})", f"{name} - {name}.mean()"]
            forms.append(f"({name} - {name}.mean({dim}, True)) / ({name}.var({dim}, False, True) + 1).sqrt()")
            self.add(self.rng.choice(forms), shape)

    def slice(self, name, shape):
        if shape:
            dim = self.rng.randrange(len(shape))
            start, step = self.rng.randrange(shape[dim]), self.rng.choice([1, 1, 2, 3, 5])
            if self.rng.random() < 0.3:
                self.add(f"{name}.select({dim}, {start})", shape[:dim] + shape[dim + 1 :])
            else:
                length = len(range(start, shape[dim], step))
                self.add(f"{name}[{':, ' * dim}{start}::{step}]", [*shape[:dim], length, *shape[dim + 1 :]])

    def shift(self, name, shape):
        if shape and shape[-1] > 1:
            self.add(f"{name}[..., 1:] - {name}[..., :-1]", [*shape[:-1], shape[-1] - 1])

    def permute(self, name, shape):
        order = self.rng.sample(range(len(shape)), len(shape))
        self.add(f"{name}.permute({order})", [shape[d] for d in order])

    def expand(self, name, shape):
        if len(shape) < 4:
            dim = self.rng.randint(0, len(shape))
            wider = [*shape[:dim], self.rng.choice([2, 3, 9]), *shape[dim:]]
            self.add(
                f"{name}.unsqueeze({dim}).expand({wider}) + torch.arange({wider[-1]}, device=DEVICE) / {wider[-1]}",
                wider,
            )

    def reshape(self, name, shape):
        rest, sizes = math.prod(shape), []
        for _ in range(self.rng.randint(0, 2)):
            sizes.append(self.rng.choice([n for n in range(1, 80) if rest % n == 0]))
            rest //= sizes[-1]
        sizes.insert(self.rng.randint(0, len(sizes)), rest)
        self.add(f"{name}.reshape({sizes})", sizes)

    def concatenate(self, name, shape):
        parts = [
            name,
            *(self.rng.choice([n for n, s in self.values if s == shape]) for _ in range(self.rng.randint(1, 3))),
        ]
        dim = self.rng.randint(0, len(shape))
        if dim == len(shape) or self.rng.random() < 0.3:
            self.add(f"torch.stack([{', '.join(parts)}], {dim})", [*shape[:dim], len(parts), *shape[dim:]])
        else:
            self.add(
                f"torch.cat([{', '.join(parts)}], {dim})", [*shape[:dim], len(parts) * shape[dim], *shape[dim + 1 :]]
            )

    def update(self, name, shape):
        """Writes in place to a new tensor, whose earlier view has to show the change."""
        fresh = self.add(f"{name} * 0.5", shape)
        self.add(f"{fresh}[None]", [1, *shape])
        target = f"{fresh}[..., :1]" if shape and self.rng.random() < 0.3 else fresh
        self.lines.append(f"{target}.mul_(0.5).add_(1)")

    def text(self):
        results = {self.values[-1][0], *(self.rng.choice(self.values)[0] for _ in range(self.rng.randint(0, 2)))}
        parameters = ", ".join(f"x{index}" for index in range(len(self.inputs)))
        body = "".join(f"    {line}\n" for line in self.lines)
        return (
            f"\n\ndef {self.name}({parameters}, scale, step):\n{body}    return [{', '.join(sorted(results))}]\n\n\n"
            f"for step in range(2):\n    show({self.name}({', '.join(self.inputs)}, 0.5 + step, step))\n"
        )


def run(command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    if done.returncode != 0:
        raise AssertionError(f"{command} exited with {done.returncode}: {done.stderr[-2000:]}")
    return [ast.literal_eval(line) for line in done.stdout.splitlines()], done.stderr


def compare(got, expected, what):
    assert len(got) == len(expected) >= 2 * FUNCTIONS, f"{what} printed {len(got)} lines, not {len(expected)}"
    for line, ((shape, *sums), (wanted_shape, *wanted)) in enumerate(zip(got, expected), 1):
        slack = 2e-5 * wanted[0] + 2e-6 * math.prod(shape)
        agree = shape == wanted_shape and all(abs(a - b) <= slack for a, b in zip(sums, wanted))
        assert agree, f"line {line}: {what} printed {shape} {sums}, not {wanted_shape} {wanted}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--taper", default="build/bin/taper")
    parser.add_argument("--python")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--programs", type=int, default=10)
    args = parser.parse_args()
    for number in range(args.programs):
        rng = random.Random(f"{args.seed}.{number}")
        with tempfile.NamedTemporaryFile("w", suffix=".ts", delete=False) as file:
            file.write(PRELUDE + "".join(Function(rng, f"f{index}").text() for index in range(FUNCTIONS)))
        try:
            interpreted, _ = run([args.taper, "run", "--jit=off", file.name, args.device])
            compiled, statistics = run(
                [args.taper, "run", "--jit=eager", "--verify", "--jit-stats", file.name, args.device]
            )
            compare(compiled, interpreted, "the compiled tier")
            assert int(re.search(r"(\d+) kernels", statistics)[1]) >= FUNCTIONS, statistics
            if args.python or args.device != "cpu":
                reference = [args.python] if args.python else [args.taper, "run", "--jit=off"]
                compare(interpreted, run([*reference, file.name, "cpu"])[0], "the interpreter")
        except AssertionError as failure:
            sys.exit(f"{file.name}: {failure}")
        Path(file.name).unlink()


if __name__ == "__main__":
    main()
