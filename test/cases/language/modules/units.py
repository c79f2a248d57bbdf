from enum import Enum

print("loading units")
conversions = 0


class Unit(Enum):
    METRE = 1.0
    FOOT = 0.3048


def convert(value: float, source: Unit, target: Unit = Unit.METRE) -> float:
    global conversions
    conversions += 1
    return value * source.value / target.value


def convert_array(values):
    import numpy

    return numpy.asarray(values) * eval("0.3048")


if __name__ == "__main__":
    print("units run as a program")
