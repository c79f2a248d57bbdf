"""Scripts live PyTorch models. SERVE names the C++ example."""

import contextlib
import importlib.machinery
import importlib.util
import io
import os
import re
import subprocess
import sys
import tempfile
import unittest
import warnings
from pathlib import Path

import numba
import numpy
import taper
import timm
import torch
import torchvision
from torch import nn

PROGRAMS = Path(__file__).resolve().parents[1] / "cases/models"
NUMBER = re.compile(r"-?\d+\.\d*(?:e[-+]\d+)?")


def program(name):
    loader = importlib.machinery.SourceFileLoader(name, str(PROGRAMS / f"{name}.ts"))
    module = sys.modules[name] = importlib.util.module_from_spec(importlib.util.spec_from_loader(name, loader))
    loader.exec_module(module)
    return module


@torch.jit.script
def doubled(x, factor: float = 2.0):
    return x * factor


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.enterContext(torch.no_grad())
        warnings.simplefilter("ignore")
        torch.manual_seed(0)

    def assertPrintsAlike(self, actual, expected):
        self.assertEqual(NUMBER.sub("#", actual).split(), NUMBER.sub("#", expected).split())
        numbers = [[float(number) for number in NUMBER.findall(text)] for text in (actual, expected)]
        torch.testing.assert_close(*numbers, rtol=1e-3, atol=2e-4)


class ToCpp(Case):
    def served(self, model, *inputs):
        taper.script(model).save(self.folder / "m.taper")
        arguments = []
        for index, tensor in enumerate(inputs):
            tensor.numpy().tofile(self.folder / f"{index}")
            arguments.append(f"{str(tensor.dtype)[6:]}[{','.join(map(str, tensor.shape))}]={self.folder}/{index}")
        command = [os.environ["SERVE"], self.folder / "m.taper", "--calls", "3", *arguments]
        text = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        expected = model(*inputs)
        self.assertPrintsAlike(re.sub(r"\s+", "", text), re.sub(r"\s+", "", repr(expected)))

    def test_resnet18(self):
        self.served(torchvision.models.resnet18().eval(), torch.randn(1, 3, 224, 224))

    def test_streaming_vad(self):
        module = program("streaming_vad")
        model = module.Detector(module.AudioConfig()).eval()
        model(torch.randn(512))
        self.served(model, torch.randn(1024))

    def test_seq2seq(self):
        model = program("seq2seq_beam_search").Translator(9, 11).eval()
        self.served(model, torch.tensor([[3, 4, 5], [6, 7, 0]]), torch.tensor([3, 2]), torch.tensor([[1, 4], [1, 9]]))


class Scripting(Case):
    def test_whole_programs(self):
        paths = [path for path in sorted(PROGRAMS.glob("*.ts")) if "\ndef main(" in path.read_text()]
        self.assertGreaterEqual(len(paths), 10)
        for path in paths:
            with self.subTest(path.stem), contextlib.redirect_stdout(io.StringIO()) as printed:
                taper.script(program(path.stem).main).save(self.folder / "m.taper")
                taper.load(self.folder / "m.taper")()
                self.assertPrintsAlike(printed.getvalue(), path.with_suffix(".out").read_text())

    def test_other_peoples_models(self):
        models = [torchvision.models.get_model(name, num_classes=5) for name in ("mobilenet_v3_small", "swin_t")]
        models += [
            timm.create_model(name, num_classes=5) for name in ("convnext_atto", "test_vit", "test_efficientnet")
        ]
        for model in models:
            with self.subTest(type(model).__name__):
                x = torch.randn(1, 3, 160, 160)
                torch.testing.assert_close(taper.script(model.eval())(x), model(x), rtol=1e-3, atol=1e-4)

    def test_the_weights_are_a_copy(self):
        model = nn.Sequential(nn.Linear(2, 2), nn.Linear(2, 2))
        model[1].weight = model[0].weight
        scripted, x = taper.script(model), torch.ones(2)
        expected = model(x)
        model[0].weight.zero_()
        torch.testing.assert_close(scripted(x), expected)
        self.assertEqual(scripted[0].weight.data_ptr(), scripted[1].weight.data_ptr())
        scripted.load_state_dict(model.state_dict())
        torch.testing.assert_close(scripted(x), model(x))

    def test_a_model_that_trains_itself(self):
        class Tuner(nn.Module):
            def __init__(self):
                super().__init__()
                self.head = nn.Linear(2, 1)
                self.optimizer = torch.optim.Adam(self.head.parameters(), 0.1)

            def forward(self, x):
                self.optimizer.zero_grad()
                with torch.enable_grad():
                    loss = self.head(x).square().mean()
                    loss.backward()
                self.optimizer.step()
                return loss.detach()

        model, x = Tuner(), torch.randn(4, 2)
        model(x)
        scripted = taper.script(model)
        torch.testing.assert_close(scripted(x), model(x))
        scripted.save(self.folder / "m.taper")
        loaded = taper.load(self.folder / "m.taper")
        for _ in range(3):
            torch.testing.assert_close(loaded(x), model(x))

    def test_torchscript_inside(self):
        class Outer(nn.Module):
            def __init__(self):
                super().__init__()
                self.inner = torch.jit.script(nn.Linear(2, 2))

            def forward(self, x):
                return doubled(self.inner(x))

        model = Outer()
        taper.script(model).clone().save(self.folder / "m.taper")
        torch.testing.assert_close(taper.load(self.folder / "m.taper")(torch.ones(2)), model(torch.ones(2)))

    def test_an_archive(self):
        model = torch.jit.freeze(torch.jit.script(nn.Sequential(nn.Conv1d(1, 2, 2), nn.BatchNorm1d(2)).eval()))
        torch.jit.save(model, self.folder / "m.pt", {"note": "text"})
        loaded, x = taper.load(self.folder / "m.pt"), torch.randn(1, 1, 4)
        self.assertEqual(loaded.extra_files(), {"note": b"text"})
        loaded.save(self.folder / "m.taper")
        for each in (loaded, loaded.clone(), taper.load(self.folder / "m.taper")):
            torch.testing.assert_close(each(x), model(x))

    def test_what_cannot_be_scripted_is_named(self):
        with self.assertRaisesRegex(taper.CompileError, r"'0\.1'.*LazyLinear"):
            taper.script(nn.Sequential(nn.Sequential(nn.ReLU(), nn.LazyLinear(2))))

    def test_index_hash(self):
        ids = torch.tensor([1, 2, 3])
        hashed = taper.script(lambda x: taper.index_hash(x, modulo=100, seed=1))(ids)
        self.assertEqual(taper.index_hash(ids, modulo=100, seed=1).tolist(), hashed.tolist())
        self.assertEqual(taper.index_hash_(ids, modulo=100, seed=1).tolist(), hashed.tolist())


class Tensors(Case):
    def test_nothing_is_copied(self):
        same, x = taper.script(lambda x: x), torch.randn(3, 4).t()[1:]
        self.assertEqual((same(x).data_ptr(), same(x).stride()), (x.data_ptr(), x.stride()))
        taper.script(lambda x: x.zero_())(x)
        self.assertFalse(x.any())

    def test_every_kind(self):
        negated = taper.script(lambda x: -x)
        number = torch.tensor([1 + 2j])
        for x in (
            torch.ones(()).bfloat16(),
            torch.ones(0, 2),
            number.conj(),
            number.conj().imag,
            nn.Parameter(torch.ones(1)),
        ):
            torch.testing.assert_close(negated(x), -x)
        self.assertEqual(
            taper.script(lambda x: (x.dtype, x.device, x.shape))(number), (number.dtype, number.device, (1,))
        )
        self.assertEqual(taper.script(lambda x: x.max(0))(torch.tensor([1, 3])).indices, 1)
        self.assertIsInstance(negated(numpy.ones(2)), numpy.ndarray)

    def test_beside_numba(self):
        total = numba.njit(lambda values: values.sum())
        squares = taper.script(lambda x: (x * x + 1).sqrt(), jit="eager")(numpy.zeros(64))
        self.assertEqual(total(squares), 64)


class Differs(nn.Module):
    def forward(self, x):
        return x + 1 if torch.jit.is_scripting() else x


class Verifying(Case):
    def test_agreement(self):
        model = nn.Sequential(
            nn.Linear(4, 4), nn.ReLU(inplace=True), nn.Dropout(), nn.TransformerEncoderLayer(4, 2, 8, 0.0)
        )
        self.assertGreater(taper.verify(model, (torch.randn(3, 4),)).outputs, 4)
        self.assertEqual(taper.verify(lambda x: x.sum(), torch.ones(2)).outputs, 1)

    def test_the_first_that_diverges_is_named(self):
        model = nn.Sequential(nn.Linear(4, 4), nn.Sequential(nn.Tanh(), Differs()), Differs())
        with self.assertRaisesRegex(taper.DivergenceError, r"submodule '1\.1' is the first"):
            taper.verify(model, torch.randn(3, 4))
        scripted = taper.script(model)
        model[0].bias += 1
        with self.assertRaises(taper.DivergenceError) as caught:
            taper.verify(scripted, torch.randn(3, 4))
        self.assertEqual(caught.exception.submodule, "0")


if __name__ == "__main__":
    unittest.main()
