"""The Python package, with no PyTorch."""

import collections
import contextlib
import copy
import dataclasses
import enum
import functools
import io
import os
import pickle
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
import traceback
import unittest
from abc import ABCMeta, abstractmethod
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

import helpers
import numpy
import taper
from helpers import rated as renamed

T = TypeVar("T")
TOTAL = 0
WORDS = re.compile(r"\w+")
REGISTRY = {}
Span = collections.namedtuple("Span", "begin end", defaults=[0])


class Color(enum.Enum):
    RED = 1
    GREEN = 2


@dataclasses.dataclass(frozen=True)
class Point:
    x: float
    color: Color = Color.RED


class Pair(NamedTuple):
    left: int
    right: list[Point]


class Refusal(KeyError):
    def __init__(self, code):
        super().__init__(f"code {code}")
        self.code = code


def registered(definition):
    REGISTRY[definition.__name__] = definition
    return definition


def counted(function):
    @functools.wraps(function)
    def wrapper(*args):
        wrapper_calls.append(args)
        return function(*args), len(wrapper_calls)

    wrapper_calls = []
    return wrapper


class Shape(Generic[T], metaclass=ABCMeta):
    sides = len(os.sep)

    @abstractmethod
    def area(self): ...

    def describe(self, unit=Color.GREEN):
        return f"{type(self).__name__} {self.area()} {self.sides} {unit.name}"


@registered
class Square(Shape[int]):
    class Corner:
        angle = 90

    def __init__(self, side):
        self.__side = side

    def area(self):
        return self.__side**2 + self.Corner.angle

    @property
    def side(self):
        return self.__side

    @classmethod
    def unit(cls):
        return cls(1)


@counted
def text(x):
    return f"""a
{x}"""


@functools.cache
def fibonacci(n: int) -> int:
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


@taper.script
def factorial(n: int) -> int:
    """Calls itself."""
    return 1 if n == 0 else n * factorial(n - 1)


def add_to_total(amount):
    global TOTAL
    TOTAL += amount
    return TOTAL


def refuse(code):
    raise Refusal(code)


def spin():
    while True:
        pass


def reloaded(model):
    return pickle.loads(pickle.dumps(model))


class Scripting(unittest.TestCase):
    def assertActsAlike(self, function, *args):
        scripted = taper.script(function)
        copies = scripted.clone(), reloaded(scripted), reloaded(reloaded(scripted))
        expected = function(*args)
        self.assertEqual([each(*args) for each in (scripted, *copies)], [expected] * 4)

    def test_as_a_decorator(self):
        self.assertEqual((factorial(5), factorial.__name__, factorial.__doc__), (120, "factorial", "Calls itself."))
        self.assertActsAlike(lambda n: factorial(n) + 1, 4)

        @taper.script(jit="off")
        def down(n: int) -> int:
            return 0 if n == 0 else down(n - 1)

        self.assertEqual(down(3), 0)

    def test_globals_are_the_live_ones(self):
        def use(x):
            from helpers import later

            return helpers.rated(x), renamed(x), later(), WORDS.findall("a b")

        helpers.RATE = 5
        helpers.IMPORTS.append("again")
        self.assertActsAlike(use, 2)

    def test_state_is_a_copy_and_each_clone_has_its_own(self):
        scripted = taper.script(add_to_total)
        self.assertEqual(scripted(2), 2)
        clone = copy.deepcopy(scripted)
        self.assertEqual((scripted(1), clone(5), reloaded(scripted)(10), TOTAL), (3, 7, 13, 0))

    def test_classes(self):
        Square.sides = 4
        square = Square(3)
        square.label = "added later"
        self.assertActsAlike(lambda: (square.describe(), square.label, REGISTRY["Square"].unit().side))
        self.assertEqual(taper.script(square).describe(Color.RED), "Square 99 4 RED")

    def test_a_replaced_method(self):
        class Plain:
            def answer(self):
                return 1

        Plain.answer = lambda self: 2
        self.assertActsAlike(lambda: Plain().answer())

    def test_decorated_functions(self):
        text(0)
        self.assertActsAlike(lambda: (text(1), fibonacci(40)))

    def test_closures_and_local_classes(self):
        count, step = 0, 2

        @dataclasses.dataclass
        class Local:
            value: int

            def stepped(self):
                return self.value + step

        def advance(by=[step]):  # noqa: B006
            nonlocal count
            count += by[0]

        first, second = lambda: count, lambda: Local(count).stepped()
        self.assertActsAlike(lambda: (advance(), first(), second()))

    def test_a_mistake_is_found_before_any_call(self):
        def wrong(x):
            return numpy.sum(x) if x else undefined  # noqa: F821

        with self.assertRaises(taper.CompileError) as caught:
            taper.script(wrong)
        self.assertIn(f"test_package.py:{wrong.__code__.co_firstlineno + 1}:", str(caught.exception))
        self.assertIn("the module 'numpy'", str(caught.exception))
        self.assertIn("'undefined' is not defined", str(caught.exception))
        self.assertRaises(NameError, taper.script(wrong, check=False), 0)
        self.assertRaisesRegex(taper.CompileError, "source", taper.script, eval("lambda: 1"))

    def test_an_attribute_that_cannot_be_had_raises_only_if_used(self):
        square = Square(2)
        square.lock = threading.Lock()
        scripted = reloaded(taper.script(lambda uses: bool(square.lock) if uses else square.side))
        self.assertEqual(scripted(False), 2)
        self.assertRaisesRegex(RuntimeError, "'square.lock'", scripted, True)


class Values(unittest.TestCase):
    same = taper.compile("def same(value): return value").same

    def test_data(self):
        for value in (None, True, -(2**63), 1.5, 1j, "é\ud800", b"\xff", [1, (2, {3})], {"a": {1: []}}):
            self.assertEqual((self.same(value), type(self.same(value))), (value, type(value)))
        self.assertEqual(self.same([numpy.float32(2), collections.OrderedDict(a=1), range(2)]), [2.0, {"a": 1}, [0, 1]])
        self.assertRaises(OverflowError, self.same, 2**63)
        self.assertRaisesRegex(TypeError, "'object' cannot be passed", self.same, object())
        ring = []
        ring.append(ring)
        self.assertRaises(RecursionError, self.same, ring)

    def test_records(self):
        def recoloured(pair: Pair, color: Color) -> Pair:
            return Pair(Span(pair.left).begin, [dataclasses.replace(point, color=color) for point in pair.right])

        for scripted in (taper.script(recoloured), reloaded(taper.script(recoloured))):
            result = scripted(Pair(1, [Point(2.0)]), color=Color.GREEN)
            self.assertEqual((result, type(result)), (Pair(1, [Point(2.0, Color.GREEN)]), Pair))
        self.assertIs(type(self.same(Span(1, 2))), Span)

    def test_classes_that_python_lacks(self):
        source = "import enum, dataclasses\nclass E(enum.Enum):\n A = 1\n@dataclasses.dataclass\nclass D:\n e: E\n"
        model = taper.compile(
            source + "def make(): return D(E.A)\ndef take(d: D): return d.e is E.A\ndef few(): yield from (1, 2)"
        )
        self.assertEqual(
            (model.make().e.name, model.make() == model.make(), model.take(model.make())), ("A", True, True)
        )
        self.assertEqual(list(model.few()), [1, 2])

    def test_arrays(self):
        array = numpy.arange(12.0).reshape(3, 4)[:, ::2]
        self.assertTrue(numpy.shares_memory(self.same(array), array))
        bump = taper.compile("def bump(x): return x.add_(1)").bump
        bump(array)[0, 0] = -1
        self.assertEqual(array[0].tolist(), [-1, 3])
        array.flags.writeable = False
        self.assertEqual((bump(array)[0].tolist(), array[0].tolist()), ([0, 4], [-1, 3]))
        for odd in (array[::-1], array.astype(">f4"), numpy.zeros((0, 2)), numpy.array(True)):
            self.assertEqual(self.same(odd).tolist(), odd.tolist())
        self.assertRaises((BufferError, TypeError), self.same, numpy.array(["text"]))

    def test_with_no_numpy(self):
        program = """
import sys, taper
model = taper.compile("import torch\\ndef make(): return torch.eye(2)\\ndef total(x): return x.sum().item()")
print(model.make().tolist(), model.make().shape, model.total(model.make()), "numpy" in sys.modules)
"""
        output = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout
        self.assertEqual(output, "[[1.0, 0.0], [0.0, 1.0]] (2, 2) 2.0 False\n")


class Calls(unittest.TestCase):
    def test_an_exception_keeps_its_class_and_lines(self):
        for model in (taper.script(refuse), reloaded(taper.script(refuse))):
            try:
                model(7)
            except Refusal as error:
                frame = traceback.extract_tb(error.__traceback__)[-1]
                self.assertEqual((error.code, error.args), (7, ("code 7",)))
            self.assertEqual((frame.name, frame.line), ("refuse", "raise Refusal(code)"))
            self.assertEqual(frame.lineno, refuse.__code__.co_firstlineno + 1)

    def test_other_exceptions(self):
        model = taper.compile("class Own(ValueError): pass\ndef fail(): raise Own('own')\ndef read(): open('/no/such')")
        with self.assertRaisesRegex(ValueError, "^own$") as caught:
            model.fail()
        self.assertEqual(type(caught.exception).__name__, "Own")
        with self.assertRaises(FileNotFoundError) as caught:
            model.read()
        self.assertEqual(str(caught.exception), "[Errno 2] No such file or directory: '/no/such'")
        self.assertFalse(hasattr(model, "absent"))
        self.assertRaises(FileNotFoundError, taper.load, "/no/such")
        self.assertRaisesRegex(TypeError, "unknown option", taper.compile, "", thread=1)

    def test_printing_goes_to_sys_stdout(self):
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            taper.compile("print('é', 1)")
        self.assertEqual(printed.getvalue(), "é 1\n")

    def test_a_call_releases_the_gil_and_can_be_ended(self):
        model, done = taper.script(spin), threading.Event()

        def cancel():
            while not done.wait(0.01):
                model.cancel()

        thread = threading.Thread(target=cancel)
        thread.start()
        self.assertRaises(taper.CancelledError, model)
        done.set()
        thread.join()
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
        self.assertRaises(KeyboardInterrupt, model)
        time.sleep(0.01)
        model.set_timeout(0.02)
        self.assertRaises(TimeoutError, model)
        self.assertRaises(MemoryError, taper.script(lambda: [0] * 10**7, memory_limit=10**6))

    def test_operators(self):
        model = taper.compile("import torch\ndef forward(x): return torch.ops.own.check(x, 2)")
        taper.register_operator("own::check", lambda x, by: x[by])
        self.assertEqual(model("abc"), "c")
        self.assertRaisesRegex(IndexError, "out of range", model, "a")
        taper.register_operator("own::check", None)
        self.assertRaises(AttributeError, model, "a")

    def test_files(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "m.ts").write_text("import helpers\ndef forward(x): return helpers.later() * x\n")
        taper.compile(folder / "m.ts", import_paths=[Path(__file__).parent]).save(folder / "m.taper", {"note": "text"})
        with open(folder / "m.taper", "rb") as file:
            model = taper.load(file)
        self.assertEqual((model(2), model.extra_files()), ("laterlater", {"note": b"text"}))


if __name__ == "__main__":
    unittest.main()
