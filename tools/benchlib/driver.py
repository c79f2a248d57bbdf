"""Generates the program an engine runs. Every engine gets the same timing loop."""

import json
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING

from .workload import SETS

if TYPE_CHECKING:
    from .measure import Job

WARM_SECONDS = 1.0
BATCH_SECONDS = 0.1
BATCHES = 7  # a slow engine stops early, once it has three batches and two seconds

LOOP = """\
sets = [{first}]
a = sets[0]
kept = [{call}]
{sync}print("first", flush=True)
{rest}
for i in range(1, {sets}):
    a = sets[i]
    kept.append({call})
{sync}laps = 1
warm = 0.0
timed = 0.0
batches = 0
while batches < 3 or (batches < {batches} and timed < 2.0):
    start = time.perf_counter()
    for lap in range(laps):
        for i in range({sets}):
            a = sets[i]
            kept[i] = {call}
    {inner_sync}took = time.perf_counter() - start
    if warm < {warm}:
        warm += took
        laps = int(laps * {batch} / (took + 0.0001)) + 1
    else:
        timed += took
        batches += 1
        print("batch", laps * {sets}, took, flush=True)
"""


def quoted(path: str | Path) -> str:
    return json.dumps(str(path), ensure_ascii=False)


def loop(input_sets: list[str], call: str, synchronise: bool = False) -> str:
    """`input_sets` holds one expression for each set, and `call` finds the current set in `a`."""
    sync = "torch.cuda.synchronize()\n" if synchronise else ""
    return LOOP.format(
        first=input_sets[0],
        rest="\n".join(f"sets.append({s})" for s in input_sets[1:]),
        call=call,
        sync=sync,
        inner_sync=sync and sync + "    ",
        sets=SETS,
        warm=WARM_SECONDS,
        batch=BATCH_SECONDS,
        batches=BATCHES,
    )


def program(parts: list[str], body: str) -> str:
    main = "def bench_main() -> None:\n" + indent(body, "    ")
    return "\n\n\n".join(part.strip("\n") for part in [*parts, main, "bench_main()"]) + "\n"


def arguments(job: "Job") -> str:
    return ", ".join(f"a[{k}]" for k in range(job.facts["arity"]))


def scalar_driver(job: "Job", engine: str) -> str:
    imports, setup, call = "import time\n", "", f"run({arguments(job)})"
    input_sets = [f"make_inputs({i})" for i in range(SETS)]
    result = "kept[i]"
    if engine == "torchscript":
        imports += "import torch\n"
        setup, call = "call = torch.jit.script(run)\n", "call(*a)"
    elif engine == "numba":
        imports += "from benchlib import peers\n"
        setup, call = f"port = peers.numba_port({quoted(job.workload.numba_path)})\ncall = port.run\n", "call(*a)"
        input_sets = [f"port.convert(*{inputs})" for inputs in input_sets]
        result = "peers.plain(kept[i])"
    body = setup + loop(input_sets, call)
    body += f'for i in range({SETS}):\n    print("result", [{result}])\n'
    return program([job.workload.text, imports], body)


def tensor_driver(job: "Job", engine: str, form: str, output: str | Path) -> str:
    cuda = job.device == "cuda"
    there, back = ('.to("cuda")', ".cpu()") if cuda else (".clone()", "")
    imports = "import time\nfrom safetensors.torch import load_file, save_file\n"
    types = ", ".join(["torch.Tensor"] * job.facts["arity"])
    fields = ", ".join(f'data["{k}"]{there}' for k in range(job.facts["arity"]))
    loader = (
        f"def bench_inputs(path: str) -> tuple[{types}]:\n    data = load_file(path)\n"
        f"    return ({fields}{',' if job.facts['arity'] == 1 else ''})\n"
    )
    input_sets = [f"bench_inputs({quoted(job.folder / f'inputs{i}.safetensors')})" for i in range(SETS)]

    setup, callee = f"torch.set_num_threads({job.threads})\n", "run"
    if job.workload.is_module:
        callee = "model"
        setup += f"model = build()\nmodel.load_state_dict(load_file({quoted(job.folder / 'weights.safetensors')}))\n"
        setup += "model.eval()\n" + ('model.to("cuda")\n' if cuda else "")
    if job.workload.is_archive:
        callee = "model"
        setup += f'model = torch.jit.load({quoted(job.folder / "model.pt")}, "{job.device}")\n'
    if engine != "taper":
        imports += "from benchlib import peers\n"
        setup += f'call = peers.{engine}({callee}, "{form}")\n'
        callee = "call"
    call = f"run({callee}, {arguments(job)})" if job.workload.is_archive else f"{callee}({arguments(job)})"
    timing = loop(input_sets, call, cuda)
    timing += "outputs = {\n"
    for i in range(SETS):
        for k in range(job.facts["outputs"]):
            timing += f'    "{i}.{k}": kept[{i}]{f"[{k}]" if job.facts["tuple"] else ""}{back}.contiguous(),\n'
    timing += f"}}\nsave_file(outputs, {quoted(output)})\n"
    if engine != "taper" and not job.workload.trains:
        timing = "with torch.inference_mode():\n" + indent(timing, "    ")
    elif job.workload.has_weights and not job.workload.trains:
        timing = "with torch.no_grad():\n" + indent(timing, "    ")
    return program([job.workload.text, imports, loader], setup + timing)


def onnx_driver(job: "Job", output: str | Path) -> str:
    setup = f'model = peers.Onnx({quoted(job.folder / "model.onnx")}, {job.threads}, "{job.device}")\n'
    setup += "call = model.run\n"
    input_sets = [f"model.bind({quoted(job.folder / f'inputs{i}.safetensors')})" for i in range(SETS)]
    body = setup + loop(input_sets, "call(a)") + f"model.save(sets, {quoted(output)})\n"
    return program(["import time\nfrom benchlib import peers\n"], body)


def generate(job: "Job", engine: str, form: str, output: str | Path) -> str:
    if not job.workload.has_tensors:
        return scalar_driver(job, engine)
    return onnx_driver(job, output) if engine == "ort" else tensor_driver(job, engine, form, output)
