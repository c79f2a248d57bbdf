"""Context managers."""
import sys
from abc import ABC, abstractmethod
from functools import wraps


class AbstractContextManager(ABC):
    _required_ = ("__enter__", "__exit__")

    def __enter__(self): return self

    @abstractmethod
    def __exit__(self, kind, exception, traceback): ...


class ContextDecorator:
    def _fresh(self): return self

    def __call__(self, function):
        def managed(*arguments, **named):
            with self._fresh():
                return function(*arguments, **named)

        return wraps(function)(managed)


class _GeneratorContextManager(ContextDecorator):
    def __init__(self, start):
        self._start = start
        self._generator = start()

    def _fresh(self): return _GeneratorContextManager(self._start)

    def __enter__(self):
        for value in self._generator:
            return value
        raise RuntimeError("generator didn't yield")

    def __exit__(self, kind, exception, traceback):
        if exception is None:
            for _ in self._generator:
                raise RuntimeError("generator didn't stop")
            return False
        try:
            self._generator.throw(exception)
        except StopIteration as end:
            return end is not exception
        except BaseException as raised:
            if raised is not exception and not (isinstance(exception, StopIteration) and raised.__cause__ is exception):
                raise
            exception.__traceback__ = traceback
            return False
        raise RuntimeError("generator didn't stop after throw()")


def contextmanager(function):
    def start(*arguments, **named):
        return _GeneratorContextManager(lambda: function(*arguments, **named))

    return wraps(function)(start)


class nullcontext:
    def __init__(self, enter_result=None): self.enter_result = enter_result
    def __enter__(self): return self.enter_result
    def __exit__(self, kind, exception, traceback): pass


class closing:
    def __init__(self, thing): self.thing = thing
    def __enter__(self): return self.thing
    def __exit__(self, kind, exception, traceback): self.thing.close()


class suppress:
    def __init__(self, *exceptions): self._exceptions = exceptions
    def __enter__(self): pass
    def __exit__(self, kind, exception, traceback): return exception is not None and isinstance(exception, self._exceptions)


class redirect_stdout:
    def __init__(self, new_target):
        self._target = new_target
        self._replaced = []
        # The swap itself may be compiled only as the program runs, and by then `print` must be ready for it.
        self._swap(self._swap(new_target))

    def _swap(self, stream):
        old, sys.stdout = sys.stdout, stream
        return old

    def __enter__(self):
        self._replaced.append(self._swap(self._target))
        return self._target

    def __exit__(self, kind, exception, traceback):
        self._swap(self._replaced.pop())


class redirect_stderr(redirect_stdout):
    def _swap(self, stream):
        old, sys.stderr = sys.stderr, stream
        return old


class ExitStack:
    def __init__(self): self._exits = []
    def __enter__(self): return self
    def close(self): self.__exit__(None, None, None)

    def enter_context(self, cm):
        value = cm.__enter__()
        self.push(cm)
        return value

    def push(self, exit):
        self._exits.append(exit.__exit__ if hasattr(exit, "__exit__") else exit)
        return exit

    def callback(self, callback, /, *arguments, **named):
        def call(kind, exception, traceback):
            callback(*arguments, **named)

        self._exits.append(call)
        return callback

    def pop_all(self):
        moved = type(self)()
        moved._exits, self._exits = self._exits, []
        return moved

    def __exit__(self, kind, exception, traceback):
        pending = exception
        while self._exits:
            leave = self._exits.pop()
            try:
                if pending is None:
                    leave(None, None, None)
                elif leave(type(pending), pending, pending.__traceback__):
                    pending = None
            except BaseException as raised:
                if raised is not pending and pending is not None:
                    raised.__context__ = pending
                pending = raised
        if pending is not None and pending is not exception:
            raise pending
        return pending is None and exception is not None
