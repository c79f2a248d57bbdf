"""Whether operators note that their results require gradients."""
from functools import wraps


def is_grad_enabled(): return _ops.mode.tracks_gradients()


def _within(mode, function):
    @wraps(function)
    def wrapper(*args, **kwargs):
        with _GradMode(mode):
            result = function(*args, **kwargs)
        return _each_within(mode, result) if isinstance(result, generator) else result

    return wrapper


def _each_within(mode, items):
    while True:
        with _GradMode(mode):
            try:
                item = next(items)
            except StopIteration:
                return
        yield item


class _GradMode:
    def __init__(self, mode: bool):
        self._mode = mode
        self._outer = is_grad_enabled()

    def __enter__(self):
        self._outer = is_grad_enabled()
        _ops.mode.track_gradients(self._mode)

    def __exit__(self, kind, value, traceback): _ops.mode.track_gradients(self._outer)
    def __call__(self, function): return _within(self._mode, function)


class no_grad(_GradMode):
    @staticmethod
    def _create_(function=None, /): return _GradMode(False) if function is None else _within(False, function)


class enable_grad(_GradMode):
    @staticmethod
    def _create_(function=None, /): return _GradMode(True) if function is None else _within(True, function)


class inference_mode(_GradMode):
    @staticmethod
    def _create_(mode=True): return _GradMode(not mode) if isinstance(mode, bool) else _within(False, mode)


class set_grad_enabled(_GradMode):
    """Unlike the others, it takes effect as soon as it is made."""

    def __init__(self, mode: bool):
        super().__init__(mode)
        _ops.mode.track_gradients(mode)

    def __enter__(self): _ops.mode.track_gradients(self._mode)

    def __call__(self, function):
        _ops.mode.track_gradients(self._outer)
        return _within(self._mode, function)
