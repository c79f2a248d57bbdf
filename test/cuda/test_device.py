"""What a user of the GPU sees. It runs on a real device or on the stand-in."""

import os
import re
import subprocess
import tempfile
import textwrap
import unittest
from pathlib import Path

TAPER = os.environ["TAPER"]
PROGRAMS = Path(__file__).resolve().parent / "programs"
MODES = ("off", "eager")


def run_file(path, mode, folder=None, **settings):
    command = [TAPER, "run", f"--jit={mode}", "--verify", "--jit-stats", path]
    done = subprocess.run(command, cwd=folder, env=os.environ | settings, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, f"{path} exited with {done.returncode} under --jit={mode}:\n{done.stderr}"
    return done


def run(source, mode, **settings):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "program.ts").write_text("import torch\nfrom torch import nn\n" + textwrap.dedent(source))
        return run_file("program.ts", mode, folder, **settings)


class Case(unittest.TestCase):
    def prints(self, source, expected, **settings):
        for mode in MODES:
            with self.subTest(mode):
                self.assertEqual(run(source, mode, **settings).stdout, textwrap.dedent(expected).lstrip())


class Programs(Case):
    def test_kernels_give_the_results_of_the_cpu(self):
        for name in ("draws", "ordering", "reductions", "scatters"):
            for mode in MODES:
                with self.subTest(f"{name} {mode}"):
                    run_file(PROGRAMS / f"{name}.ts", mode, TAPER_CUDA_CACHING="0")

    def test_tensors_and_modules_move(self):
        self.prints(
            """
            x = torch.arange(3.0).to("cuda")
            print(torch.cuda.is_available(), torch.cuda.device_count(), x.device, x.is_cuda, x.cuda() is x)
            print(x, x.cpu(), x.half(), x.sum(), torch.ones_like(x).long(), x.new_zeros(0), sep="\\n")
            print(x * torch.tensor(2.0), x[torch.tensor([2])], x.tolist(), int(x[2]))
            model = nn.BatchNorm1d(3).cuda().eval()
            print({str(each.device) for each in model.state_dict().values()}, model(x[None]).device)
            print(model.cpu().running_var.device, torch.linalg.inv(torch.eye(2, device="cuda")).device)
            torch.cuda.synchronize()
            """,
            """
            True 1 cuda:0 True True
            tensor([0., 1., 2.], device='cuda:0')
            tensor([0., 1., 2.])
            tensor([0., 1., 2.], device='cuda:0', dtype=torch.float16)
            tensor(3., device='cuda:0')
            tensor([1, 1, 1], device='cuda:0')
            tensor([], device='cuda:0')
            tensor([0., 2., 4.], device='cuda:0') tensor([2.], device='cuda:0') [0.0, 1.0, 2.0] 2
            {'cuda:0'} cuda:0
            cpu cuda:0
            """,
        )

    def test_gradients_cross_devices(self):
        self.prints(
            """
            x = torch.tensor([1.0, -2.0, 3.0], requires_grad=True)
            layer = nn.Linear(2, 1, bias=False).cuda()
            nn.init.ones_(layer.weight)
            optimizer = torch.optim.SGD(layer.parameters(), 0.5)
            layer(x.cuda().relu()[torch.tensor([2, 0])].square()).sum().backward()
            optimizer.step()
            print(x.grad, layer.weight.grad, layer.weight.detach(), sep="\\n")
            """,
            """
            tensor([2., 0., 6.])
            tensor([[9., 1.]], device='cuda:0')
            tensor([[-3.5000,  0.5000]], device='cuda:0')
            """,
        )

    def test_one_function_serves_both_devices(self):
        self.prints(
            """
            def scaled(x, by): return (x * by + 1).sum()
            for device in ("cpu", "cuda", "cpu", "cuda"):
                print(scaled(torch.ones(4, device=device), torch.tensor(len(device))))
            """,
            "tensor(16.)\ntensor(20., device='cuda:0')\n" * 2,
        )

    def test_files_keep_the_device(self):
        self.prints(
            """
            from safetensors.torch import load_file, save_file
            x = torch.arange(4, device="cuda")
            torch.save({"x": x[1:]}, "x.pt")
            print(torch.load("x.pt")["x"], torch.load("x.pt", map_location="cpu")["x"])
            save_file({"x": x}, "x.safetensors")
            print(load_file("x.safetensors")["x"], load_file("x.safetensors", device="cuda")["x"])
            """,
            """
            tensor([1, 2, 3], device='cuda:0') tensor([1, 2, 3])
            tensor([0, 1, 2, 3]) tensor([0, 1, 2, 3], device='cuda:0')
            """,
        )

    def test_freed_memory_is_used_again(self):
        self.prints(
            """
            def work(size): return (torch.ones(size, device="cuda") * 2).sum().item()
            sizes = range(1000, 3000, 100)
            for size in sizes: work(size)
            allocated, reserved = torch.cuda.memory_allocated(), torch.cuda.memory_reserved()
            for size in sizes: work(size)
            print(torch.cuda.memory_allocated() == allocated, torch.cuda.memory_reserved() == reserved > allocated)
            torch.cuda.empty_cache()
            print(torch.cuda.memory_reserved() == allocated)
            """,
            "True True\nTrue\n",
        )

    def test_kernels_come_from_the_disk(self):
        source = "print((lambda x: (x + 3).tanh().sum())(torch.ones(8, device='cuda')).item())"
        with tempfile.TemporaryDirectory() as folder:
            first = run(source, "eager", TAPER_CACHE_DIR=folder)
            stored = {path: path.stat().st_ino for path in Path(folder).rglob("*")}
            self.assertEqual(run(source, "eager", TAPER_CACHE_DIR=folder).stdout, first.stdout)
            self.assertEqual({path: path.stat().st_ino for path in Path(folder).rglob("*")}, stored)
            self.assertTrue(stored)


class Graphs(Case):
    MODEL = """
        torch.manual_seed(0)
        layers = [layer for _ in range(6) for layer in (nn.Linear(16, 16), nn.Tanh())]
        model = nn.Sequential(nn.Embedding(10, 16), *layers).cuda().eval()
        torch.set_grad_enabled(False)
        kept = [model(torch.tensor([step % 10, 3], device="cuda")) for step in range(12)]
        """

    def same_as_interpreted(self, rest):
        source = textwrap.dedent(self.MODEL) + textwrap.dedent(rest)
        source += "\nprint([round(each.sum().item(), 3) for each in kept])"
        replayed = run(source, "eager")
        self.assertEqual(replayed.stdout, run(source, "off").stdout)
        self.assertGreater(int(re.search(r"(\d+) launches of CUDA graphs", replayed.stderr)[1]), 4)
        return replayed.stdout

    def test_weights_change(self):
        self.same_as_interpreted(
            """
            for step in range(8):
                if step % 4 == 0:
                    for weight in model.parameters(): weight.mul_(1.5)
                kept.append(model(torch.tensor([1, 3], device="cuda")))
            """
        )

    def test_a_bad_index_raises_from_a_graph(self):
        printed = self.same_as_interpreted(
            """
            for index in (1, 10, 2):
                try:
                    kept.append(model(torch.tensor([index, 3], device="cuda")))
                except IndexError as error:
                    print(error)
            """
        )
        self.assertEqual(printed.count("index 10 is out of bounds"), 1)


class Errors(Case):
    def raises(self, statement, kind, words, **settings):
        source = f"""
            def attempt():
                {statement}
            try:
                attempt()
            except {kind} as error:
                print(error)
            print(torch.ones(2, device="cuda" if torch.cuda.is_available() else "cpu").sum().item())
            """
        for mode in MODES:
            with self.subTest(f"{statement} {mode}"):
                message, after = run(source, mode, **settings).stdout.splitlines()
                self.assertIn(words, message)
                self.assertEqual(after, "2.0")

    def test_no_device(self):
        for statement in ("torch.ones(2).cuda()", "torch.zeros(0, device='cuda')", "torch.cuda.synchronize()"):
            self.raises(statement, "RuntimeError", "no CUDA device", CUDA_VISIBLE_DEVICES="")
        self.prints("print(torch.cuda.is_available(), torch.cuda.device_count())", "False 0\n", CUDA_VISIBLE_DEVICES="")

    def test_second_device(self):
        self.raises("torch.ones(2, device='cuda:1')", "RuntimeError", "'cuda:1' is not available")

    def test_mixed_devices(self):
        for use in ("x + y", "x @ y", "torch.cat([x, y])", "x.add_(y)", "y.mul_(x)", "nn.Linear(2, 2)(x)", "y[x > 0]"):
            self.raises(f"x, y = torch.ones(2, 2).cuda(), torch.ones(2, 2); {use}", "RuntimeError", "same device")

    def test_index_out_of_range(self):
        for use in ("print(x[at] + 1)", "x[at] = 1", "x.index_add_(0, at, x[:2])"):
            statement = f"x, at = torch.ones(3).cuda(), torch.tensor([0, 77]).cuda(); {use}"
            self.raises(statement, "(IndexError, RuntimeError)", "index 77 is out of bounds")

    def test_out_of_memory(self):
        self.raises("print(torch.ones(2**40, device='cuda'))", "torch.cuda.OutOfMemoryError", "CUDA out of memory")


if __name__ == "__main__":
    unittest.main()
