"""A finite-domain constraint solver built on generators, applied to sudoku, queens, colouring and a sum puzzle."""
from collections import defaultdict
from itertools import chain, combinations, islice, product


class Contradiction(Exception):
    pass


class Constraint:
    def __init__(self, *variables):
        self.variables = variables

    def prune(self, domains):
        """Yield (variable, smaller domain) pairs."""
        raise NotImplementedError


class AllDifferent(Constraint):
    def prune(self, domains):
        fixed = [min(domains[v]) for v in self.variables if len(domains[v]) == 1]
        taken = frozenset(fixed)
        if len(taken) < len(fixed):
            raise Contradiction
        for v in self.variables:
            if len(domains[v]) > 1 and not taken.isdisjoint(domains[v]):
                yield v, domains[v] - taken


class Predicate(Constraint):
    def __init__(self, test, *variables):
        Constraint.__init__(self, *variables)
        self.test = test

    def prune(self, domains):
        rows = [row for row in product(*(sorted(domains[v]) for v in self.variables)) if self.test(*row)]
        if not rows:
            raise Contradiction
        for v, supported in zip(self.variables, map(frozenset, zip(*rows))):
            if supported < domains[v]:
                yield v, supported


class Problem:
    def __init__(self):
        self.domains = {}
        self.watching = defaultdict(list)
        self.guesses = 0

    def declare(self, names, values):
        self.domains.update((name, frozenset(values)) for name in names)

    def require(self, constraint):
        for v in constraint.variables:
            self.watching[v].append(constraint)

    def rule(self, *variables):
        return lambda test: self.require(Predicate(test, *variables))

    def propagate(self, domains, changed):
        queue = dict.fromkeys(chain.from_iterable(self.watching[v] for v in changed))
        while queue:
            constraint, _ = queue.popitem()
            for v, values in constraint.prune(domains):
                if not values:
                    raise Contradiction
                domains[v] = values
                queue.update(dict.fromkeys(self.watching[v]))

    def search(self, domains, changed):
        try:
            self.propagate(domains, changed)
        except Contradiction:
            return
        pick = min((v for v in domains if len(domains[v]) > 1), key=lambda v: len(domains[v]), default=None)
        if pick is None:
            yield {v: value for v, (value,) in domains.items()}
            return
        for value in sorted(domains[pick]):
            self.guesses += 1
            yield from self.search({**domains, pick: frozenset([value])}, [pick])

    def __iter__(self):
        return self.search(dict(self.domains), list(self.domains))


def sudoku(text):
    problem = Problem()
    for i, char in enumerate(text):
        problem.declare([divmod(i, 9)], range(1, 10) if char == "." else [int(char)])
    for k in range(9):
        problem.require(AllDifferent(*[(k, c) for c in range(9)]))
        problem.require(AllDifferent(*[(r, k) for r in range(9)]))
        problem.require(AllDifferent(*[(k // 3 * 3 + r, k % 3 * 3 + c) for r in range(3) for c in range(3)]))
    solution, *others = islice(problem, 2)
    print("sudoku:", "ambiguous" if others else "unique", "after", problem.guesses, "guesses")
    for r in range(9):
        if r in (3, 6):
            print("------+-------+------")
        print(" | ".join(" ".join(str(solution[r, c]) for c in range(b, b + 3)) for b in (0, 3, 6)))


def queens(n):
    problem = Problem()
    problem.declare(range(n), range(n))
    for i, j in combinations(range(n), 2):
        problem.require(Predicate(lambda a, b, gap=j - i: abs(a - b) not in (0, gap), i, j))
    return [tuple(s.values()) for s in problem]


def colouring(borders, palette):
    for size in range(1, len(palette) + 1):
        problem = Problem()
        problem.declare(sorted(set("".join(borders))), palette[:size])
        for a, b in borders:
            problem.require(AllDifferent(a, b))
        if solution := next(iter(problem), None):
            print(size, "colours:", solution)
            break
        print(size, "colours: impossible")
    else:
        print("palette is too small")


def two_plus_two():
    problem = Problem()
    problem.declare("WOUR", range(10))
    problem.declare("TF", range(1, 10))
    problem.declare(["c1", "c2"], (0, 1))
    problem.require(AllDifferent(*"TWOFUR"))
    problem.rule("O", "R", "c1")(lambda o, r, carry: 2 * o == r + 10 * carry)

    @problem.rule("W", "U", "c1", "c2")
    def tens(w, u, carry_in, carry_out):
        return 2 * w + carry_in == u + 10 * carry_out

    @problem.rule("T", "O", "c2", "F")
    def hundreds(t, o, carry_in, f):
        return 2 * t + carry_in == o + 10 * f

    return sorted("2*{T}{W}{O}={F}{O}{U}{R}".format(**s) for s in problem)


if __name__ == "__main__":
    sudoku("2...8.3...6..7..84.3.5..2.9...1.54.8.........4.27.6...3.1..7.4.72..4..6...4.1...3")
    for n in range(3, 7):
        boards = queens(n)
        print(f"{n} queens: {len(boards)} solution{'s' * (len(boards) != 1)}", *boards[:2])
    colouring("AB BC CD DE EA FA FB FC FD FE".split(), ["red", "green", "blue", "amber", "grey"])
    print("TWO+TWO=FOUR:", *two_plus_two())
