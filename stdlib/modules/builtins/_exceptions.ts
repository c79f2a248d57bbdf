"""The exception hierarchy."""


class BaseException:
    # The runtime knows these by position.
    args: tuple
    __cause__: object
    __context__: object
    __suppress_context__: bool
    __traceback__: object
    __notes__: list

    def __init__(self, *args):
        self.args = args

    def __str__(self):
        if len(self.args) == 1:
            return str(self.args[0])
        return str(self.args) if self.args else ""

    def __repr__(self):
        return type(self).__name__ + "(" + ", ".join([repr(each) for each in self.args]) + ")"

    def with_traceback(self, traceback, /):
        self.__traceback__ = traceback
        return self

    def add_note(self, note: str, /):
        self.__notes__ = getattr(self, "__notes__", []) + [note]


class SystemExit(BaseException):
    @property
    def code(self):
        return self.args if len(self.args) > 1 else self.args[0] if self.args else None


class StopIteration(Exception):
    @property
    def value(self):
        return self.args[0] if self.args else None


class KeyError(LookupError):
    def __str__(self):
        return repr(self.args[0]) if len(self.args) == 1 else super().__str__()


class KeyboardInterrupt(BaseException): pass
class GeneratorExit(BaseException): pass
class Exception(BaseException): pass
class ArithmeticError(Exception): pass
class OverflowError(ArithmeticError): pass
class FloatingPointError(ArithmeticError): pass
class ZeroDivisionError(ArithmeticError): pass
class AssertionError(Exception): pass
class AttributeError(Exception): pass
class BufferError(Exception): pass
class EOFError(Exception): pass
class ImportError(Exception): pass
class ModuleNotFoundError(ImportError): pass
class LookupError(Exception): pass
class IndexError(LookupError): pass
class MemoryError(Exception): pass
class NameError(Exception): pass
class UnboundLocalError(NameError): pass
class RuntimeError(Exception): pass
class NotImplementedError(RuntimeError): pass
class OutOfMemoryError(RuntimeError): pass
class RecursionError(RuntimeError): pass
class SyntaxError(Exception): pass
class SystemError(Exception): pass
class TypeError(Exception): pass
class ValueError(Exception): pass
