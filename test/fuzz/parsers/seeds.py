"""The inputs that each target starts from, which are taken from the project's own tests."""

import ast
import pickle
import re
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

TESTS = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(TESTS / "files"))

import forge  # noqa: E402

LONGEST_PROGRAM = 1500
SAVING = """
import collections
import torch
from safetensors.torch import save_file

kinds = [torch.bool, torch.uint8, torch.int16, torch.int64, torch.bfloat16, torch.float32, torch.complex64]
for number, dtype in enumerate(kinds):
    weights = {"w": torch.arange(6).reshape(2, 3).to(dtype), "é": torch.tensor(1.5), "none": torch.zeros(0, 2)}
    save_file(weights, f"{number}.safetensors", {"k": "v"})
    torch.save(collections.OrderedDict(weights), f"{number}.pt")
plain = [None, 2**40, 1.5, "é", b"\\xff", bytearray(2), {1, (2, 3)}, 1j, torch.device("cpu"), torch.int8]
torch.save([plain, torch.nn.Parameter(torch.ones(2, 2).t()), collections.Counter("aab")], "plain.pt")
"""
BUNDLED = """
import collections
import dataclasses
import enum

class Color(enum.Enum):
    RED = 1

@dataclasses.dataclass
class Point:
    x: float
    color: Color

class Pair(collections.namedtuple("Pair", "a b")):
    pass

def counter(total):
    def add(step=1):
        nonlocal total
        total += step
        return total
    return add

add = counter(3)
state = {"points": [Point(0.5, Color.RED)], (1, 2): {b"x", None}, 3: range(4), 4: Pair(1j, slice(2)), 5: Point}

def report():
    print(add(), state)
"""


def programs():
    return [*sorted(TESTS.glob("cases/**/*.ts")), *sorted(TESTS.glob("lit/**/*.ts"))]


def strings_in(path):
    try:
        tree = ast.parse(path.read_bytes())
    except (SyntaxError, ValueError):
        return []
    return [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and isinstance(node.value, str)]


def source(taper):
    """A long program is cut between its statements, and each part keeps the imports."""
    for path in programs():
        text = path.read_text(errors="replace")
        imports = re.findall(r"(?m)^(?:from \S+ )?import [^(\n]+\n", text)
        part = ""
        for statement in [*re.split(r"(?<=\n\n)(?=\S)|(?m:^(?=print))", text), ""]:
            if part and (not statement or len(part + statement) > LONGEST_PROGRAM):
                needed = [line for line in imports if any(name in part for name in re.findall(r"\w+", line)[1:])]
                yield "".join(line for line in needed if line not in part) + part
                part = ""
            part += statement


def ir(taper):
    texts = [path.read_text() for path in sorted(TESTS.glob("lit/**/*.tir"))]
    commands = [[path] for path in sorted(TESTS.glob("cases/**/*.ts"))[::8]]
    for path in sorted(TESTS.glob("lit/passes/*.ts")):
        for line in re.findall(r"RUN: taper opt ([^|\\]+)\|", path.read_text()):
            commands.append(line.replace("%s", str(path)).replace("'", "").replace('"', "").split())
    texts += [subprocess.run([taper, "opt", *words], capture_output=True, text=True).stdout for words in commands]
    for text in texts:
        text = re.sub(r"(?m)^ *//.*\n", "", text)
        declarations = re.findall(r"(?m)^declare .*\n", text)
        for function in re.findall(r"(?ms)^[a-z ]*func [^\n]*\{$.*?^\}\n", text):
            if len(function) < 4000:
                yield "".join(line for line in declarations if line.split()[-1] in function) + function


def saved(taper, pattern):
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([taper, "-c", SAVING], cwd=folder, check=True)
        Path(folder, "small.ts").write_text(BUNDLED)
        subprocess.run([taper, "build", "small.ts"], cwd=folder, check=True)
        yield from sorted(Path(folder).glob(pattern))


def records_in(path):
    with zipfile.ZipFile(path) as file:
        return {name.partition("/")[2]: file.read(name) for name in file.namelist()}


def listed(records):
    """In the form that model.cpp zips."""
    return b"".join(b"\n@@@ %s\n%s" % (name.encode(), encoded(data)) for name, data in records.items())


def encoded(data):
    return data if isinstance(data, bytes) else data.encode(errors="surrogatepass")


def pickles(taper):
    yield from (records_in(path)["data.pkl"] for path in saved(taper, "*.pt"))
    yield forge.state(child=forge.instance("__torch__.M", {"half": forge.tensor((2, 2), (1, 2), kind="Half")}))
    shared = ["é", (1, 2.5), {"key": -(2**40)}, {None, True}, b"\xff", bytearray(2)]
    yield from (pickle.dumps([shared, shared], protocol) for protocol in (2, 3, 4))


def model(taper):
    for text in strings_in(TESTS / "files/test_archives.py"):
        if re.search(r"(?m)^ *return ", text) and "def " not in text:
            yield listed(forge.records(text))
    every_form = forge.records() | {"code/__torch__.py": (Path(__file__).parent / "every_form.txt").read_text()}
    yield listed(every_form | {"constants.pkl": forge.pickle_of((2, "text")), "extra/notes": "hello"})
    failing = forge.records("return torch.select(x, 0, 9)")
    debug = forge.debug_record(failing["code/__torch__.py"], "torch.select", "net.py", 4, "return x[9]\n", "x[9]")
    yield listed(failing | {"code/__torch__.py.debug_pkl": debug})
    yield listed(records_in(TESTS / "files/version1.taper"))
    for path in saved(taper, "*.*[tr]"):
        yield from (path.read_bytes(), listed(records_in(path)))
        forge.write(path, forge.records(), zipfile.ZIP_DEFLATED)
        yield path.read_bytes()


def safetensors(taper):
    yield from (path.read_bytes() for path in saved(taper, "*.safetensors"))


def labelled(kinds):
    """Each short string of the cases that looks like one of the kinds, after a line that names the kind."""
    for text in {text for path in programs() for text in strings_in(path) if 0 < len(text) < 200}:
        yield from (f"{kind}\n{text}" for kind, looks in kinds.items() if re.search(looks, text))


def formats(taper):
    return labelled(
        {
            "specification": r"^(.?[<>=^])?[-+ z#0-9,_.]+[a-zA-Z%]?$",
            "fields": r"\{\w*[}:!.[]",
            "percent": r"%[-+ #*.0-9]*[a-z]",
            "keys": r"%\(",
            "bytes": r"%[0-9]*[bcdr]",
            "struct": r"^[<>=!@][0-9a-zA-Z? ]+$",
            "time": r"%[YHj]",
        }
    )


def text(taper):
    return labelled(
        {"json": r'^[\[{]["\[\d]', "pattern": r"\\[dwsb]|\(\?|[\])][*+?]", "bytes": r"\[\^", "replacement": r"\\[g1]"}
    )


SEEDS = {
    "source": source,
    "ir": ir,
    "pickle": pickles,
    "model": model,
    "safetensors": safetensors,
    "format": formats,
    "text": text,
}
