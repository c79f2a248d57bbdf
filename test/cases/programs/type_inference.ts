"""Hindley-Milner type inference (algorithm W) for a small ML written as S-expressions."""
from __future__ import annotations

import string
from dataclasses import dataclass
from typing import Iterator, NamedTuple, Union

SExpr = Union[int, str, list["SExpr"]]


class InferenceError(Exception):
    pass


@dataclass(frozen=True)
class TVar:
    id: int


@dataclass(frozen=True)
class TCon:
    name: str
    args: tuple[Type, ...] = ()


Type = Union[TVar, TCon]
INT = TCon("int")
BOOL = TCon("bool")


class Scheme(NamedTuple):
    bound: frozenset[int]
    body: Type


def arrow(first: Type, *rest: Type) -> Type:
    return TCon("->", (first, arrow(rest[0], *rest[1:]))) if rest else first


def variables(t: Type) -> Iterator[int]:
    if isinstance(t, TVar):
        yield t.id
    else:
        for arg in t.args:
            yield from variables(arg)


def pretty(t: Type, names: dict[int, str], nested: bool = False) -> str:
    match t:
        case TVar(id=n):
            return "'" + names.setdefault(n, string.ascii_lowercase[len(names)])
        case TCon("->" | "*" as op, (left, right)):
            text = f"{pretty(left, names, True)} {op} {pretty(right, names, op == '*')}"
            return f"({text})" if nested else text
        case TCon(name, args):
            return " ".join([pretty(a, names, True) for a in args] + [name])
    raise AssertionError("unreachable")


def read(tokens: list[str]) -> SExpr:
    token = tokens.pop(0)
    if token != "(":
        return int(token) if token.isdigit() else token
    items: list[SExpr] = []
    while tokens[0] != ")":
        items.append(read(tokens))
    del tokens[0]
    return items


class Checker:
    def __init__(self) -> None:
        self.solution: dict[int, Type] = {}
        self.counter = 100

    def fresh(self) -> Type:
        self.counter += 1
        return TVar(self.counter)

    def resolve(self, t: Type) -> Type:
        if isinstance(t, TCon):
            return TCon(t.name, tuple(self.resolve(a) for a in t.args))
        known = self.solution.get(t.id)
        return t if known is None else self.resolve(known)

    def unify(self, a: Type, b: Type) -> None:
        a, b = self.resolve(a), self.resolve(b)
        names: dict[int, str] = {}
        if a == b:
            return
        if isinstance(a, TVar):
            if a.id in variables(b):
                raise InferenceError(f"infinite type {pretty(a, names)} = {pretty(b, names)}")
            self.solution[a.id] = b
        elif isinstance(b, TVar):
            self.unify(b, a)
        elif a.name == b.name:
            for x, y in zip(a.args, b.args):
                self.unify(x, y)
        else:
            raise InferenceError(f"cannot unify {pretty(a, names)} with {pretty(b, names)}")

    def instantiate(self, scheme: Scheme) -> Type:
        renaming = {v: self.fresh() for v in sorted(scheme.bound)}

        def walk(t: Type) -> Type:
            return renaming.get(t.id, t) if isinstance(t, TVar) else TCon(t.name, tuple(map(walk, t.args)))

        return walk(scheme.body)

    def generalize(self, t: Type, env: dict[str, Scheme]) -> Scheme:
        t = self.resolve(t)
        in_scope = {v for s in env.values() for v in variables(self.resolve(s.body)) if v not in s.bound}
        return Scheme(frozenset(variables(t)) - in_scope, t)

    def infer(self, expr: SExpr, env: dict[str, Scheme]) -> Type:
        match expr:
            case int():
                return INT
            case "true" | "false":
                return BOOL
            case str(name):
                if name not in env:
                    raise InferenceError(f"unbound variable {name}")
                return self.instantiate(env[name])
            case ["fn", str(param), body]:
                arg = self.fresh()
                return arrow(arg, self.infer(body, {**env, param: Scheme(frozenset(), arg)}))
            case ["let", str(name), value, body]:
                own = self.fresh()
                self.unify(own, self.infer(value, env | {name: Scheme(frozenset(), own)}))
                return self.infer(body, env | {name: self.generalize(own, env)})
            case [head, *operands]:
                current = self.infer(head, env)
                for operand in operands:
                    result = self.fresh()
                    self.unify(current, arrow(self.infer(operand, env), result))
                    current = result
                return current
            case _:
                raise InferenceError("empty application")


def prelude() -> dict[str, Scheme]:
    a, b = TVar(0), TVar(1)
    seq = TCon("list", (a,))
    types: dict[str, Type] = {
        "+": arrow(INT, INT, INT), "if": arrow(BOOL, a, a, a), "pair": arrow(a, b, TCon("*", (a, b))),
        "nil": seq, "cons": arrow(a, seq, seq), "head": arrow(seq, a), "tail": arrow(seq, seq),
        "empty": arrow(seq, BOOL),
    }
    return {name: Scheme(frozenset(variables(t)), t) for name, t in types.items()}


PROGRAMS = [
    "(+ 1)",
    "(fn f (fn g (fn x (f (g x)))))",
    "(fn x (fn y (fn z (x z (y z)))))",
    "(let id (fn x x) (pair (id 1) (id true)))",
    "(fn id (pair (id 1) (id true)))",
    "(let len (fn xs (if (empty xs) 0 (+ 1 (len (tail xs))))) len)",
    "(let map (fn f (fn xs (if (empty xs) nil (cons (f (head xs)) (map f (tail xs)))))) map)",
    "(cons (pair 1 nil) nil)",
    "(fn x (x x))",
    "(+ 1 y)",
    "(head ())",
]

if __name__ == "__main__":
    for source in PROGRAMS:
        checker = Checker()
        print(source)
        try:
            found = checker.infer(read(source.replace("(", " ( ").replace(")", " ) ").split()), prelude())
        except InferenceError as error:
            print("  error:", error)
        else:
            print("  :", pretty(checker.resolve(found), {}))
