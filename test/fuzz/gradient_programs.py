"""The random tensor programs, on finite float32 leaves, with the first and second derivatives of their results."""

import tensor_programs
from tensor_programs import listed

COMPILED = "kernels"
TOLERANCE = 2e-3
RAISES_PER_PROGRAM = 1

PRELUDE = (
    tensor_programs.PRELUDE.partition("# The writes show")[0]
    + """\
def weighted(tensor):
    return (tensor.flatten() * (torch.arange(tensor.numel(), device=DEVICE) % 5 - 2)).sum()


def check(model, arguments, k, n, m):
    leaves = [each.detach().requires_grad_() if each.is_floating_point() else each for each in arguments]
    wanted = [each for each in leaves if each.requires_grad] + list(model.parameters())
    model.zero_grad()
    try:
        results = model(*leaves, k, n, m)
        loss = wanted[0].sum() + sum([weighted(each) for each in results])
        if k == 3:
            slopes = torch.autograd.grad(loss, wanted, create_graph=True, materialize_grads=True)
            loss = wanted[0].sum() + sum([weighted(each) for each in slopes])
        loss.backward()
        print([each.requires_grad for each in results])
        for each in wanted:
            print(((each.detach() * 0 if each.grad is None else each.grad) + 0.0).tolist())
    except (RuntimeError, IndexError) as error:
        print("raised", type(error).__name__)
"""
)

WRITES = ["{0}.mul_({1})", "{0}.add_({1})", "{0}.copy_({1})", "{0}.relu_()", "{0}.clamp_(-1, 2)", "{0}.zero_()"]
WRITES += ["{0}.mul_({0}.detach().sign())", "{0}[{0} > 1] = -3", "{0}.masked_fill_({1} > 0, 2)"]
PARTS = ["", "", "[..., ::2]", "[k:]", ".transpose(0, -1)[:1]"]


class Program(tensor_programs.Program):
    def __init__(self, rng, name):
        super().__init__(rng, name)
        self.tracks = True
        self.inputs = [("PLAIN", dtype, place) for _, dtype, place in self.inputs]

    def add_input(self, shape, dtype):
        return super().add_input(shape, "float32")

    def cast(self, name, shape, dtype):
        self.add(f"{name}.double().float()", shape, dtype)

    def smooth(self, name, shape, dtype):
        self.convolve(name, shape, dtype)

    def attend(self, name, shape, dtype):
        """PyTorch's kernel has no second derivative."""

    def index(self, name, shape, dtype):
        """Sorting is left out, since the order of equal elements decides which gets which gradient."""
        if shape:
            picks = f"torch.arange(3, device=DEVICE) * k % max({shape[0]}, 1)"
            forms = [(f"{name}[{picks}]", [3, *shape[1:]]), (f"{name}.roll(k, -1)", shape)]
            forms += [(f"{name}.index_add(0, {picks}, {name}[{picks}])", shape), (f"{name}.cumsum(0)", shape)]
            self.add(*self.rng.choice(forms), dtype)

    def write(self, name, shape, dtype):
        """Only to a tensor that nothing has saved, though views of it may be older than the write."""
        rng, other = self.rng, self.alike(shape, dtype)
        target = self.add(rng.choice([f"{name} * 1", f"torch.ones({listed(shape)}, device=DEVICE)"]), shape, dtype)
        self.results.append(self.add(f"{target}[None]", [1, *shape], dtype))
        part = rng.choice(PARTS) if shape else ""
        self.lines.append(rng.choice(WRITES).format(target + part, other + part))
