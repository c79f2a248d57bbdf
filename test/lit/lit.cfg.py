# ruff: noqa: F821
import contextlib
import ctypes
import os

import lit.formats

config.name = "taper"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".ts", ".tir", ".test"]
config.test_exec_root = lit_config.params["scratch"]
config.environment["PATH"] = lit_config.params["tools"] + os.pathsep + os.environ["PATH"]
config.environment["TAPER_CACHE_MB"] = "0"
config.substitutions.append(("%root", os.path.join(os.path.dirname(__file__), "..", "..")))
if lit_config.params["nvrtc"] == "1":
    config.available_features.add("nvrtc")
with contextlib.suppress(OSError):
    ctypes.CDLL("libcuda.so.1")
    config.available_features.add("driver")
