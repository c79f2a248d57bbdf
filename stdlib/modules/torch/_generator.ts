"""Random streams."""
from ._creation import tensor
from ._devices import _CPU, _GPU, _device_at, _place_of
from ._dtypes import int64, uint8
from ._tensor import Tensor


class Generator:
    def __init__(self, device="cpu"):
        self._place = _place_of(device)
        self._stream = _ops.random.stream()

    @property
    def device(self): return _device_at(self._place)

    def seed(self): return self.manual_seed(_ops.random.unpredictable()).initial_seed()
    def clone_state(self): return Generator(self.device).set_state(self.get_state())

    def initial_seed(self):
        return _ops.random.gpu_state(self._stream)[0] if self._place == _GPU else _ops.random.initial_seed(self._stream)

    def get_state(self):
        if self._place == _GPU:
            return tensor(_ops.random.gpu_state(self._stream)).view(uint8)
        return tensor(list(_ops.random.state(self._stream)), dtype=uint8)

    def manual_seed(self, seed: int):
        if self._place == _GPU:
            _ops.random.restore_gpu(self._stream, seed, 0)
        else:
            _ops.random.seed(self._stream, seed)
        return self

    def set_state(self, new_state: Tensor):
        if new_state.dtype is not uint8 or new_state.dim() != 1:
            raise TypeError("RNG state must be a torch.ByteTensor")
        if self._place == _GPU:
            seed, draws = new_state.clone().view(int64).tolist()
            _ops.random.restore_gpu(self._stream, int(seed), int(draws))
        else:
            _ops.random.restore(self._stream, bytes([int(byte) for byte in new_state.tolist()]))
        return self


def _default(place):
    made = Generator.__new__(Generator)
    made._stream, made._place = None, place
    return made


def _stream_of(generator: Generator | None): return None if generator is None else generator._stream
def manual_seed(seed: int | float | Tensor): return default_generator.manual_seed(int(seed))
def seed(): return default_generator.seed()
def initial_seed(): return default_generator.initial_seed()
def get_rng_state(): return default_generator.get_state()


def set_rng_state(new_state: Tensor):
    default_generator.set_state(new_state)


default_generator = _default(_CPU)
