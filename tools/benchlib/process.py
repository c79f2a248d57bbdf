"""Starts and observes child processes."""

import functools
import os
import re
import resource
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

TOOLS = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "taper-bench"
TIME_LIMIT = 1200  # seconds for one process; a cold torch.compile can need minutes


class Failure(Exception):
    pass


class Finished(NamedTuple):
    lines: list  # (seconds since the start, text)
    peak_bytes: int


@functools.cache
def python(device: str, kind: str = "torch") -> str | None:
    """The interpreter for "torch" or "ort", or None if there is none for the device."""
    if device == "cuda":
        probe = "import torch; assert torch.cuda.is_available()"
        if kind == "ort":
            probe = "import onnx, onnxruntime as o; assert 'CUDAExecutionProvider' in o.get_available_providers()"
        usable = subprocess.run([sys.executable, "-c", probe], capture_output=True).returncode == 0
        return sys.executable if usable else None
    return subprocess.check_output([TOOLS / "reference-python", kind], text=True).strip()


def environment(threads: int) -> dict[str, str]:
    return os.environ | {
        "OMP_NUM_THREADS": str(threads),
        "MKL_NUM_THREADS": str(threads),
        # glibc keeps freed memory, so that large tensors do not measure page faults.
        "MALLOC_MMAP_MAX_": "0",
        "MALLOC_TRIM_THRESHOLD_": str(1 << 32),
        "NVIDIA_TF32_OVERRIDE": "0",
        "NUMBA_CACHE_DIR": str(CACHE / "numba"),
        "TORCHINDUCTOR_CACHE_DIR": str(CACHE / "inductor"),
        "TORCHINDUCTOR_COMPILE_THREADS": "1",  # no pool of workers beside the timing loop
        "PYTHONPATH": os.pathsep.join(filter(None, [str(TOOLS), os.environ.get("PYTHONPATH")])),
        "PYTHONWARNINGS": "ignore",
    }


def high_water_mark(pid: int) -> int:
    try:
        return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0])
    except (OSError, IndexError):
        return 0


def run(command: Sequence[object], threads: int, cwd: str | None = None) -> Finished:
    """Runs a command to its end. Raises Failure, with the end of its standard error, unless it exits with 0."""
    with tempfile.TemporaryFile("w+", errors="replace") as errors:
        start = time.perf_counter()
        child = subprocess.Popen(
            [str(word) for word in command],
            cwd=cwd,
            env=environment(threads),
            process_group=0,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors,
            text=True,
            errors="replace",
        )
        assert child.stdout
        watchdog = threading.Timer(TIME_LIMIT, os.killpg, [child.pid, signal.SIGKILL])
        watchdog.start()
        lines, sampled = [], 0
        try:
            for line in child.stdout:
                lines.append((time.perf_counter() - start, line.rstrip("\n")))
                sampled = max(sampled, high_water_mark(child.pid))
            _, status, usage = os.wait4(child.pid, 0)
        except BaseException:
            os.killpg(child.pid, signal.SIGKILL)
            raise
        finally:
            watchdog.cancel()
            child.stdout.close()
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode != 0:
            errors.seek(0)
            ending = errors.read().strip().splitlines()[-6:]
            if time.perf_counter() - start >= TIME_LIMIT:
                ending.append(f"stopped after {TIME_LIMIT} s")
            raise Failure("\n".join(ending) or f"exit status {child.returncode}")
    # A child's ru_maxrss starts at its parent's, so it says nothing about a smaller child.
    inherited = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return Finished(lines, 1024 * (usage.ru_maxrss if usage.ru_maxrss > inherited or not sampled else sampled))
