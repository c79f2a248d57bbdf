"""Random streams."""
from ._creation import tensor
from ._devices import _check_device, _cpu
from ._dtypes import uint8
from ._tensor import Tensor


class Generator:
    def __init__(self, device="cpu"):
        _check_device(device)
        self._stream = _ops.random.stream()

    @property
    def device(self): return _cpu()

    def initial_seed(self): return _ops.random.initial_seed(self._stream)
    def seed(self): return self.manual_seed(_ops.random.unpredictable()).initial_seed()
    def get_state(self): return tensor(list(_ops.random.state(self._stream)), dtype=uint8)
    def clone_state(self): return Generator().set_state(self.get_state())

    def manual_seed(self, seed: int):
        _ops.random.seed(self._stream, seed)
        return self

    def set_state(self, new_state: Tensor):
        if new_state.dtype is not uint8 or new_state.dim() != 1:
            raise TypeError("RNG state must be a torch.ByteTensor")
        _ops.random.restore(self._stream, bytes([int(byte) for byte in new_state.tolist()]))
        return self


def _default():
    made = Generator.__new__(Generator)
    made._stream = None
    return made


def _stream_of(generator: Generator | None): return None if generator is None else generator._stream
def manual_seed(seed: int | float | Tensor): return default_generator.manual_seed(int(seed))
def seed(): return default_generator.seed()
def initial_seed(): return default_generator.initial_seed()
def get_rng_state(): return default_generator.get_state()


def set_rng_state(new_state: Tensor):
    default_generator.set_state(new_state)


default_generator = _default()
