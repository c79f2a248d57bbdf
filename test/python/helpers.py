"""A second module, for the scripts in test_package.py to use."""

IMPORTS = []
IMPORTS.append("once")
RATE = 1


def rated(x):
    return x * RATE + len(IMPORTS)


def later():
    return "later"
