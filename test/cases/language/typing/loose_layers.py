from typing import List, Tuple


def describe(widths: Tuple[int] = (8, 16, 32), names: List[str] = (), bias: bool = 0):
    return widths, names, bias
