class Three:
    def __index__(self):
        return 3


def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__)


print((5).real, (5).imag, True.real, (5).numerator, (5).denominator, (-5).conjugate(), (5).as_integer_ratio(), (5).is_integer())
print((2.5).real, (2.5).imag, (2.5).conjugate(), int(Three()), float(Three()))
for x in (0.0, -0.75, 0.1, 1e15, float("inf"), float("nan")):
    attempt(lambda: x.as_integer_ratio())
for x in (0.0, -0.0, 1.0, -0.1, 5e-324, 2.2250738585072014e-308, 1.7976931348623157e308, float("-inf")):
    print(x.hex(), float.fromhex(x.hex()))
for text in (" 1.8P1 ", "-.8", "ff", "NaN", "0x1p-2000", "0x1p2000", "", "0x", "1p", "--1", "0x0x1", "1 2"):
    attempt(lambda: float.fromhex(text))
