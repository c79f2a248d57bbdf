"""An in-memory query engine: column expressions, hash joins, grouping, ordering and plan printing."""
import operator
from collections import defaultdict
from itertools import islice


class Expr:
    def __init__(self, fn, text):
        self.fn = fn
        self.text = text

    def __call__(self, row):
        return self.fn(row)

    def _binary(self, op, symbol, other):
        if not isinstance(other, Expr):
            other = lit(other)

        def run(row):
            a, b = self(row), other(row)
            return None if a is None or b is None else op(a, b)

        return Expr(run, f"({self.text} {symbol} {other.text})")

    def __gt__(self, other):
        return self._binary(operator.gt, ">", other)

    def __eq__(self, other):
        return self._binary(operator.eq, "=", other)

    def __mul__(self, other):
        return self._binary(operator.mul, "*", other)

    def __and__(self, other):
        return self._binary(operator.and_, "AND", other)

    def __invert__(self):
        return Expr(lambda row: not self(row), f"NOT {self.text}")

    def is_null(self):
        return Expr(lambda row: self(row) is None, f"{self.text} IS NULL")


def col(name):
    return Expr(operator.itemgetter(name), name)


def lit(value):
    return Expr(lambda _: value, repr(value))


AGGREGATES = {"sum": sum, "max": max, "count": len, "avg": lambda xs: sum(xs) / len(xs)}


class Query:
    def __init__(self, label, produce, *inputs):
        self.label, self.produce, self.inputs = label, produce, inputs

    def __iter__(self):
        return iter(self.produce())

    def where(self, predicate):
        return Query(f"Filter {predicate.text}", lambda: filter(predicate, self), self)

    def select(self, *names, **computed):
        columns = {name: col(name) for name in names} | computed
        return Query("Project " + ", ".join(columns),
                     lambda: ({k: e(row) for k, e in columns.items()} for row in self), self)

    def join(self, other, on, how="inner"):
        def rows():
            index = defaultdict(list)
            blank = {}
            for row in other:
                index[row[on]].append(row)
                blank = dict.fromkeys(row)
            for row in self:
                if row[on] in index:
                    for partner in index[row[on]]:
                        yield {**row, **partner}
                elif how == "left":
                    yield {**blank, **row}
        return Query(f"HashJoin[{how}] {on}", rows, self, other)

    def group_by(self, *keys, **aggregates):
        def rows():
            groups = {}
            for row in self:
                groups.setdefault(tuple(row[k] for k in keys), []).append(row)
            for key, members in groups.items():
                out = dict(zip(keys, key))
                for name, (func, column) in aggregates.items():
                    values = [m[column] for m in members if m[column] is not None]
                    out[name] = AGGREGATES[func](values) if values else None
                yield out
        return Query(f"Aggregate by {keys}", rows, self)

    def order_by(self, *specs):
        def rows():
            result = list(self)
            for spec in reversed(specs):
                result.sort(key=operator.itemgetter(spec.lstrip("-")), reverse=spec.startswith("-"))
            return result
        return Query("Sort " + " ".join(specs), rows, self)

    def limit(self, n):
        return Query(f"Limit {n}", lambda: islice(self, n), self)

    def explain(self, depth=0):
        print("  " * depth + self.label)
        for child in self.inputs:
            child.explain(depth + 1)


def table(name, header, *records):
    rows = [dict(zip(header.split(), record, strict=True)) for record in records]
    return Query(f"Scan {name} ({len(rows)} rows)", lambda: rows)


def cell(value):
    if value is None:
        return "NULL"
    return f"{value:.2f}" if isinstance(value, float) else str(value)


def show(query):
    rows = list(query)
    if not rows:
        print("(no rows)")
        return
    grid = [list(rows[0])] + [[cell(v) for v in row.values()] for row in rows]
    widths = [max(map(len, column)) for column in zip(*grid)]
    for i, line in enumerate(grid):
        print(" | ".join(text.rjust(w) for text, w in zip(line, widths)))
        if i == 0:
            print("-+-".join("-" * w for w in widths))


def main():
    products = table("products", "sku name kind price",
                     (1, "kettle", "kitchen", 24.5), (2, "whisk", "kitchen", 4.25), (3, "rake", "garden", 18),
                     (4, "hose", "garden", 31.75), (5, "lamp", "office", 42.0))
    sales = table("sales", "sku region qty",
                  (1, "north", 3), (2, "north", 10), (3, "south", 2), (1, "south", 1), (4, "south", None),
                  (4, "north", 5), (2, "east", 7), (3, "south", 6), (9, "east", 1))
    revenue = (sales.join(products, on="sku")
               .select("region", "kind", amount=col("qty") * col("price"))
               .group_by("region", "kind", total=("sum", "amount"), orders=("count", "amount"))
               .order_by("-total", "region")
               .limit(4))
    revenue.explain()
    show(revenue)
    show(products.join(sales, "sku", how="left").where(col("qty").is_null()).select("name", "region"))
    busy = sales.where((col("qty") > 2) & ~(col("region") == "east"))
    busy.explain()
    show(busy.group_by(mean=("avg", "qty"), peak=("max", "qty")))
    show(products.where(col("price") > 100))
    try:
        show(products.select("colour"))
    except KeyError:
        print("no such column")


main()
