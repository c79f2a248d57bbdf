from enum import Enum


class Color(Enum):  # error: `Color` mentions "_members_"
    RED = 1

    def _members_(self):
        pass
