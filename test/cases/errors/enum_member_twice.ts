from enum import Enum


class Color(Enum):
    RED = 1
    RED = 2  # error: `RED` mentions "already"
