"""Padding as layers."""
from ..._support import Ints, _ints
from .. import functional as F
from .module import Module


class _Pad(Module):
    def __init__(self, padding: Ints):
        super().__init__()
        self.padding = _ints(padding, 2 * self._rank())

    def extra_repr(self): return str(self.padding)


class _ConstantPad(_Pad):
    def __init__(self, padding: Ints, value: int | float):
        super().__init__(padding)
        self.value = value

    def forward(self, input): return F.pad(input, self.padding, "constant", self.value)
    def extra_repr(self): return f"padding={self.padding}, value={self.value}"


class _ZeroPad(_Pad):
    def forward(self, input): return F.pad(input, self.padding)


class _ReflectionPad(_Pad):
    def forward(self, input): return F.pad(input, self.padding, "reflect")


class _ReplicationPad(_Pad):
    def forward(self, input): return F.pad(input, self.padding, "replicate")


class _CircularPad(_Pad):
    def forward(self, input):
        if not 1 <= input.dim() - self._rank() <= 2:
            raise ValueError(f"expected {self._rank() + 1}D or {self._rank() + 2}D input (got {input.dim()}D input)")
        return F.pad(input, self.padding, "circular")


class ConstantPad1d(_ConstantPad):
    def _rank(self): return 1


class ConstantPad2d(_ConstantPad):
    def _rank(self): return 2


class ConstantPad3d(_ConstantPad):
    def _rank(self): return 3


class ZeroPad1d(_ZeroPad):
    def _rank(self): return 1


class ZeroPad2d(_ZeroPad):
    def _rank(self): return 2


class ZeroPad3d(_ZeroPad):
    def _rank(self): return 3


class ReflectionPad1d(_ReflectionPad):
    def _rank(self): return 1


class ReflectionPad2d(_ReflectionPad):
    def _rank(self): return 2


class ReflectionPad3d(_ReflectionPad):
    def _rank(self): return 3


class ReplicationPad1d(_ReplicationPad):
    def _rank(self): return 1


class ReplicationPad2d(_ReplicationPad):
    def _rank(self): return 2


class ReplicationPad3d(_ReplicationPad):
    def _rank(self): return 3


class CircularPad1d(_CircularPad):
    def _rank(self): return 1


class CircularPad2d(_CircularPad):
    def _rank(self): return 2


class CircularPad3d(_CircularPad):
    def _rank(self): return 3
