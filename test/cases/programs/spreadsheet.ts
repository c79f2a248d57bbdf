# A spreadsheet whose formulas compile to closures, with cached values, invalidation and cycle detection.
import re
from collections import defaultdict, deque

LEXER = re.compile(r"""
    (?P<range>[A-Z]\d+:[A-Z]\d+)
  | (?P<ref>[A-Z]\d+)
  | (?P<name>[A-Z]+)
  | (?P<number>\d+(?:\.\d+)?)
  | (?P<symbol>\S)
""", re.VERBOSE)

OPERATORS = {
    '>': (1, lambda a, b: a > b),
    '+': (2, lambda a, b: a + b),
    '-': (2, lambda a, b: a - b),
    '*': (3, lambda a, b: a * b),
    '/': (3, lambda a, b: a / b),
}
FUNCTIONS = {'SUM': sum, 'MIN': min, 'MAX': max, 'AVG': lambda xs: sum(xs) / len(xs)}


class CellError(Exception):
    code = '#ERR'


class CycleError(CellError):
    code = '#CYCLE'


class UnknownName(CellError):
    code = '#NAME'


def expand(span):
    first, last = span.split(':')
    return [f'{chr(c)}{r}' for c in range(ord(first[0]), ord(last[0]) + 1)
            for r in range(int(first[1:]), int(last[1:]) + 1)]


class Formula(object):
    def __init__(self, text):
        self.tokens = deque((m.lastgroup, m.group()) for m in LEXER.finditer(text))
        self.refs = set()
        self.run = self.expression()

    def accept(self, symbol):
        if self.tokens and self.tokens[0] == ('symbol', symbol):
            self.tokens.popleft()
            return True
        return False

    def expression(self, floor=1):
        left = self.atom()
        while self.tokens and self.tokens[0][1] in OPERATORS:
            power, fn = OPERATORS[self.tokens[0][1]]
            if power < floor:
                break
            self.tokens.popleft()
            right = self.expression(power + 1)
            left = lambda get, fn=fn, a=left, b=right: fn(a(get), b(get))
        return left

    def atom(self):
        if self.accept('-'):
            operand = self.atom()
            return lambda get: -operand(get)
        if self.accept('('):
            inner = self.expression()
            self.accept(')')
            return inner
        kind, text = self.tokens.popleft()
        if kind == 'number':
            number = float(text) if '.' in text else int(text)
            return lambda get: number
        if kind == 'ref':
            self.refs.add(text)
            return lambda get: get(text)
        if kind == 'range':
            cells = expand(text)
            self.refs.update(cells)
            return lambda get: [get(c) for c in cells]
        args = []
        self.accept('(')
        while not self.accept(')'):
            args.append(self.expression())
            self.accept(',')

        def call(get):
            if text == 'IF':
                return args[1](get) if args[0](get) else args[2](get)
            if text not in FUNCTIONS:
                raise UnknownName(text)
            flat = []
            for arg in args:
                value = arg(get)
                flat += value if isinstance(value, list) else [value]
            return FUNCTIONS[text](flat)
        return call


class Sheet(object):
    def __init__(self, **cells):
        self.cells, self.values, self.active = {}, {}, []
        self.readers = defaultdict(set)
        self.evaluations = 0
        for name, content in cells.items():
            self[name] = content

    def __setitem__(self, name, content):
        for readers in self.readers.values():
            readers.discard(name)
        if isinstance(content, str) and content.startswith('='):
            content = Formula(content[1:])
            for ref in sorted(content.refs):
                self.readers[ref].add(name)
        self.cells[name] = content
        for stale in self.affected(name):
            self.values.pop(stale, None)

    def __getitem__(self, name):
        content = self.cells.get(name, 0)
        if not isinstance(content, Formula):
            return content
        if name in self.active:
            raise CycleError(' -> '.join(self.active[self.active.index(name):] + [name]))
        if name not in self.values:
            self.active.append(name)
            try:
                self.values[name] = content.run(self.__getitem__)
                self.evaluations += 1
            finally:
                self.active.pop()
        return self.values[name]

    def affected(self, name):
        seen, frontier = set(), {name}
        while frontier:
            seen |= frontier
            frontier = set().union(*(self.readers[n] for n in sorted(frontier))) - seen
        return sorted(seen)

    def display(self, name):
        try:
            value = self[name] if name in self.cells else ''
        except CellError as e:
            return e.code
        except ZeroDivisionError:
            return '#DIV/0'
        except TypeError:
            return '#VALUE'
        return '%g' % value if type(value) is float else str(value)

    def dump(self, title):
        self.evaluations = 0
        print(title)
        for row in range(1, 6):
            print(row, *(self.display(c + str(row)).rjust(9) for c in 'ABCD'))
        print('  formulas evaluated:', self.evaluations)


sheet = Sheet(A1='flour', B1=4, C1=1.25, D1='=B1*C1', A2='eggs', B2=12, C2=0.3, D2='=B2*C2',
              A3='butter', B3=2, C3=3, D3='=B3*C3', A4='total', B4='=SUM(B1:B3)', C4='=D4/B4', D4='=SUM(D1:D3)',
              A5='=D4>20', B5='=MAX(B1:B3, 5)-MIN(B1:B3)', C5='=-(AVG(C1:C3)-2)*3', D5='=IF(A5, D4*0.9, D4)')
sheet.dump('initial')
sheet['B3'] = 6
sheet.dump('more butter touches ' + ' '.join(sheet.affected('B3')))
sheet['C1'] = '=D5/10'
sheet.dump('with a cycle')
try:
    sheet['D4']
except CycleError as e:
    print('cycle:', e)
for name, content in dict(C1=1.5, A5='=A1+1', B5='=MEDIAN(B1:B3)', C5='=1/Z9').items():
    sheet[name] = content
sheet.dump('with mistakes')
