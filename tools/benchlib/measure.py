"""Measures one workload on every engine."""

import ast
import hashlib
import json
import shutil
import statistics
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from . import check, driver, process
from .process import Failure
from .workload import Workload

TENSOR_PEERS = ["eager", "torchscript", "inductor", "ort"]
SCALAR_PEERS = ["cpython", "torchscript", "numba"]
FORMS = ["plain", "channels-last", "scripted", "frozen", "optimized", "cpp-wrapper", "cuda-graphs", "unfrozen"]
CONTENDER = 1.15  # a form this much slower than its peer's best is dropped from later rounds


class Sample(NamedTuple):
    batches: list  # seconds per call
    first_result: float
    peak_bytes: int


class Job:
    """A workload with its data on disk, ready to run."""

    def __init__(
        self, workload: Workload, taper: str | None, threads: int, device: str, flags: Sequence[str] = ()
    ) -> None:
        self.workload, self.taper, self.threads, self.flags = workload, taper, threads, flags
        self.device = device if workload.has_tensors else "cpu"
        self.python = process.python(device)
        here = Path(__file__).parent
        recipe = [
            workload.text,
            workload.maker_path.read_text() if workload.is_archive else "",
            str(self.python),
            (here / "prepare.py").read_text(),
            (here / "workload.py").read_text(),
        ]
        home = process.CACHE / "data" / f"{workload.name}-{device}"
        self.folder = home / hashlib.sha256("\0".join(recipe).encode()).hexdigest()[:16]
        if not (self.folder / "facts.json").exists():
            shutil.rmtree(home, ignore_errors=True)
            self.folder.mkdir(parents=True)
            self.prepare(self.python, "data")
        self.facts = json.loads((self.folder / "facts.json").read_text())

    def prepare(self, python: str | None, what: str) -> None:
        process.run([python, "-m", "benchlib.prepare", what, self.workload.path, self.folder], 1)

    def why_not(self, engine: str) -> str | None:
        if self.workload.is_archive and engine != "torchscript":
            return "it does not load archives"
        if engine == "numba" and not self.workload.numba_path.exists():
            return f"there is no {self.workload.numba_path.name}"
        if engine == "ort" and not process.python(self.device, "ort"):
            return "this Python has no ONNX Runtime with CUDA"
        return self.workload.options.get(f"no {engine}")

    def forms(self, engine: str) -> list[str]:
        """The ways to run an engine, of which the fastest counts."""
        if self.workload.trains:
            return ["scripted" if engine == "torchscript" else "unfrozen" if engine == "inductor" else "plain"]
        layouts = ["channels-last"] if self.workload.has_convolutions else []
        if engine == "eager":
            return ["plain", *layouts]
        if engine == "torchscript" and self.workload.is_archive:
            return ["scripted", "frozen", "optimized"]
        if engine == "torchscript":
            return ["frozen", "optimized", *layouts] if self.workload.is_module else ["scripted"]
        if engine == "inductor":
            return ["plain", "cuda-graphs" if self.device == "cuda" else "cpp-wrapper"]
        return ["plain"]

    def command(self, engine: str) -> list[Any]:
        if engine == "taper":
            return [self.taper, "run", *self.flags, "driver.ts"]
        if engine != "ort":
            return [self.python, "driver.py"]
        python = process.python(self.device, "ort")
        if not (self.folder / "model.onnx").exists():
            self.prepare(python, "onnx")
        return [python, "driver.py"]

    def sample(self, engine: str, form: str) -> Sample:
        """Runs one process and checks its results."""
        command = self.command(engine)
        with tempfile.TemporaryDirectory(prefix="taper-bench-") as scratch:
            output = Path(scratch, "outputs.safetensors")
            Path(scratch, command[-1]).write_text(driver.generate(self, engine, form, output))
            finished = process.run(command, self.threads, scratch)
            said: dict[str, list[tuple[float, str]]] = {"first": [], "batch": [], "result": []}
            for at, line in finished.lines:
                word, _, rest = line.partition(" ")
                said.get(word, []).append((at, rest))
            if not said["first"] or len(said["batch"]) < 3:
                raise Failure("the driver did not print its timings")
            try:
                self.verify(output, [text for _, text in said["result"]])
                return Sample(seconds_per_call(said["batch"]), said["first"][0][0], finished.peak_bytes)
            except (ValueError, SyntaxError) as error:
                raise Failure(f"unreadable output: {error}") from None

    def verify(self, output: Path, printed: list[str]) -> None:
        if not self.workload.has_tensors:
            if len(printed) != len(self.facts["expected"]):
                raise Failure("the driver did not print its results")
            for i, (text, expected) in enumerate(zip(printed, self.facts["expected"])):
                if not check.same_value(ast.literal_eval(text), [expected]):
                    raise Failure(f"input set {i} gave {text[1:-1]:.80}, not {str(expected):.80}")
        elif not output.exists():
            raise Failure("the driver did not save its outputs")
        else:
            expected = self.folder / "expected.safetensors"
            process.run([self.python, "-m", "benchlib.check", output, expected, self.facts["tolerance"]], 1)


def seconds_per_call(batch_lines: list[tuple[float, str]]) -> list[float]:
    batches = [(int(calls), float(took)) for calls, took in (text.split() for _, text in batch_lines)]
    claimed = sum(took for _, took in batches[1:])
    observed = batch_lines[-1][0] - batch_lines[0][0]
    if not all(calls > 0 and took > 0 for calls, took in batches) or claimed < 0.5 * observed - 0.1:
        raise Failure(f"its clock counted {claimed:.3f} s while {observed:.3f} s passed")
    return [took / calls for calls, took in batches]


def median(samples: list[Sample]) -> float:
    return statistics.median(seconds for sample in samples for seconds in sample.batches)


def summarise(by_form: dict[str, list[Sample]], errors: dict[str, str]) -> dict[str, Any]:
    if not by_form:
        return {"status": "failed", "errors": errors}
    form = min(by_form, key=lambda name: median(by_form[name]))
    samples = by_form[form]
    return {
        "status": "ok",
        "form": form,
        "seconds": median(samples),
        "first_result_seconds": min(sample.first_result for sample in samples),
        "peak_bytes": min(sample.peak_bytes for sample in samples),
        "rounds": [median([sample]) for sample in samples],
        "forms": {name: median(by_form[name]) for name in by_form},
        "errors": errors,
    }


def measure(job: Job, peers: dict[str, str], rounds: int) -> dict[str, dict[str, Any]]:
    """Returns {engine: summary}. One process runs at a time, and each round reverses the order.

    `peers` maps each wanted peer to the form it is held to where it has that form, or to "".
    """
    engines = [peer for peer in (TENSOR_PEERS if job.workload.has_tensors else SCALAR_PEERS) if peer in peers]
    engines += ["taper"] if job.taper else []
    absent = {engine: job.why_not(engine) for engine in engines if engine != "taper"}
    samples: dict[str, dict[str, list[Sample]]] = {engine: {} for engine in engines}
    errors: dict[str, dict[str, str]] = {engine: {} for engine in engines}
    queue = [
        (engine, form)
        for engine in engines
        if not absent.get(engine)
        for form in job.forms(engine)
        if peers.get(engine) == form or peers.get(engine) not in job.forms(engine)
    ]
    for _ in range(rounds):
        for engine, form in queue:
            try:
                sample = job.sample(engine, form)
                samples[engine].setdefault(form, []).append(sample)
            except Failure as failure:
                errors[engine][form] = str(failure)
                samples[engine].pop(form, None)
        queue = [
            (engine, form)
            for engine, form in reversed(queue)
            if form in samples[engine]
            and median(samples[engine][form]) <= CONTENDER * min(map(median, samples[engine].values()))
        ]
    return {
        engine: {"status": "n/a", "reason": absent[engine]}
        if absent.get(engine)
        else summarise(samples[engine], errors[engine])
        for engine in engines
    }
