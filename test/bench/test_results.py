"""Draws and tabulates made-up results with tools/run-bench. Nothing is timed."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

TOOLS = Path(__file__).resolve().parents[2] / "tools"
sys.path.insert(0, str(TOOLS))

from benchlib import report, results  # noqa: E402


def timed(seconds):
    if seconds is None:
        return {"status": "failed"}
    return {"status": "ok", "seconds": seconds, "first_result_seconds": 100 * seconds, "peak_bytes": 2**20}


class Results(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def save(self, file, workloads, threads=1):
        records = [
            report.compare(name, {engine: timed(seconds) for engine, seconds in times.items()})
            for name, times in workloads.items()
        ]
        results.save(self.folder / file, results.Setting("cpu", threads, ""), {}, records)

    def present(self, *arguments):
        command = [sys.executable, "-B", TOOLS / "run-bench", *arguments]
        return subprocess.run(command, cwd=self.folder, capture_output=True, encoding="utf-8")

    def draw(self, *files):
        done = self.present(*files, "--chart", "out.svg")
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.svg = ElementTree.parse(self.folder / "out.svg")
        return "|".join(element.text for element in self.svg.iterfind("{*}text"))

    def number(self, style, attribute):
        return float(self.svg.find(f"*[@class='{style}']").get(attribute))

    def test_bars_start_at_parity_and_name_the_fastest_peer(self):
        fast, slow = {"taper": 1, "eager": 9, "ort": 8}, {"taper": 2, "eager": 1}
        self.save("a.json", {"models/fast": fast, "models/<slow>": slow})
        self.assertIn("models, 1 thread|2.00×|geometric mean|fast|8.00×|ONNX Runtime|<slow>|0.50×", self.draw("a.json"))
        parity, halving = self.number("parity", "x1"), self.number("slower", "width")
        self.assertEqual(self.number("faster", "x"), parity)
        self.assertAlmostEqual(self.number("slower", "x") + halving, parity, delta=0.2)
        self.assertAlmostEqual(self.number("faster", "width"), 3 * halving, delta=0.2)

    def test_a_later_run_replaces_only_what_has_its_setting(self):
        for file, eager, threads in [("a.json", 2, 1), ("b.json", 3, 2), ("c.json", 4, 1)]:
            self.save(file, {"models/net": {"taper": 1, "eager": eager}}, threads)
        words = self.draw("a.json", "b.json", "c.json")
        self.assertIn("models, 1 thread|4.00×", words)
        self.assertIn("models, 2 threads|3.00×", words)

    def test_a_failure_is_shown_and_withholds_the_mean(self):
        self.save("a.json", {"models/good": {"taper": 1, "eager": 2}, "models/bad": {"taper": None, "eager": 2}})
        self.assertIn("models, 1 thread|good|2.00×|eager|bad|no result", self.draw("a.json"))

    def test_tables(self):
        self.save("a.json", {"fusion/gelu": {"taper": 1e-4, "eager": 3e-3, "inductor": 2e-4}})
        self.save("b.json", {"fusion/gelu": {"taper": 1e-4, "eager": 5e-4}}, threads=2)
        lines = self.present("a.json", "b.json", "--tables").stdout.splitlines()
        self.assertIn("| workload | Taper | eager | torch.compile | speed-up | with 2 threads |", lines)
        self.assertIn("| `gelu` | 100 µs | 3.00 ms | **200 µs** | 2.00× | 5.00× |", lines)
        self.assertIn("| `gelu` | 10.0 ms | 300 ms | 1 MiB | 1 MiB |", lines)

    def test_a_bad_file_is_named_and_the_old_chart_stays(self):
        (self.folder / "out.svg").write_text("old")
        (self.folder / "a.json").write_text("[]")
        done = self.present("a.json", "--chart", "out.svg")
        self.assertEqual((done.returncode, done.stderr), (1, "run-bench: a.json is not a file that --json wrote\n"))
        self.assertEqual((self.folder / "out.svg").read_text(), "old")


if __name__ == "__main__":
    unittest.main()
