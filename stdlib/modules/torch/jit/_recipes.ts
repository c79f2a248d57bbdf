"""How a bundle makes the library's objects again without knowing their private attributes."""
import logging
import re
from collections import deque
from pathlib import PurePosixPath
from random import Random

from .._devices import device
from .._generator import Generator


def restored_random(state):
    made = Random(0)
    made.setstate(state)
    return made


def restored_generator(place, state): return Generator(place).set_state(state)


def recipe_for(value):
    if isinstance(value, re.Pattern):
        return re.compile, value.pattern, value.flags
    if isinstance(value, logging.Logger):
        return logging.getLogger, value.name
    if isinstance(value, deque):
        return deque, list(value), value.maxlen
    if isinstance(value, frozenset):
        return frozenset, list(value)
    if isinstance(value, (range, slice)):
        return type(value), value.start, value.stop, value.step
    if isinstance(value, complex):
        return complex, value.real, value.imag
    if isinstance(value, (device, PurePosixPath)):
        return type(value), str(value)
    if isinstance(value, Generator):
        return restored_generator, str(value.device), value.get_state()
    if isinstance(value, Random):
        return restored_random, value.getstate()
    return None
