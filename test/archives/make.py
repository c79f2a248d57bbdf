"""Writes TorchScript archives with PyTorch, each with a case for tools/run-cases: `make.py FOLDER [NAME...]`."""

import importlib
import sys
import warnings
import zlib
from pathlib import Path

import torch
from cases import MODELS, write_case

GROUPS = ["vision", "sequences", "language", "published", "zoo"]


def main(folder, *names):
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    for group in GROUPS:
        importlib.import_module(group)
    for name in names or MODELS:
        torch.manual_seed(zlib.crc32(name.encode()))
        with torch.no_grad():
            write_case(Path(folder).resolve() / name, MODELS[name].__doc__, MODELS[name]())


if __name__ == "__main__":
    main(*sys.argv[1:])
