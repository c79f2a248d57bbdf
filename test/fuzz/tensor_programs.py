"""Generates random tensor programs whose results do not depend on the order of their arithmetic.

Every element is a small whole number, an infinity or NaN, so comparisons, casts and branches come out the same in every
tier. An operator that rounds only ever makes a result. A size is a number or an expression in `n` and `m`.
"""

import math

COMPILED = "kernels"
TOLERANCE = 1e-4
RAISES_PER_PROGRAM = 1

SIZES = [1, 2, 2, 3, 3, 4, 5, 8, 16, 17, 33]
FLOATS = ["float32"] * 8 + ["float64", "float16", "bfloat16"]
DTYPES = [*FLOATS, "int64", "int64", "int32", "int16", "int8"]
MOST_ELEMENTS = 3000
LARGEST_SIZE = 20

UNARY = ["{}.abs()", "(-{})", "{}.relu()", "{}.clone()", "{}.contiguous()", "{}.sign()", "{}.clamp(-2, 3)", "(1 - {})"]
UNARY += ["({} + k)", "({} * k).clamp(-9, 9)", "({} % 3)", "({0} != {0}).to({0}.dtype)", "{}.nan_to_num(1, 2, 3)"]
UNARY += ["{0}.masked_fill({0} > k, -1)", "torch.full_like({}, 2)", "{}.detach()", "({} + n % 3)"]
BINARY = ["({} + {}).clamp(-9, 9)", "({} - {}).clamp(-9, 9)", "({} * {}).clamp(-9, 9)", "torch.maximum({}, {})"]
BINARY += ["torch.minimum({}, {})", "torch.where({0} > {1}, {0}, {1})", "(({0} <= {1}) | ({0} == 1)) * ({0} + {1} * 0)"]
BINARY += ["sum(part.sign() for part in ({}, {}))", "next(p * 2 - q for p, q in zip([{}], [{}])).clamp(-9, 9)"]
WRITES = ["{}.add_(1)", "{}.neg_()", "{}.clamp_(-1, 2)", "{}.zero_()", "{}.fill_(k)", "{}.relu_()", "{0} -= {0}.sign()"]
ROUNDING = ["{}.tanh()", "{}.sigmoid()", "F.gelu({}.nan_to_num(1, 2, 3))", "({} / 3)", "{}.softmax(-1)", "{}.mean(-1)"]

PRELUDE = """\
import sys

import torch
import torch.nn.functional as F
from torch import nn

DEVICE = sys.argv[1]
torch.manual_seed(0)
torch.set_num_threads(3)
PLAIN = torch.randint(-4, 5, (140000,)).float().to(DEVICE)
SPECIAL = PLAIN.clone()
SPECIAL[::37], SPECIAL[5::53], SPECIAL[9::71] = float("nan"), float("inf"), -float("inf")


# Arguments are views of one pool, so some overlap.
def cut(pool, start, sizes, order, step):
    strides = [0] * len(sizes)
    for dimension in order:
        strides[dimension] = step
        step *= max(sizes[dimension], 1)
    return pool.as_strided(sizes, strides, start)


def weight(sizes, unit):
    return nn.Parameter(torch.randint(-2, 3, sizes, dtype=torch.float32).to(DEVICE) * unit)


def show(tensors):
    for index, tensor in enumerate(tensors):
        strides = [stride for size, stride in zip(tensor.shape, tensor.stride()) if size > 1 and tensor.numel() > 0]
        twins = [other for other in range(index) if tensors[other] is tensor]
        print(tensor.dtype, list(tensor.shape), twins, tensor.tolist(), "#", strides)


# The writes show which results share memory, with each other or with anything that outlives the call.
def check(model, arguments, k, n, m):
    try:
        results = model(*arguments, k, n, m)
        show(results + arguments)
        if results[0].numel() > 0:
            results[0].detach()[(0,) * results[0].dim()] = 7
        show(results[1:])
    except (RuntimeError, IndexError) as error:
        print("raised", type(error).__name__)
"""


def count(shape):
    return math.prod(size if isinstance(size, int) else LARGEST_SIZE // 2 for size in shape)


def listed(shape):
    return f"[{', '.join(map(str, shape))}]"


def with_size(shape, dim, *sizes):
    return [*shape[:dim], *sizes, *shape[dim + 1 :]]


class Program:
    """Grows a module's `forward` one statement at a time, keeping each variable's shape and dtype."""

    def __init__(self, rng, name):
        self.rng, self.name = rng, name
        self.lines, self.values, self.inputs, self.weights, self.results = [], [], [], [], []
        self.varies = rng.random() < 0.4
        self.tracks = rng.random() < 0.1
        steps = [self.unary, self.binary, self.binary, self.cast, self.reduce, self.slice, self.permute, self.reshape]
        steps += [self.expand, self.concatenate, self.write, self.write, self.index, self.branch, self.loop, self.round]
        kind = rng.random()
        if kind < 0.15:
            side, channels = rng.choice([1, 2, 5, 6, 9]), rng.choice([1, 3, 4, 16, 16])
            self.add_input([self.size([1, 1, 2]), channels, side, self.size([3, 4, 7])], "float32")
            steps += [self.convolve] * 10 + [self.smooth] * 5
        else:
            self.add_input(self.shape(), "float32" if kind < 0.4 else rng.choice(DTYPES))
            steps += [self.multiply, self.recur, self.attend] * (3 if kind < 0.4 else 0)
        for _ in range(rng.randint(2, 7)):
            rng.choice(steps)(*rng.choice(self.values[-2:]))

    def size(self, fixed=SIZES):
        return self.rng.choice(["n", "m"]) if self.varies and self.rng.random() < 0.4 else self.rng.choice(fixed)

    def shape(self):
        shape = [self.size() for _ in range(self.rng.choice([0, 1, 2, 2, 2, 3, 3, 4]))]
        return shape if count(shape) < 600 else shape[-2:]

    def add(self, expression, shape, dtype):
        if count(shape) <= MOST_ELEMENTS or not self.values:
            self.values.append((f"v{len(self.values)}", list(shape), dtype))
            self.lines.append(f"{self.values[-1][0]} = {expression}")
        return self.values[-1][0]

    def add_input(self, shape, dtype):
        rng, order = self.rng, list(range(len(shape)))[::-1]
        if rng.random() < 0.3:
            rng.shuffle(order)
        pool = "SPECIAL" if dtype in FLOATS and rng.random() < 0.25 else "PLAIN"
        start = rng.choice([0, 0, 1, 6000])
        self.inputs.append((pool, dtype, f"{start}, {listed(shape)}, {order}, {rng.choice([1, 1, 1, 2])}"))
        return self.add(f"x{len(self.inputs) - 1}", shape, dtype)

    def add_weight(self, shape, unit=1):
        self.weights.append(f"{shape}, {unit}")
        return f"self.w{len(self.weights) - 1}"

    def alike(self, shape, dtype):
        return self.rng.choice([name for name, sizes, own in self.values if (sizes, own) == (shape, dtype)])

    def unary(self, name, shape, dtype):
        self.add(self.rng.choice(UNARY).format(name), shape, dtype)

    def binary(self, name, shape, dtype):
        rng, other = self.rng, self.alike(shape, dtype)
        narrower = [rng.choice([1, size, size]) for size in shape[rng.randint(0, len(shape)) :]]
        if dtype == "float32" and rng.random() < 0.3 and all(isinstance(size, int) for size in narrower):
            other = rng.choice(["{}", "({} + 1)", "{}.abs()"]).format(self.add_weight(narrower))
        elif rng.random() < 0.5:
            other = self.add_input(narrower, dtype if dtype not in FLOATS or rng.random() < 0.8 else "int32")
        self.add(rng.choice(BINARY).format(*rng.sample([name, other], 2)), shape, dtype)

    def cast(self, name, shape, dtype):
        target = self.rng.choice(DTYPES)
        source = f"{name}.nan_to_num(1, 2, 3)" if dtype in FLOATS and target not in FLOATS else name
        self.add(f"{source}{self.rng.choice(['', '', '.bool()'])}.to(torch.{target})", shape, target)

    def reduce(self, name, shape, dtype):
        if not shape:
            return
        rng = self.rng
        dims, keep = rng.sample(range(len(shape)), rng.randint(1, len(shape))), rng.random() < 0.5
        forms = ["{}.sum({}).remainder(5)", "{}.amax({})", "{}.amin({})", "({} > 0).any({})", "({} < 4).all({})"]
        if len(dims) == 1:
            dims, forms = dims[:1], [*forms, "{}.argmax({}).clamp(max=9)", "{}.min({}).values"]
        reduced = rng.choice(forms).format(name, f"{dims[0] if len(dims) == 1 else dims}, {keep}")
        rest = [1 if dim in dims else size for dim, size in enumerate(shape) if keep or dim not in dims]
        self.add(f"{reduced}.to(torch.{dtype})", rest, dtype)

    def slice(self, name, shape, dtype):
        if not shape:
            return
        dim = self.rng.randrange(len(shape))
        size, prefix = shape[dim], f"{name}[{':, ' * dim}"
        if self.rng.random() < 0.3:
            self.add(f"{prefix}{self.rng.choice(['0', '-1', f'k % max({size}, 1)'])}]", with_size(shape, dim), dtype)
        elif isinstance(size, int):
            start, step = self.rng.randrange(size), self.rng.choice([1, 1, 2, 3])
            self.add(f"{prefix}{start}::{step}]", with_size(shape, dim, len(range(start, size, step))), dtype)
        else:
            part, left = self.rng.choice([("1:", f"max({size} - 1, 0)"), ("::2", f"(({size} + 1) // 2)")])
            self.add(f"{prefix}{part}]", with_size(shape, dim, left), dtype)

    def permute(self, name, shape, dtype):
        order = self.rng.sample(range(len(shape)), len(shape))
        self.add(f"{name}.permute({order})", [shape[dim] for dim in order], dtype)

    def reshape(self, name, shape, dtype):
        if len(shape) < 2:
            return
        dim = self.rng.randrange(len(shape) - 1)
        a, b = shape[dim : dim + 2]
        joined = a * b if isinstance(a, int) and isinstance(b, int) else f"({a} * {b})"
        sizes = [*shape[:dim], *self.rng.choice([[joined], [b, a]]), *shape[dim + 2 :]]
        self.add(f"{name}.reshape({listed(sizes)})", sizes, dtype)

    def expand(self, name, shape, dtype):
        if len(shape) < 4:
            dim = self.rng.randint(0, len(shape))
            wider = [*shape[:dim], self.size([1, 2, 3]), *shape[dim:]]
            ramp = self.rng.choice([" * 1", f" + (torch.arange({wider[-1]}, device=DEVICE) % 3).to(torch.{dtype})"])
            self.add(f"{name}.unsqueeze({dim}).expand({listed(wider)}){ramp}", wider, dtype)

    def concatenate(self, name, shape, dtype):
        parts = [name, *(self.alike(shape, dtype) for _ in range(self.rng.randint(1, 2)))]
        dim = self.rng.randint(0, len(shape))
        if dim == len(shape):
            return self.add(f"torch.stack({listed(parts)}, {dim})", [*shape, len(parts)], dtype)
        size = len(parts) * shape[dim] if isinstance(shape[dim], int) else f"({len(parts)} * {shape[dim]})"
        return self.add(f"torch.cat({listed(parts)}, {dim})", with_size(shape, dim, size), dtype)

    def write(self, name, shape, dtype):
        """Writes to an argument, an intermediate or a view of either, of which an earlier view may be a result."""
        rng = self.rng
        target = self.add(f"{name} * 1", shape, dtype) if rng.random() < 0.6 else name
        if rng.random() < 0.5:
            self.results.append(self.add(f"{target}[None]", [1, *shape], dtype))
        forms = [*WRITES, f"{{}}.copy_({self.alike(shape, dtype)}.clone())", "{0}[{0} > 1] = -3"]
        if shape:
            forms += ["{}[..., :1] = k", "{}[..., ::2].neg_()", "{}[k:] *= -1"]
        self.lines.append(rng.choice(forms).format(target))

    def index(self, name, shape, dtype):
        if not shape:
            return
        picks = f"torch.arange(3, device=DEVICE) * k % max({shape[0]}, 1)"
        forms = [(f"{name}[{picks}]", [3, *shape[1:]]), (f"{name}.flip(0)", shape), (f"{name}.roll(k, -1)", shape)]
        forms += [(f"{name}.sort(-1).values", shape), (f"{name}.cumsum(0).remainder(5).to(torch.{dtype})", shape)]
        self.add(*self.rng.choice(forms), dtype)
        if self.rng.random() < 0.4:
            self.results.append(f"({name}[{name} > 0] * 2 + 1)")

    def branch(self, name, shape, dtype):
        test = self.rng.choice(["k % 2", "n > m", f"{name}.numel() > 20", f"({name} > 2).sum() % 2 == 0"])
        first, second = (self.rng.choice(UNARY).format(name) for _ in range(2))
        self.add(f"{first} if {test} else {second}", shape, dtype)

    def loop(self, name, shape, dtype):
        rng, other = self.rng, self.alike(shape, dtype)
        state = self.add(name, shape, dtype)
        self.lines.append(f"for _ in range({rng.choice(['2', '3', 'k'])}):")
        self.lines.append(f"    {state} = {rng.choice(BINARY).format(state, rng.choice(UNARY).format(other))}")
        if rng.random() < 0.3:
            self.lines += [f"    if ({state} == 1).any():", "        break"]

    def round(self, name, shape, dtype):
        if dtype in ("float32", "float64") and shape:
            self.results.append(self.rng.choice(ROUNDING).format(name))

    def finish(self, product, shape, channels):
        """Follows a product with what an epilogue can take over."""
        rng = self.rng
        for _ in range(rng.randint(0, 3)):
            forms = [f"{{}} + {self.add_weight(channels)}", f"{{}} * {self.add_weight(channels)}", "{} * -2"]
            forms += ["{}.relu()", "{}.clamp(-6, 6)", "{}.clamp(max=3)"]
            forms += [f"{name} + {{}}" for name, *facts in self.values if facts == [shape, "float32"]]
            product = f"({rng.choice(forms).format(product)})"
        return product

    def multiply(self, name, shape, dtype):
        if dtype != "float32" or not shape or not isinstance(shape[-1], int):
            return
        for _ in range(self.rng.choice([1, 1, 2, 3])):
            width = self.rng.choice([shape[-1], *SIZES])
            forms = [f"({name} @ {self.add_weight([shape[-1], width])})"]
            forms.append(f"F.linear({name}, {self.add_weight([width, shape[-1]])}, {self.add_weight([width])})")
            sizes = [*shape[:-1], width]
            product = self.finish(self.rng.choice(forms), sizes, [width])
            self.results.append(self.add(f"{product}.clamp(-9, 9)", sizes, dtype))

    def recur(self, name, shape, dtype):
        if dtype != "float32" or len(shape) < 3 or not isinstance(shape[-1], int):
            return
        square = [shape[-1], shape[-1]]
        state = self.add(f"torch.zeros({listed(shape[1:])}, device=DEVICE)", shape[1:], dtype)
        self.lines.append(f"for t in range(min({name}.size(0), 3)):")
        step = f"{name}[t] @ {self.add_weight(square)} - {state} @ {self.add_weight(square)}.t()"
        self.lines.append(f"    {state} = ({step}).clamp(-9, 9)")

    def attend(self, name, shape, dtype):
        if dtype == "float32" and len(shape) in (3, 4):
            heads = f"{name}.nan_to_num(1, 2, 3){'[None]' if len(shape) == 3 else ''}.transpose(1, 2)"
            causal = self.rng.random() < 0.5
            self.results.append(f"F.scaled_dot_product_attention({heads}, -{heads}, {heads}, is_causal={causal})")

    def convolve(self, name, shape, dtype):
        if dtype != "float32" or len(shape) != 4 or not isinstance(shape[1], int):
            return
        rng, side = self.rng, self.rng.choice([1, 3, 3])
        groups, stride = rng.choice([1, 1, 1, shape[1]]), rng.choice([1, 1, 2])
        width = rng.choice([shape[1], 5, 16, 24]) if groups == 1 else shape[1]
        halved = [(size + 1) // 2 if isinstance(size, int) else f"(({size} + 1) // 2)" for size in shape[2:]]
        sizes = [shape[0], width, *(halved if stride == 2 else shape[2:])]
        filters = self.add_weight([width, shape[1] // groups, side, side])
        bias = rng.choice([None, self.add_weight([width])])
        product = f"F.conv2d({name}, {filters}, {bias}, {stride}, {side // 2}, 1, {groups})"
        resized = "F.interpolate({}, scale_factor=2.0)[..., 1::2, ::2]"
        pool = rng.choice(["{}", "{}", "F.max_pool2d({}, 3, 1, 1)", "{}.flip(-1)", "{}.flip(2)", resized])
        self.add(pool.format(f"{self.finish(product, sizes, [width, 1, 1])}.clamp(-9, 9).round()"), sizes, dtype)

    def smooth(self, name, shape, dtype):
        """Fractional filters on enough channels and pixels, which is what Winograd's method takes. It rounds."""
        if dtype != "float32" or len(shape) != 4 or not isinstance(shape[1], int):
            return
        rng, copies = self.rng, math.ceil(self.rng.choice([16, 40, 64]) / shape[1])
        width, padding = rng.choice([16, 24, 64]), rng.choice([0, 1, 1, 2])
        image = f"{name}.repeat(1, {copies}, {rng.randint(3, 4)}, {rng.randint(3, 4)})"
        filters = self.add_weight([width, copies * shape[1], 3, 3], 1 / 256)
        product = self.finish(f"F.conv2d({image}, {filters}, None, 1, {padding})", None, [width, 1, 1])
        self.results.append(f"{product}[:, ::15]")

    def module(self):
        results = [self.values[-1][0], *self.results, *(self.rng.choice(self.values)[0] for _ in range(2))]
        parameters = "".join(f"x{index}, " for index in range(len(self.inputs)))
        body = "\n".join([*self.lines, f"return {listed(results[: len(results) - self.rng.randint(0, 2)])}"])
        used = [index for index in range(len(self.weights)) if f"self.w{index}" in body]
        lines = [f"class {self.name}(nn.Module):", "    def __init__(self):", "        super().__init__()"]
        lines += [f"        self.w{index} = weight({self.weights[index]})" for index in used]
        lines += [f"    def forward(self, {parameters}k, n, m):", *(f"        {line}" for line in body.splitlines())]
        return lines, used

    def text(self):
        """The module, and calls of it between which sizes, numbers and weights change."""
        rng = self.rng
        lines, used = self.module()
        sizes = [2, 3, 4, 7, LARGEST_SIZE, 1, 0] if self.varies else [3]
        calls = [(rng.choice([2, 2, 1, 3]), *rng.choices(sizes, [8] * (len(sizes) - 1) + [1], k=2)) for _ in range(5)]
        pools = sorted({(pool, dtype) for pool, dtype, _ in self.inputs})
        arguments = [f"cut({pool}_{dtype}, {place})" for pool, dtype, place in self.inputs]
        lines += [f"def run{self.name}():", f"    model = {self.name}()"]
        lines.append(f"    for k, n, m in {calls if self.varies else calls[: 3 if used else 2]}:")
        lines += [f"        {pool}_{dtype} = {pool}.to(torch.{dtype}, copy=True)" for pool, dtype in pools]
        lines += [f"        with torch.set_grad_enabled({self.tracks}):"]
        lines += [f"            check(model, {listed(arguments)}, k, n, m)"]
        if used:
            index = rng.choice(used)
            unit = self.weights[index].rpartition(" ")[2]  # A far larger weight would round by more than is allowed.
            changes = ["{}.data.neg_()", f"{{}}.detach().view(-1)[0] = k * {unit}"]
            changes.append(f"{{}} = weight({self.weights[index]})")
            lines += ["        if k == 2:", f"            {rng.choice(changes).format(f'model.w{index}')}"]
        return "\n".join(
            [*lines, f"print('program {self.name}')", f"torch.manual_seed({self.name[1:]})", f"run{self.name}()", ""]
        )
