"""Prints the program that its argument names. Each is too large to keep, or to check by any naive method."""

import sys
import textwrap
from collections.abc import Callable


def repeat(count: int, line: Callable[[int], str]) -> str:
    return "".join(line(k) + "\n" for k in range(count))


def called(body: str) -> str:
    return "def work(x):\n" + textwrap.indent(body, "    ") + "print(work(1), work(7), work(40))\n"


def loops_in_a_chain() -> str:
    loops = repeat(300, lambda k: f"t{k + 1} = 0\nfor _ in range(1):\n    t{k + 1} += t{k}")
    return called(f"t0 = x / 2\n{loops}return t300\n")


def loop_that_keeps_widening() -> str:
    shifts = repeat(300, lambda k: f"    t{k} = t{k + 1}")
    start = repeat(301, lambda k: f"t{k} = {k}")
    return called(f"{start}for _ in range(x * 10):\n{shifts}    t300 = 'end'\nreturn t0\n")


def returns_through_finally() -> str:
    returns = repeat(50, lambda k: f"    if x == {k}: return {k * k}")
    return called(f"try:\n{returns}finally:\n    print('left', x)\n")


def many_variables() -> str:
    branches = repeat(1100, lambda k: f"if x > {k}:\n    v{k} = {k}\nelse:\n    v{k} = 'no'")
    return called(f"{branches}return v0, v31, v32, v1023, v1024, v1099\n")


def large_enum() -> str:
    members = repeat(1000, lambda k: f"    M{k} = {k}")
    cases = repeat(1000, lambda k: f"        case E.M{k}: return {-k}")
    return f"import enum\nclass E(enum.Enum):\n{members}def f(e: E) -> int:\n    match e:\n{cases}print(f(E.M999))\n"


def wide_tuples() -> str:
    return "t0 = 1\n" + repeat(8, lambda k: f"t{k + 1} = ({f't{k}, ' * 32})") + f"print(t8{'[31]' * 8})\n"


def wide_aliases() -> str:
    tuples = repeat(6, lambda k: f"T{k + 1} = tuple[{f'T{k}, ' * 300}]")
    literals = repeat(60, lambda k: f"L{k + 1} = Union[L{k}, L{k}]")
    start = "from typing import Literal, Union\nT0 = int\nL0 = Literal[1, 2]\n"
    return f"{start}{tuples}{literals}def f(x: T6) -> None: pass\nx: L60 = 2\nprint(x)\n"


def many_signatures() -> str:
    classes = repeat(300, lambda k: f"class C{k}:\n    n = {k}\ntotal += get(C{k}())")
    return f"def get(x): return x.n\ntotal = 0\n{classes}print(total)\n"


def much_repeated_text() -> str:
    classes = repeat(100, lambda k: f"class C{k}:\n    n = {k}\ntotal += get(C{k}())")
    return f"def get(x):\n    #{'-' * 200_000}\n    return x.n\ntotal = 0\n{classes}print(total)\n"


def deep_calls_in_deep_syntax() -> str:
    chain = "0 if x == 0 else " * 400
    functions = repeat(120, lambda k: f"def f{k}(x): return {chain}f{k + 1}(x)")
    return f"{functions}def f120(x): return x\nprint(f0(3))\n"


def long_hierarchy() -> str:
    return "class C0: pass\n" + repeat(1100, lambda k: f"class C{k + 1}(C{k}): pass")


def bases_defined_later() -> str:
    return repeat(12000, lambda k: f"class C{k}(C{k + 1}): pass")


def sums_inside_sums() -> str:
    return "x = 1\n" + "(" * 150 + "x" + ("+x" * 2000 + ")") * 150 + "\n"


def many_handlers() -> str:
    return "try: pass\n" + "except ValueError: pass\n" * 4000


def large_file() -> str:
    return "#" * (64 << 20) + "\n"


print(globals()[sys.argv[1]](), end="")
