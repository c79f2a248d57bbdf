"""The language that Taper follows, and its floats."""
from typing import NamedTuple


class _Version(NamedTuple):
    major: int
    minor: int
    micro: int
    releaselevel: str
    serial: int


class _Floats(NamedTuple):
    max: float
    max_exp: int
    max_10_exp: int
    min: float
    min_exp: int
    min_10_exp: int
    dig: int
    mant_dig: int
    epsilon: float
    radix: int
    rounds: int


_VERSION = (3, 12, 0, "final", 0)  # The checker decides tests on the version from this.
version_info = _Version(*_VERSION)
float_info = _Floats(1.7976931348623157e308, 1024, 308, 2.2250738585072014e-308, -1021, -307, 15, 53,
                     2.220446049250313e-16, 2, 1)
