"""The default random stream."""
from contextlib import contextmanager

from ._generator import default_generator, get_rng_state, initial_seed, manual_seed, seed, set_rng_state


@contextmanager
def fork_rng(devices=None, enabled: bool = True, device_type: str = "cuda"):
    state = get_rng_state()
    try:
        yield
    finally:
        if enabled:
            set_rng_state(state)
