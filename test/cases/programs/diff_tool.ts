"""Myers diff with unified output, word-level highlighting and a patch applier."""
import re
import sys
from collections import Counter, namedtuple
from itertools import groupby
from operator import attrgetter

Edit = namedtuple("Edit", ["tag", "old", "new", "item"])
HUNK_HEADER = re.compile(r"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@$")


class PatchError(ValueError):
    pass


def _search(a, b, key):
    frontier = {1: 0}
    history = []
    for d in range(len(a) + len(b) + 1):
        history.append(frontier.copy())
        for k in range(-d, d + 1, 2):
            down = k == -d or (k != d and frontier[k - 1] < frontier[k + 1])
            x = frontier[k + 1] if down else frontier[k - 1] + 1
            y = x - k
            while x < len(a) and y < len(b) and key(a[x]) == key(b[y]):
                x, y = x + 1, y + 1
            frontier[k] = x
            if x >= len(a) and y >= len(b):
                return history


def diff(a, b, key=lambda item: item):
    """Shortest edit script between any two sequences."""
    x, y = len(a), len(b)
    script = []
    for d, frontier in reversed(list(enumerate(_search(a, b, key)))):
        k = x - y
        down = k == -d or (k != d and frontier[k - 1] < frontier[k + 1])
        prev_k = k + 1 if down else k - 1
        prev_x = frontier[prev_k]
        prev_y = prev_x - prev_k
        while x > prev_x and y > prev_y:
            x -= 1
            y -= 1
            script.append(Edit(" ", x, y, a[x]))
        if d:
            script.append(Edit("+", x, prev_y, b[prev_y]) if down else Edit("-", prev_x, y, a[prev_x]))
        x, y = prev_x, prev_y
    return script[::-1]


def hunks(script, context):
    spans = []
    for i, edit in enumerate(script):
        if edit.tag == " ":
            continue
        lo, hi = max(0, i - context), i + context + 1
        if spans and lo <= spans[-1][1]:
            spans[-1][1] = hi
        else:
            spans.append([lo, hi])
    return [script[slice(*span)] for span in spans]


def unified(old, new, context=1, **options):
    def extent(start, count):
        return str(start + 1) if count == 1 else "%d,%d" % (start + 1, count)

    for hunk in hunks(diff(old, new, **options), context):
        tags = Counter(e.tag for e in hunk)
        yield "@@ -{0} +{1} @@".format(extent(hunk[0].old, tags[" "] + tags["-"]),
                                       extent(hunk[0].new, tags[" "] + tags["+"]))
        for edit in hunk:
            yield edit.tag + edit.item


def apply_patch(lines, patch):
    result, cursor = [], 0
    for line in patch:
        if m := HUNK_HEADER.match(line):
            start = int(m[1]) - 1
            result.extend(lines[cursor:start])
            cursor = start
        elif line[0] == "+":
            result.append(line[1:])
        else:
            if lines[cursor:cursor + 1] != [line[1:]]:
                raise PatchError("line {n}: expected {text!r}".format(n=cursor + 1, text=line[1:]))
            if line[0] == " ":
                result.append(lines[cursor])
            cursor += 1
    return result + lines[cursor:]


def word_diff(old, new):
    brackets = {" ": "%s", "-": "[-%s-]", "+": "{+%s+}"}
    script = diff(old.split(), new.split())
    return " ".join(brackets[tag] % " ".join(e.item for e in run) for tag, run in groupby(script, attrgetter("tag")))


OLD = """\
[server]
port = 8000
workers = 2
timeout = 30
[cache]
size = 128
policy = lru
shared = no
[log]
level = info
rotate = daily
""".splitlines()

if __name__ == "__main__":
    new = OLD[:]
    new[2:3] = ["workers = 8", "backlog = 64"]
    new.remove("shared = no")
    new[-2] = "LEVEL  =  INFO"
    new.append("keep = 7")

    patch = list(unified(OLD, new))
    sys.stdout.writelines(line + "\n" for line in patch)
    print("round trip:", apply_patch(OLD, patch) == new)
    print("ignoring case and spaces:", list(unified(OLD, new, 0, key=lambda s: "".join(s.casefold().split()))))
    try:
        apply_patch(new, patch)
    except ValueError as exc:
        print("second application refused:", exc)

    print(word_diff("the quick brown fox jumps over the dog", "the slow brown fox walks right over the lazy dog"))
    for a, b in [("ABCABBA", "CBABAC"), ("", "xy"), ("same", "same")]:
        print(repr(a), repr(b), "".join(e.tag + e.item for e in diff(a, b)))
    print([e for e in diff([1, 2, 3, 5, 8], (1, 3, 5, 7)) if e.tag != " "])
