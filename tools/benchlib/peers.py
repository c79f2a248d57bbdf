"""Sets a peer up inside its own process. Imports are local, so that no peer pays for another's."""

from typing import Any


def eager(target: Any, form: str) -> Any:
    import torch

    return target.to(memory_format=torch.channels_last) if form == "channels-last" else target


def torchscript(target: Any, form: str) -> Any:
    import torch

    scripted = torch.jit.script(eager(target, form))
    if form == "scripted":
        return scripted
    frozen = torch.jit.freeze(scripted, [name for name in scripted._c._method_names() if name != "forward"])
    return torch.jit.optimize_for_inference(frozen) if form == "optimized" else frozen


def require_vector_code() -> None:
    """Inductor falls back to scalar loops without a word if its trial kernel does not load.

    That happens wherever SLEEF is a library of its own, as in the reference build, unless SLEEF's
    symbols are visible to this process and to the child that makes the trial.
    """
    import ctypes
    import os
    import sys
    from pathlib import Path

    from torch._inductor.cpu_vec_isa import pick_vec_isa

    sleef = min(Path(sys.prefix, "lib").glob("libsleef.so*"), default=None)
    if sleef:
        ctypes.CDLL(str(sleef), ctypes.RTLD_GLOBAL)
        os.environ["LD_PRELOAD"] = f"{sleef} {os.environ.get('LD_PRELOAD', '')}"
    if not pick_vec_isa():
        sys.exit("Inductor cannot build vector code here, so its time would flatter Taper")


def inductor(target: Any, form: str) -> Any:
    import torch
    import torch._inductor.config as config
    from torch.utils._pytree import tree_map

    if not torch.cuda.is_available():
        require_vector_code()
    config.freezing = isinstance(target, torch.nn.Module) and form != "unfrozen"
    config.cpp_wrapper = form == "cpp-wrapper"
    if form != "cuda-graphs":
        return torch.compile(target)
    compiled = torch.compile(target, mode="reduce-overhead")
    # A replay overwrites the outputs of the one before, and the loop has to keep them.
    return lambda *inputs: tree_map(torch.clone, compiled(*inputs))


class Onnx:
    """ONNX Runtime with each input set bound ahead of time, which is its cheapest way to be called."""

    def __init__(self, path: str, threads: int, device: str) -> None:
        import onnxruntime as ort

        options = ort.SessionOptions()
        options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_ENABLE_ALL
        options.intra_op_num_threads = threads
        options.log_severity_level = 3
        self.device = device
        self.model = ort.InferenceSession(path, options, providers=[f"{device.upper()}ExecutionProvider"])
        self.run = self.model.run_with_iobinding  # returns once the device has finished
        self.alive: list[Any] = []

    def bind(self, path: str) -> Any:
        from onnxruntime import OrtValue
        from safetensors.numpy import load_file

        data = load_file(path)
        binding = self.model.io_binding()
        for item in self.model.get_inputs():
            self.alive.append(OrtValue.ortvalue_from_numpy(data[item.name.removeprefix("input")], self.device, 0))
            binding.bind_ortvalue_input(item.name, self.alive[-1])
        for item in self.model.get_outputs():
            binding.bind_output(item.name, self.device)
        return binding

    def save(self, bindings: list[Any], path: str) -> None:
        from safetensors.numpy import save_file

        save_file({f"{i}.{k}": y for i, b in enumerate(bindings) for k, y in enumerate(b.copy_outputs_to_cpu())}, path)


def numba_port(path: str) -> Any:
    from .prepare import load

    return load("port", path)


def plain(value: Any) -> Any:
    """Turns the arrays in a numba result into lists."""
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value
