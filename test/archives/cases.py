"""A case is an archive, its inputs, what PyTorch computes from them, and a program that compares Taper's results."""

import contextlib
import io
import textwrap
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor

IMPORTS = """\
import torch
from safetensors.torch import load_file
"""

VISION_IMPORT = """
if not torch.jit.is_scripting():
    import torchvision  # Python needs this to find the torchvision:: operators; Taper has them built in
"""

CHECK = """
expected = load_file("outputs.safetensors")


def check(name: str, got: torch.Tensor) -> None:
    want = expected[name]
    close = got.shape == want.shape and got.dtype == want.dtype
    if close and want.is_floating_point():
        # Each element may be off by a part in 10,000 of its own size plus the tensor's typical size.
        room = 1e-4 * (want.abs() + (want * want).mean().sqrt())
        close = bool(((got - want).abs() <= room).all())
    elif close:
        close = torch.equal(got, want)
    print(name, list(got.shape), got.dtype, "close" if close else "DIFFERENT")

"""


@dataclass
class Case:
    archive: torch.jit.ScriptModule | torch.jit.ScriptFunction | bytes
    inputs: dict[str, Tensor]
    calls: str  # TaperScript that uses `model`, `inputs` and `check(name, tensor)`
    extra_files: dict[str, bytes] = field(default_factory=dict)
    vision_operators: bool = False


MODELS: dict[str, Callable[[], Case]] = {}


def model(build):
    return MODELS.setdefault(build.__name__, build)


def run(program: str, folder: Path, **names) -> str:
    with contextlib.chdir(folder), contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(compile(program, folder.name + ".ts", "exec"), names)
    return printed.getvalue()


def write_case(folder: Path, summary: str, case: Case) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if isinstance(case.archive, bytes):
        (folder / "model.pt").write_bytes(case.archive)
    else:
        torch.jit.save(case.archive, str(folder / "model.pt"), _extra_files=case.extra_files)
    save_file({name: x.contiguous() for name, x in case.inputs.items()}, folder / "inputs.safetensors")

    head = f"# {summary}\n{IMPORTS}{VISION_IMPORT if case.vision_operators else ''}"
    calls = textwrap.indent(textwrap.dedent(case.calls).strip("\n"), "    ").rstrip()
    body = (
        '\nmodel = torch.jit.load("model.pt")\ninputs = load_file("inputs.safetensors")\n'
        f"with torch.no_grad():\n{calls}\n"
    )

    # The calls run twice: once to store what reaches check(), then as the finished case.
    outputs: dict[str, Tensor] = {}

    def store(name: str, got: Tensor) -> None:
        if name in outputs or not got.isfinite().all() or not got.any():
            raise ValueError(f"output {name!r} is named twice, not finite, or without a non-zero element")
        outputs[name] = got.detach().clone(memory_format=torch.contiguous_format)

    run(head + body, folder, check=store)
    save_file(outputs, folder / "outputs.safetensors")
    printed = run(head + CHECK + body, folder)
    if "DIFFERENT" in printed:
        raise ValueError(f"PyTorch does not repeat its own outputs:\n{printed}")
    (folder / f"{folder.name}.out").write_text(printed, encoding="utf-8")
    (folder / f"{folder.name}.ts").write_text(head + CHECK + body, encoding="utf-8")
