"""Turns live Python objects into a bundle in memory. docs/bundles.md has the format."""

import io
import json
import struct
import zipfile
from types import FrameType
from typing import Any

from .._errors import CompileError
from .._translator import Translator
from .library import Unsupported
from .state import State

_ALIGNMENT = 64
_HEADER_BYTES = 30 + 20 + 4  # The fixed part, the 64-bit sizes and the padding's own tag and size.


def capture(root: Any, translator: Translator, is_strict: bool, caller: FrameType) -> memoryview:
    state = State(translator, is_strict, caller)
    try:
        item = state.add_root(root)
    except Unsupported as problem:
        raise CompileError(f"cannot script {problem}") from None
    units = state.code.units
    manifest = {"modules": [unit.entry() for unit in units], "nodes": state.nodes, "root": item}
    records: dict[str, Any] = {"taper-bundle": b"1\n", "manifest.json": json.dumps(manifest).encode()}
    records.update({f"code/{number}.ts": unit.text().encode() for number, unit in enumerate(units)})
    records.update({f"data/{number}": data for number, data in enumerate(state.storages)})
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in records.items():
            record = zipfile.ZipInfo(f"bundle/{name}")
            padding = -(buffer.tell() + _HEADER_BYTES + len(record.filename)) % _ALIGNMENT
            record.extra = struct.pack("<2sH", b"FB", padding) + bytes(padding)
            with archive.open(record, "w", force_zip64=True) as stream:
                stream.write(data)
    return buffer.getbuffer()
