"""Runs parity_table.py through eager PyTorch, the Python package and the C++ interface: parity.py PARITY-HOST."""

import io
import subprocess
import sys
import tempfile
from pathlib import Path

import taper
import torch
from parity_table import MUST_BE_FLAGGED, OPERATORS, TABLE

# In the order of taper::DType.
DTYPES = "bool uint8 int8 int16 int32 int64 uint16 uint32 uint64 float16 bfloat16 float32 float64"
DTYPES = [getattr(torch, name) for name in DTYPES.split()]


def tensors_in(value):
    return [value] if isinstance(value, torch.Tensor) else [each for item in value or () for each in tensors_in(item)]


def encoded(tensor):
    header = " ".join(map(str, [DTYPES.index(tensor.dtype), tensor.dim(), *tensor.shape]))
    return f"{header}\n".encode() + tensor.contiguous().numpy().tobytes()


def decoded(data):
    stream = io.BytesIO(data)
    while header := stream.readline():
        dtype, _, *shape = map(int, header.split())
        tensor = torch.empty(shape, dtype=DTYPES[dtype])
        stream.readinto(tensor.view(-1).numpy())
        yield tensor


def difference(actual, expected):
    try:
        torch.testing.assert_close(actual, expected, rtol=2e-3 if expected[0].dtype is torch.half else 1e-4, atol=1e-5)
    except AssertionError as error:
        return " ".join(str(error).split())
    return None


def main():
    for name, function in OPERATORS.items():
        taper.register_operator(name, function)
    results = {"eager": {}, "Python": {}, "C++": {}}
    with tempfile.TemporaryDirectory() as folder, torch.no_grad():
        for name, (subject, *given) in TABLE.items():
            inputs = [torch.randn(each) if isinstance(each, tuple) else each for each in given]
            scripted = taper.script(subject.eval() if isinstance(subject, torch.nn.Module) else subject)
            scripted.save(f"{folder}/{name}.taper")
            Path(folder, f"{name}.in").write_bytes(b"".join(map(encoded, inputs)))
            results["eager"][name], results["Python"][name] = (
                tensors_in(subject(*inputs)),
                tensors_in(scripted(*inputs)),
            )
        subprocess.run([sys.argv[1], *(f"{folder}/{name}" for name in TABLE)], check=True)
        results["C++"] = {name: list(decoded(Path(folder, f"{name}.out").read_bytes())) for name in TABLE}
    has_failed = False
    for route in ("Python", "C++"):
        found = {name: difference(results[route][name], results["eager"][name]) for name in TABLE}
        flagged = {name for name in found if found[name]}
        print(
            f"{route}: {len(TABLE) - len(flagged)} of {len(TABLE)} agree with eager PyTorch; flagged {sorted(flagged)}"
        )
        for name in sorted(flagged ^ MUST_BE_FLAGGED):
            print(f"FAILED {name}: {found[name] or 'it is wrong on purpose, and was not flagged'}")
            has_failed = True
    sys.exit(has_failed)


if __name__ == "__main__":
    main()
