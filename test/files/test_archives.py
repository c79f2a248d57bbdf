"""Loads and inspects forged archives. TAPER names the program under test."""

import os
import random
import subprocess
import tempfile
import textwrap
import unittest
import zipfile
from pathlib import Path

from forge import Raw, called, class_text, debug_record, instance, pickle_of, records, state, tensor, write

CALL = 'print(torch.jit.load("m.pt")(torch.tensor([7, -7, 2, 0])))'
PRODUCT = "tensor([  7., -14.,   6.,   0.])\n"


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.path = self.folder / "m.pt"

    def taper(self, *arguments):
        command = [os.environ["TAPER"], *arguments]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, errors="replace", timeout=120)

    def run_program(self, program, contents=None):
        if contents:
            write(self.path, contents)
        (self.folder / "main.ts").write_text("import torch\n" + textwrap.dedent(program))
        return self.taper("run", "main.ts")

    def prints(self, contents, expected, program=CALL):
        done = self.run_program(program, contents)
        self.assertEqual((done.stdout, done.stderr), (expected, ""))

    def refuses(self, contents, *words, program=CALL):
        done = self.run_program(program, contents)
        self.assertEqual((done.returncode, done.stdout), (1, ""), done.stderr)
        for word in words:
            self.assertIn(word, done.stderr.splitlines()[-1])


class Loading(Case):
    def test_stored_and_deflated(self):
        self.prints(records(), PRODUCT)
        write(self.path, records(), zipfile.ZIP_DEFLATED)
        self.prints(None, PRODUCT)

    def test_from_an_open_file(self):
        self.prints(records(), PRODUCT, CALL.replace('"m.pt"', 'open("m.pt", "rb")'))

    def test_a_write_reaches_neither_the_file_nor_another_load(self):
        write(self.path, records("return torch.add_(self.weight, 1)"))
        before = self.path.read_bytes()
        program = """
            for _ in range(2):
                model = torch.jit.load("m.pt")
                model(torch.ones(1))
                print(model.weight.tolist())
        """
        self.prints(None, "[2.0, 3.0, 4.0, 5.0]\n" * 2, program)
        self.assertEqual(self.path.read_bytes(), before)

    def test_weights_are_mapped(self):
        program = """
            model = torch.jit.load("m.pt")
            print("m.pt" in open("/proc/self/maps").read(), model.weight.sum())
        """
        size = 1 << 20
        contents = records() | {"data.pkl": state(weight=tensor((size,), (1,), count=size)), "data/0": bytes(4 * size)}
        aligned = {"data/0": contents.pop("data/0")}
        with zipfile.ZipFile(self.path, "w") as archive:
            for name, content in (aligned | contents).items():
                archive.writestr(f"model_of_27_letters_in_name/{name}", content)
        self.prints(None, "True tensor(0.)\n", program)

    def test_a_version_changes_meanings(self):
        body = "return (torch.div(x, 2), torch.full([1], 3))"
        self.prints(records(body) | {"version": "3\n"}, "(tensor([ 3, -3,  1,  0]), tensor([3.]))\n")
        self.prints(
            records(body) | {"version": "4\n"}, "(tensor([ 3.5000, -3.5000,  1.0000,  0.0000]), tensor([3.]))\n"
        )
        self.prints(records(body), "(tensor([ 3.5000, -3.5000,  1.0000,  0.0000]), tensor([3]))\n")
        steps = "return torch.len(torch.linspace(0, 1))"
        self.prints(records(steps) | {"version": None, ".data/version": "7\n"}, "100\n")
        self.refuses(records() | {"version": "11\n"}, "'version'", "11")

    def test_a_storage_from_a_gpu_needs_map_location(self):
        contents = records() | {"data.pkl": state(weight=tensor((4,), (1,), device="cuda:0"))}
        self.refuses(contents, "cuda:0", "map_location")
        self.prints(contents, PRODUCT, CALL.replace('"m.pt"', '"m.pt", map_location="cpu"'))

    def test_a_missing_operator_fails_only_when_reached(self):
        body = """
            if torch.gt(torch.dim(x), 1):
              y = torch._no_such_thing(x)
            else:
              y = torch.neg(x)
            return y
        """
        self.prints(records(body), "tensor([-7,  7, -2,  0])\n")
        self.refuses(None, "aten::_no_such_thing", program='torch.jit.load("m.pt")(torch.ones(2, 2))')
        self.assertIn("unsupported operators\n  aten::_no_such_thing\n", self.taper("inspect", "m.pt").stdout)

    def test_an_error_points_at_the_authors_line(self):
        contents = records("return torch.matmul(x, self.weight)")
        program = 'torch.jit.load("m.pt")(torch.ones(3))'
        self.assertIn('"code/__torch__.py", line 7, in forward', self.run_program(program, contents).stderr)
        source = "def forward(self, x):\n    return x @ self.weight\n"
        contents["code/__torch__.py.debug_pkl"] = debug_record(
            contents["code/__torch__.py"], "torch.matmul", "net.py", 40, source, "x @ self.weight"
        )
        self.assertIn(
            '"net.py", line 41, in forward\n    return x @ self.weight\n', self.run_program(program, contents).stderr
        )
        contents["code/__torch__.py.debug_pkl"] = b"\x80\x02(("
        self.assertIn('"code/__torch__.py", line 7, in forward', self.run_program(program, contents).stderr)

    def test_arguments_are_checked(self):
        write(self.path, records())
        self.refuses(None, "forward()", "'Tensor'", "'str'", program='torch.jit.load("m.pt")("text")')
        self.refuses(None, "forward()", "'x'", program='torch.jit.load("m.pt")()')


class Inspecting(Case):
    def test_by_content(self):
        write(self.folder / "model.ts", records() | {"extra/notes": "hello"})
        listing = self.taper("inspect", "model.ts").stdout
        for line in ["  M\n    def forward(x: Tensor) -> Any\n", "  weight  float32[4]\n", "extra files\n  notes\n"]:
            self.assertIn(line, listing)
        self.assertIn("return torch.mul(x, self.weight)", self.taper("inspect", "--code", "model.ts").stdout)
        self.assertIn("is an archive, not a program", self.taper("run", "model.ts").stderr)

    def test_other_files(self):
        self.run_program('torch.save({"w": torch.ones(2, 3)}, "m.pt")')
        self.assertIn("  w  float32[2, 3]\n", self.taper("inspect", "m.pt").stdout)
        self.refuses(None, "torch.load")
        for name, problem in [("main.ts", "is not a TorchScript archive"), ("absent", "cannot read 'absent'")]:
            done = self.taper("inspect", name)
            self.assertEqual(done.returncode, 1)
            self.assertIn(problem, done.stderr)


class Refusing(Case):
    def test_a_pickle_calls_nothing(self):
        for name in ["os.system", "builtins.eval", "builtins.open", "torch.load", "__torch__.M"]:
            self.refuses(records() | {"data.pkl": state(weight=called(name, "made"))}, "'data.pkl'", name)
        self.refuses(records() | {"data.pkl": pickle_of(instance("io.FileIO", {}))}, "'data.pkl'", "io.FileIO")

    def test_code_reaches_only_operators(self):
        bodies = [
            'return open("made", "w")',
            'return __import__("os")',
            "import os",
            'return torch.save(x, "made")',
            'return torch.load("m.pt")',
            'return torch.from_file("m.pt")',
            'return ops.os.getenv("HOME")',
            "return _ops.os.environment()",
            "return x.__class__",
            'return getattr(self, "_constants_")',
            "return self.state_dict()",
            "return (lambda: 1)()",
            'return f"{x}"',
            "return self._taper_0_forward",
        ]
        for body in bodies:
            with self.subTest(body):
                self.refuses(records(body))
                self.assertFalse((self.folder / "made").exists())

    def test_tensors_stay_inside_their_storage(self):
        layouts = [((5,), (1,), 0), ((4,), (1,), 1), ((4,), (1,), -1), ((2,), (-1,), 0), ((-1,), (1,), 0)]
        layouts += [((2, 2), (1,), 0), ((3,), (2**62,), 0), ((2**62, 2**62), (0, 0), 0), ((1,), (1,), 2**63 - 1)]
        layouts += [((0,), (1,), 2**62)]
        for layout in layouts:
            with self.subTest(layout):
                self.refuses(records() | {"data.pkl": state(weight=tensor(*layout))}, "'data.pkl'", "storage '0'")
        self.refuses(records() | {"data/0": bytes(12)}, "'data/0'", "12 bytes")
        self.refuses(records("return torch.as_strided(self.weight, [5], [1])"), "RuntimeError")

    def test_missing_and_inconsistent_records(self):
        for name in ["data.pkl", "data/0", "constants.pkl", "version"]:
            self.refuses(records() | {name: None}, f"'{name}'", "missing")
        self.refuses(records() | {"code/__torch__.py": None}, "'data.pkl'", "__torch__.M")
        self.refuses(records() | {"code/__torch__.py": "class M(Module"}, "'code/__torch__.py'", "line 1")
        self.refuses(records() | {"data.pkl": state(weight="text")}, "'data.pkl'", "'weight'")
        self.refuses(records() | {"data.pkl": state()[:-20]}, "'data.pkl'", "ends too early")
        self.refuses(records() | {"data.pkl": pickle_of([])}, "'data.pkl'", "module")
        self.refuses(records() | {"byteorder": "big"}, "'byteorder'")
        self.refuses(records("return CONSTANTS.c3"), "'constants.pkl'", "c3")

    def test_a_lacking_dtype_is_named(self):
        self.refuses(records() | {"data.pkl": state(weight=tensor((4,), (1,), kind="Float8_e5m2"))}, "float8_e5m2")
        self.refuses(records("return torch.to(x, 24)"), "float8_e4m3fn")

    def test_truncation(self):
        write(self.path, records())
        whole = self.path.read_bytes()
        self.path.write_bytes(whole[: whole.index(b"class M")])
        self.refuses(None, "truncated", "'code/__torch__.py'")

    def test_expansion(self):
        write(
            self.path,
            records() | {"code/__torch__.py": class_text("return x") + "\n" * 40_000_000},
            zipfile.ZIP_DEFLATED,
        )
        self.refuses(None, "'code/__torch__.py'", "expand")

    def test_nesting(self):
        deep = Raw(b"]" * 200_000 + b"a" * 199_999)
        self.refuses(records() | {"data.pkl": state(weight=deep)}, "'data.pkl'")
        self.assertIn(self.taper("inspect", "m.pt").returncode, (0, 1))
        self.refuses(records("return " + "torch.neg(" * 5000 + "x" + ")" * 5000), "'code/__torch__.py'")
        self.refuses(records("return (self).forward(x, )"), "recursion")

    def test_any_damage_gives_a_result_or_an_error(self):
        """With no checksums, as PyTorch may write, so that the damage gets past them."""
        write(self.path, records())
        whole = self.path.read_bytes()
        for info in zipfile.ZipFile(self.path).infolist():
            whole = whole.replace(info.CRC.to_bytes(4, "little"), bytes(4))
        rng = random.Random(0)
        for number in range(600):
            damaged = bytearray(whole)
            damaged[rng.randrange(len(whole))] = rng.randrange(256)
            (self.folder / f"{number}.pt").write_bytes(damaged[: None if number % 6 else rng.randrange(len(whole))])
        program = """
            outcomes = set()
            for number in range(600):
                try:
                    torch.jit.load(f"{number}.pt")(torch.ones(4))
                    outcomes.add("ran")
                except (RuntimeError, AttributeError):
                    outcomes.add("refused")
            print(sorted(outcomes))
        """
        self.prints(None, "['ran', 'refused']\n", program)


if __name__ == "__main__":
    unittest.main()
