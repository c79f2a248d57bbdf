"""Saving a bundle."""
import os


def save(m, f, _extra_files: dict | None = None):
    value, extra_files = _ops.static.forget(m), _ops.static.forget({} if _extra_files is None else _extra_files)
    if hasattr(f, "write"):
        f.write(_ops.bundle.encode(value, extra_files))
    else:
        _ops.bundle.save(value, os.fspath(f), extra_files)
