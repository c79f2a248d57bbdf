"""Generates random programs of numbers, text, containers, objects, closures, generators and exceptions.

Each is a few functions that are called often enough to be compiled, with an argument `k` that rises. What depends on it
changes after the warm-up, so native code has to leave for the interpreter at all sorts of places.
"""

COMPILED = "native units"
TOLERANCE = 0
RAISES_PER_PROGRAM = 5
CALLS = 12

PRELUDE = """\
import math
import traceback
from typing import Any, NamedTuple

LOG = []
COUNT = 0
KEPT = [0]
LATEST: list[Any] = []


class Pair(NamedTuple):
    a: int
    b: float


class Node:
    def __init__(self, value, link=None):
        self.value = value
        self.link = link

    def weigh(self, by):
        return (self.value + by) % 97

    @property
    def twice(self):
        return self.value * 2


class Heavy(Node):
    def weigh(self, by):
        self.value = (self.value + 1) % 50
        return self.value - by % 7


class Key:
    def __init__(self, value):
        self.value = value

    def __hash__(self):
        return self.value % 3

    def __eq__(self, other):
        return isinstance(other, Key) and self.value == other.value


class Scope:
    def __enter__(self):
        LOG.append(1)

    def __exit__(self, kind, value, trace):
        LOG.append(2 if kind is None else 3)
        return kind is KeyError


def closing(items):
    try:
        for item in items:
            yield item
    finally:
        LOG.append(4)


def depth(n):
    return 0 if n <= 0 else 1 + depth(n - 1)


def anything(n) -> object:
    return [n, "text", 1.5, (n, n), [n], None][n % 6]


# Python words its errors differently, so what follows the # is not compared with it.
def check():
    function = LATEST[-1]
    for k in range(CALLS):
        try:
            text = "ab c" + "xy" * (k % 3) + "\\u00e9" * (k > 9)
            print(function(k, [3, k, -2, 7, k * k], text), LOG[-9:], COUNT, KEPT)
        except (ArithmeticError, LookupError, ValueError, AttributeError, RuntimeError) as error:
            print("raised", type(error).__name__, len(LOG), "#", repr(traceback.format_exc()))
        LOG.clear()
""".replace("CALLS", str(CALLS))

# In a form, a type in braces is an expression of it, and one after a $ is a variable.
# fmt: off
FORMS = {
    "int": [
        "({int} + {int})", "({int} - {int})", "({int} * {int} % 1009)", "({int} // 3)", "({int} % 4)", "({int} // 8)",
        "({int} % (k - 7 or 5))", "({int} // (abs({int}) + 1))", "({int} & {int})", "({int} ^ 5)", "({int} >> k % 3)",
        "(({int} << 2) % 501)", "(-{int})", "({int} ** 2 % 101)", "min({int}, {int})", "max({int}, {int})",
        "({int} if {bool} else {int})", "int({float})", "round({float})", "math.floor({float})", "int({bool})",
        "len({ints})", "len({str})", "len({table})", "{$ints}[{int} % 2]", "{$ints}[-1]", "{$ints}[1 - k // 5]",
        "sum({ints})", "max({ints}, default=0)", "sum(e * {int} % 11 for e in {ints} if e != {int})", "ord({char})",
        "{table}.get({int} % 5, -1)", "{words}.get({str}, 2)", "{grid}.get(({int} % 2, {char}), 0)", "{pair}[0]",
        "Pair({int}, {float}).a", "{node}.value", "{node}.twice", "{node}.weigh({int})", "(lambda e: e + {int})({int})",
        "COUNT", "KEPT[0]", "depth(k % 4)", "{str}.find({char})", "divmod({int}, 7)[k % 2]", "len({texts})",
        "next(iter({$ints}), 0)", "{$nodes}[-1].value", "({$maybe}.value if {$maybe} else 0)", "sum({$truths})",
        "{keyed}.get(Key({int} % 4), 1)", "len(str(anything(k // 2)))", "len({set})",
    ],
    "float": [
        "({float} + {float})", "({float} * 0.5)", "({float} - {int})", "({int} / 7)", "({float} / (abs({float}) + 1))",
        "math.sqrt(abs({float}))", "math.sin({float})", "({float} ** 2 % 10)", "max({float}, {float})", "(-{float})",
        "{pair}[1]", "{$floats}[-1]", "float({int})", "(abs({float}) ** 0.5)", "sum({$floats})",
    ],
    "bool": [
        "({int} < {int})", "({int} == {int})", "({float} <= {int})", "({float} > {float})", "({bool} and {bool})",
        "({bool} or {bool})", "(not {bool})", "({str} == {str})", "({char} == {char})", "({char} < {str})", "(k > 8)",
        "({int} in {ints})", "({int} in {table})", "({str} in {words})", "({char} in 'abc')", "{char}.isalpha()",
        "any(e > {int} for e in {ints})", "({pair} < {pair})", "({$maybe} is None)", "({node} is {node})",
        "isinstance({node}, Heavy)", "({int} in {set})", "{$truths}[-1]", "isinstance(anything(k), int)",
        "(k % 3 == 0)",
    ],
    "char": ["({str} + 'z')[0]", "text[{int} % 4]", "text[-1]", "chr(97 + {int} % 3)", "'b'"],
    "str": [
        "({str} + {str})[:9]", "{char}", "{str}[1:]", "{str}[::-1]", "str({int})", "{str}.upper()", "{$texts}[-1]",
        "''.join(c for c in {str} if c != {char})", "({char} + {char})", "({str} if {bool} else '')",
    ],
    "ints": [
        "[{int}, {int}]", "({ints} + {ints})[:6]", "[e + {int} for e in {ints}]", "sorted({ints})", "{ints}[::-1]",
        "([{int}] * 3)", "list(range(-1, k % 4 + 2))", "sorted({ints}, key=lambda e: -e % 3)", "list(map(abs, {ints}))",
    ],
    "floats": ["[{float}, {float}]", "([e / 2 for e in {ints}] + [0.5])"],
    "truths": ["([{bool}] * 3)", "[{bool}, {bool}]"],
    "texts": ["[{str}, {str}]", "list({str} + 'q')", "{str}.split(' ')"],
    "table": ["{{{int} % 5: {int}}}", "{{e % 4: e for e in {ints}}}"],
    "words": ["{{{str}: {int}}}", "{{c: i for i, c in enumerate({str})}}"],
    "grid": ["{{({int} % 2, {char}): {int}}}"],
    "keyed": ["{{Key({int} % 4): {int}}}"],
    "set": ["{{{int} % 9, 1}}", "set({ints})"],
    "pair": ["({int}, {float})", "({pair} if {bool} else {pair})"],
    "node": ["Node({int})", "Heavy({int}, {maybe})", "Node({int}, {node})", "{$nodes}[k % 2]", "({maybe} or {node})"],
    "maybe": ["({node} if {bool} else None)", "{node}.link"],
    "nodes": ["[{node}, {node}]"],
}
LEAVES = {
    "int": ["k", "1", "2", "-3", "10"], "float": ["0.5", "-1.25", "k * 0.1"], "bool": ["True", "k < 5"],
    "char": ["'a'", "text[1]"], "str": ["text", "'ab'", "''"], "ints": ["items"], "floats": ["[0.5, 2.0]"],
    "truths": ["[False, True]"], "texts": ["['a', 'bc']"], "table": ["{1: 2, 3: k}"], "words": ["{'a': 1, 'ab': k}"],
    "grid": ["{(0, 'a'): 1}"], "keyed": ["{Key(1): 2}"], "set": ["{1, 2}"], "pair": ["(k, 0.5)"], "node": ["Node(k)"],
    "maybe": ["(Node(1) if k % 2 else None)"], "nodes": ["[Node(1), Heavy(2)]"],
}
EFFECTS = [
    "LOG.append({int})", "LOG.append({int})", "COUNT = (COUNT + {int}) % 1000", "KEPT = [{int} % 99, KEPT[0]]",
    "{$ints}[{int} % 2] = {int} % 99", "{$ints}[-1] -= 1", "{$ints}[0], {$ints}[1] = {$ints}[1], {$ints}[0]",
    "if len({$ints}) < 9: {$ints}.append({int} % 99)", "if len({$ints}) > 2: LOG.append({$ints}.pop())",
    "{$floats}[0] = {float} % 50", "{$truths}[k % 2] = {bool}", "{$texts}[0] = {str}", "{$texts}[-1] += {char}",
    "if len({$texts}) < 9: {$texts}.append({str})", "{$table}[{int} % 5] = {int} % 99", "{$table}.pop({int} % 5, 0)",
    "{$words}[{$str}] = {$words}.get({$str}, 0) + 1", "{$grid}[{int} % 2, {char}] = {int} % 99",
    "{$set}.add({int} % 9)",
    "{$set}.discard({int} % 9)", "{$keyed}[Key({int} % 4)] = k", "{$node}.value = {int} % 99", "{$node}.link = {maybe}",
    "{$node}.link = {$node}", "{$nodes}[k % 2] = {node}", "if len({$nodes}) > 2: {$node} = {$nodes}.pop()",
    "if len({$nodes}) < 5: {$nodes}.append({node})", "{$str} += {char}", "{$int}, {$float} = {pair}",
    "{$node} = {$node}.link or {$node}", "{$str} = {$texts}[0]; {$texts}[0] = {str}; LOG.append(len({$str}))",
    "{$node} = {$nodes}[0]; {$nodes}[0] = Node(k); LOG.append({$node}.value)",
]
FAULTS = [
    "LOG.append({int} // (k - 8))", "LOG.append({$ints}[k // 2])", "LOG.append({$table}[k % 7])",
    "LOG.append(int(math.sqrt(9 - k)))", "if k > 6 and {bool}: raise ValueError(k)", "LOG.append({$maybe}.value)",
    "LOG.append(ord(text[k // 2]))", "LOG.append(depth(2000 if k == 9 else 1))", "LOG.append(int(1 / (k - 10)))",
]
ITERATIONS = [
    ("int", "range({int} % 3 + 3)"), ("int", "range(k, -2, -3)"), ("int", "range(0, 9, k % 3 + 2)"), ("int", "{$ints}"),
    ("int", "reversed({ints})"), ("int", "closing({ints})"), ("char", "{str}"), ("str", "{texts}"), ("int", "{$table}"),
    ("int", "(e - {int} for e in {ints})"), ("int int", "enumerate({ints}, k)"), ("int char", "zip({ints}, {str})"),
    ("int int", "{table}.items()"), ("int", "{words}.values()"), ("int node", "enumerate({nodes})"), ("node",
    "{$nodes}"),
    ("int float int", "zip({ints}, {floats}, range(5))"), ("int", "filter(lambda e: e % 2, {ints})"),
]
# fmt: on
BOUNDS = {"int": "{} % 997", "float": "{} % 100", "str": "{}[:12]"}
SHOWN = {"node": "{}.value", "nodes": "len({})", "maybe": "{} is None", "keyed": "len({})", "set": "sorted({})"}


class Filler(dict):
    def __init__(self, function, depth):
        self.function, self.depth = function, depth

    def __missing__(self, kind):
        if kind.startswith("$"):
            return self.setdefault(kind, self.function.variable(kind[1:]))
        return self.function.expression(kind, self.depth)


class Function:
    """Its variables are all assigned at its start, so each is bound wherever it is used."""

    def __init__(self, rng, name, helpers, generators, yields):
        self.rng, self.name, self.helpers, self.generators, self.yields = rng, name, helpers, generators, yields
        self.variables, self.starts, self.loops = {}, [], 0

    def variable(self, kind, fresh=0.15):
        known = self.variables.setdefault(kind, [])
        if not known or self.rng.random() < fresh:
            known.append(f"{kind}{len(known)}")
            self.starts.append(f"{known[-1]} = {self.rng.choice(LEAVES[kind])}")
        return self.rng.choice(known)

    def fill(self, form, depth=1):
        return form.format_map(Filler(self, depth))

    def expression(self, kind, depth):
        rng = self.rng
        if depth <= 0 or rng.random() < 0.25:
            return self.variable(kind) if rng.random() < 0.7 else f"({rng.choice(LEAVES[kind])})"
        callees = [name for name, result in self.helpers if result == kind]
        if callees and rng.random() < 0.3:
            return self.fill(rng.choice(callees) + "(k, {ints}, text)", depth - 1)
        return self.fill(rng.choice(FORMS[kind]), depth - 1)

    def block(self, depth, count, in_loop):
        return [f"    {line}" for _ in range(count) for line in self.statement(depth - 1, in_loop)]

    def statement(self, depth, in_loop):
        rng, choice = self.rng, self.rng.random()
        if depth > 0 and choice < 0.45:
            return rng.choice([self.loop, self.loop, self.branch, self.branch, self.attempt])(depth, in_loop)
        if in_loop and choice > 0.94:
            return [self.fill(f"if {{bool}}: {rng.choice(['break', 'continue'])}")]
        if self.yields and choice > 0.8:
            return [self.fill("yield {int} % 997")]
        if rng.random() < 0.5:
            return [self.fill(rng.choice(FAULTS if rng.random() < 0.1 else EFFECTS))]
        kind = rng.choice([*FORMS, *["int"] * 6, "float", "str", "node", "pair"])
        return [f"{self.variable(kind)} = {BOUNDS.get(kind, '{}').format(self.expression(kind, 2))}"]

    def loop(self, depth, _in_loop):
        rng = self.rng
        self.loops += 1
        if rng.random() < 0.15:
            count = f"count{self.loops}"
            head = [f"{count} = 0", f"while {count} < 4:", f"    {count} += 1"]
        else:
            kinds, source = rng.choice(
                ITERATIONS + [("int", f"{each}(k, {{ints}}, text)") for each in self.generators] * 9
            )
            head = [f"for {', '.join(map(self.variable, kinds.split()))} in {self.fill(source)}:"]
        ending = ["else:", *self.block(1, 1, False)] if rng.random() < 0.1 else []
        return [*head, *self.block(depth, rng.randint(1, 3), True), *ending]

    def branch(self, depth, in_loop):
        ending = ["else:", *self.block(depth, 1, in_loop)] if self.rng.random() < 0.4 else []
        return [self.fill("if {bool}:", 2), *self.block(depth, self.rng.randint(1, 2), in_loop), *ending]

    def attempt(self, depth, in_loop):
        body = [*self.block(depth, 1, in_loop), f"    {self.fill(self.rng.choice(FAULTS))}"]
        clause = self.rng.choice(
            ["except (ArithmeticError, LookupError, ValueError):", "except Exception:", "finally:", ""]
        )
        if not clause:
            return ["with Scope():", *body]
        yields, self.yields = self.yields, False
        handler = self.block(depth, 1, False)
        self.yields = yields
        return ["try:", *body, clause, *handler]

    def lines(self, result):
        body = self.loop(2, False)
        for _ in range(self.rng.randint(0, 2)):
            body = self.rng.choice([body + self.statement(1, False), self.statement(1, False) + body])
        if self.yields:
            body.append(self.fill("yield from {ints}" if self.rng.random() < 0.3 else "yield {int}"))
        elif result:
            body.append(f"return {BOUNDS.get(result, '{}').format(self.expression(result, 1))}")
        else:
            shown = [SHOWN.get(kind, "{}").format(name) for kind, names in self.variables.items() for name in names]
            body.append(f"return {', '.join([*shown, 'items'])}")
        lines = ["global COUNT, KEPT", *self.starts, *body]
        return [f"def {self.name}(k, items, text):", *(f"    {line}" for line in lines)]


class Program:
    def __init__(self, rng, name):
        self.name, self.lines = name, []
        helpers, generators = [], []
        for index in range(rng.choice([0, 0, 1, 1, 2])):
            result = rng.choice(["int", "int", "pair", "node", "str", "ints", None, None, None])
            function = Function(rng, f"{name}_{index}", list(helpers), list(generators), result is None)
            self.lines += function.lines(result)
            helpers.append((function.name, result)) if result else generators.append(function.name)
        self.lines += Function(rng, name, helpers, generators, False).lines(None)

    def text(self):
        return "\n".join([*self.lines, f"print('program {self.name}')", f"LATEST.append({self.name})", "check()", ""])
