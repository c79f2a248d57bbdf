"""Saves, loads and inspects bundles. TAPER names the program under test."""

import json
import random
import textwrap
import unittest
import zipfile
from pathlib import Path

from forge import records, write
from test_archives import Case

HERE = Path(__file__).resolve().parent
REPORT = 'torch.jit.load("m.taper").report()'
SMALL = """
class Net(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.weight = torch.nn.Parameter(torch.arange(3.0), requires_grad=False)

    def forward(self, x):
        return x * self.weight
"""
CALL = 'print(torch.jit.load("m.taper")(2))'


class BundleCase(Case):
    def succeeds(self, *arguments):
        done = self.taper(*arguments)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout

    def output_of(self, *parts):
        done = self.run_program("".join(map(textwrap.dedent, parts)))
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout

    def rewrite(self, change):
        with zipfile.ZipFile(self.folder / "m.taper") as bundle:
            contents = {name.removeprefix("bundle/"): bundle.read(name) for name in bundle.namelist()}
        manifest = json.loads(contents["manifest.json"])
        before = contents["manifest.json"]
        change(contents, manifest)
        if contents.get("manifest.json") == before:
            contents["manifest.json"] = json.dumps(manifest)
        with zipfile.ZipFile(self.folder / "m.taper", "w") as bundle:
            for name, data in contents.items():
                bundle.writestr(f"bundle/{name}", data)


class Version1(BundleCase):
    expected = (HERE / "version1.out").read_text()

    def test_the_kept_file_loads(self):
        (self.folder / "m.taper").write_bytes((HERE / "version1.taper").read_bytes())
        self.assertEqual(self.output_of(REPORT), self.expected)

    def test_a_new_one_does_what_its_source_does(self):
        self.assertEqual(self.succeeds("-I", HERE, "-c", "import version1; version1.net.report()"), self.expected)
        self.succeeds("build", HERE / "version1.ts", "--entry", "net", "-o", "m.taper")
        self.assertEqual(self.output_of('torch.jit.load("m.taper").save("m.taper")\n', REPORT), self.expected)

    def test_saving_is_reproducible_and_aligned(self):
        (self.folder / "version1.ts").write_bytes((HERE / "version1.ts").read_bytes())
        self.succeeds("build", HERE / "version1.ts", "--entry", "net", "-o", "m.taper")
        self.succeeds("build", "version1.ts", "--entry", "net")
        data = (self.folder / "m.taper").read_bytes()
        self.assertEqual(data, (self.folder / "version1.taper").read_bytes())
        with zipfile.ZipFile(self.folder / "m.taper") as bundle:
            self.assertIsNone(bundle.testzip())
            for record in bundle.infolist():
                lengths = data[record.header_offset + 26 : record.header_offset + 30]
                start = record.header_offset + 30 + sum(int.from_bytes(lengths[at : at + 2], "little") for at in (0, 2))
                self.assertEqual(start % 64, 0)

    def test_inspect(self):
        listing = self.succeeds("inspect", HERE / "version1.taper")
        for part in (
            "Taper bundle, format version 1",
            "    def forward(x)\n",
            "      1: BatchNorm1d\n",
            "body.0.weight",
        ):
            self.assertIn(part, listing)
        self.assertIn("class Net(nn.Module):", self.succeeds("inspect", "--code", HERE / "version1.taper"))

    def test_an_empty_node_is_refused(self):
        (self.folder / "m.taper").write_bytes((HERE / "version1.taper").read_bytes())
        self.rewrite(lambda contents, manifest: manifest["nodes"].append([]))
        self.refuses(None, "RuntimeError", "'manifest.json'", "a node has no kind", program=REPORT)

    def test_a_damaged_manifest_never_crashes(self):
        choices = random.Random(0)

        def damage(contents, manifest):
            node = choices.choice(manifest["nodes"])
            other = choices.choice(manifest["nodes"])
            node[choices.randrange(len(node))] = choices.choice([*other, -1, 2**40, None, [choices.randrange(300)]])

        for _ in range(40):
            (self.folder / "m.taper").write_bytes((HERE / "version1.taper").read_bytes())
            self.rewrite(damage)
            for done in (self.run_program(REPORT), self.taper("inspect", "m.taper")):
                self.assertIn(done.returncode, (0, 1), done.stderr)
                self.assertNotIn("internal error", done.stderr)


class Saving(BundleCase):
    def test_the_top_level_is_left_out(self):
        program = 'SECRET = "hidden"\nprint("building")\ntorch.jit.save(torch.jit.script(Net()), "m.taper")\n'
        self.assertEqual(self.output_of(SMALL, program), "building\n")
        self.assertNotIn(b"hidden", (self.folder / "m.taper").read_bytes())
        self.assertEqual(self.output_of(CALL), "tensor([0., 2., 4.])\n")

    def test_other_modules_come_along(self):
        (self.folder / "pack").mkdir()
        (self.folder / "pack/__init__.py").write_text("from .deep import triple\nprint('imported')\n")
        (self.folder / "pack/deep.py").write_text("FACTOR = 1\ndef triple(x): return x * FACTOR\ndef unused(): pass\n")
        (self.folder / "late.py").write_text("def one(): return 1\n")
        (self.folder / "starred.py").write_text("OFFSET = 10\n")
        self.output_of("""
            import pack.deep
            from starred import *
            def run(x):
                import late
                return pack.triple(x) + late.one() + OFFSET
            pack.deep.FACTOR = 3
            torch.jit.save(run, "m.taper")
        """)
        for name in ("pack/__init__.py", "pack/deep.py", "late.py", "starred.py"):
            (self.folder / name).unlink()
        self.assertEqual(self.output_of(CALL), "17\n")
        self.assertNotIn("unused", self.succeeds("inspect", "--code", "m.taper"))

    def test_a_whole_module(self):
        (self.folder / "m.ts").write_text(
            "with open(__file__) as file:\n    SIZE = len(file.readline())\ndef size(): return SIZE\n"
            'if __name__ == "__main__":\n    print(1)\n'
        )
        self.assertEqual(self.succeeds("build", "m.ts"), "")
        self.assertEqual(self.output_of('print(torch.jit.load("m.taper").size())'), "29\n")

    def test_a_loaded_model_inside_another(self):
        self.output_of(SMALL, 'Net().save("m.taper")')
        write(self.path, records("return torch.add(x, self.weight)"))
        self.output_of("""
            class Net(torch.nn.Module):
                def __init__(self):
                    super().__init__()
                    self.inner = torch.jit.load("m.taper")
                    self.old = torch.jit.load("m.pt")
                def forward(self, x): return self.inner(x).sum() + self.old(torch.zeros(4))
            print(Net()(2), file=open("expected", "w"), flush=True)
            Net().save("m.taper")
        """)
        self.path.unlink()
        self.assertEqual(self.output_of(CALL), (self.folder / "expected").read_text())

    def test_a_subclass_with_state_keeps_its_built_in_value(self):
        program = """
            class Items(list):
                def __getstate__(self): return "state"
                def __setstate__(self, state): print(state, len(self))
            class Count(int):
                def __getstate__(self): return "state"
                def __setstate__(self, state): print(state, self + 1)
            net = Net()
            net.kept = [Items([1, 2]), Count(7)]
            net.save("m.taper")
            print(torch.jit.load("m.taper").kept)
        """
        self.assertEqual(self.output_of(SMALL, program), "state 2\nstate 8\n[[1, 2], 7]\n")

    def test_open_files_and_extra_files(self):
        program = """
            import io
            buffer, extra = io.BytesIO(), {"a": "", "b": ""}
            torch.jit.save(Net(), buffer, _extra_files={"a": "text"})
            print(torch.jit.load(io.BytesIO(buffer.getvalue()), "cpu", extra)(1), extra)
        """
        self.assertEqual(self.output_of(SMALL, program), "tensor([0., 1., 2.]) {'a': b'text', 'b': b''}\n")

    def test_a_failure_names_the_value_and_keeps_the_old_file(self):
        self.output_of(SMALL, 'Net().save("m.taper")')
        for value, words in [
            ("(n for n in [1])", "a generator"),
            ("open(__file__)", "'TextIOWrapper'"),
            ("local()", "defined in a function"),
        ]:
            program = "def local():\n    class Local: pass\n    return Local()\n"
            program += f'net = Net()\nnet.log = {{"a": {value}}}\nnet.save("m.taper")'
            self.refuses(None, "TypeError: cannot save 'log.a'", words, program=SMALL + program)
        self.assertEqual(self.output_of(CALL), "tensor([0., 2., 4.])\n")
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["m.taper", "main.ts"])


class Loading(BundleCase):
    def test_a_traceback_has_the_authors_lines(self):
        self.output_of(SMALL, 'Net().save("m.taper")')
        done = self.run_program('torch.jit.load("m.taper")(torch.ones(2))')
        self.assertIn('File "main.ts", line 9, in forward\n    return x * self.weight\n', done.stderr)

    def test_its_code_cannot_use_files_unless_allowed(self):
        self.output_of(
            'import os\ndef home(x): return os.environ.get("NO_SUCH_NAME", x)\ntorch.jit.save(home, "m.taper")'
        )
        self.refuses(None, "PermissionError", program=CALL)
        self.refuses(None, "only TorchScript archives", program='torch.jit.load("m.taper", archives_only=True)')
        self.assertEqual(self.output_of('print(torch.jit.load("m.taper", allow_files=True)(2))'), "2\n")
        self.assertEqual(self.output_of('torch.jit.load("m.taper")\nprint(len(open("main.ts").read(1)))'), "1\n")

    def test_forged_nodes_are_refused(self):
        self.output_of('class Word(str): pass\ndef make(): return Word()\ntorch.jit.save(make, "m.taper")')
        word = [["module", 0], ["attribute", [0], "Word"]]
        shown = [["library", "builtins"], ["attribute", [2], "repr"]]
        for nodes, words in [
            ([["library", "builtins/_text"]], "which Taper's library lacks"),
            ([["dtype", {"hex": "f0"}]], "a name that is not UTF-8"),
            ([*word, ["object", [1], 5]], "lacks the value that its class derives from"),
            ([*word, *shown, ["call", [3], [5]], ["object", [1], [4]]], "RecursionError"),
        ]:
            self.rewrite(lambda _, manifest, nodes=nodes: manifest.update(nodes=nodes, root=[len(nodes) - 1]))
            self.refuses(None, words, program='torch.jit.load("m.taper")')

    def test_bad_files_are_named(self):
        def oversize(contents, manifest):
            next(node for node in manifest["nodes"] if node[0] == "tensor")[-2] = 4

        for change, words in [
            (
                lambda contents, _: contents.update({"taper-bundle": "2\n"}),
                "format version 2, but this Taper reads only",
            ),
            (lambda contents, _: contents.update({"manifest.json": "{"}), "'manifest.json' is malformed"),
            (lambda contents, _: contents.pop("code/0.ts"), "'code/0.ts'"),
            (lambda contents, _: contents.pop("data/0"), "refers to something that the bundle does not have"),
            (lambda _, manifest: manifest.update(root=[999]), "node 999 does not exist"),
            (oversize, "does not fit the 3 elements of 'data/0'"),
        ]:
            self.output_of(SMALL, 'Net().save("m.taper")')
            self.rewrite(change)
            self.refuses(None, "m.taper", words, program=CALL)
            self.assertIn(words, self.taper("inspect", "m.taper").stderr)


if __name__ == "__main__":
    unittest.main()
