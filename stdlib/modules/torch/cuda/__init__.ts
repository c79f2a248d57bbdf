"""The GPU. Taper uses one: the first that CUDA makes visible."""
import time
from builtins import OutOfMemoryError
from typing import NamedTuple

from .._devices import _GPU, _place_of
from .._generator import _default
from .._tensor import Tensor


class _Properties(NamedTuple):
    name: str
    major: int
    minor: int
    multi_processor_count: int
    total_memory: int


def get_device_properties(device=None):
    _place_of(device)
    name, architecture, processors, memory = _ops.cuda.properties()
    return _Properties(name, architecture // 10, architecture % 10, processors, memory)


def is_available(): return _ops.cuda.is_available()
def is_initialized(): return _ops.cuda.is_in_use()
def is_bf16_supported(including_emulation: bool = True): return is_available()
def device_count(): return 1 if is_available() else 0
def init(): _ops.cuda.synchronise()
def get_device_name(device=None): return get_device_properties(device).name
def get_device_capability(device=None): return get_device_properties(device)[1:3]
def manual_seed(seed: int): _default(_GPU).manual_seed(seed)
def initial_seed(): return _default(_GPU).initial_seed()
def get_rng_state(device="cuda"): return _default(_GPU).get_state()
def set_rng_state(new_state: Tensor, device="cuda"): _default(_GPU).set_state(new_state)
def empty_cache(): _ops.cuda.release_spare()
def memory_allocated(device=None): return _ops.cuda.memory_use()[0]
def memory_reserved(device=None): return _ops.cuda.memory_use()[1]
def max_memory_allocated(device=None): return _ops.cuda.memory_use()[2]
def reset_peak_memory_stats(device=None): _ops.cuda.reset_peak()
def mem_get_info(device=None): return _ops.cuda.free_bytes(), get_device_properties(device).total_memory
def set_device(device): get_device_properties(device)


def current_device():
    init()
    return 0


def synchronize(device=None):
    _place_of(device)
    _ops.cuda.synchronise()


class Event:
    """Recording one waits for the device, and reads the host's clock."""

    def __init__(self, enable_timing: bool = False, blocking: bool = False): self._seconds = 0.0
    def synchronize(self): pass
    def query(self): return True
    def elapsed_time(self, end_event: Event): return 1000 * (end_event._seconds - self._seconds)

    def record(self):
        synchronize()
        self._seconds = time.perf_counter()


manual_seed_all = manual_seed
