"""There is no CUDA back end, so programs that ask are told that no device is available."""


def is_available(): return False
def is_initialized(): return False
def is_bf16_supported(including_emulation: bool = True): return False
def device_count(): return 0
def manual_seed(seed: int): pass
def manual_seed_all(seed: int): pass
def empty_cache(): pass
def synchronize(device=None): raise RuntimeError("no CUDA device is available")
