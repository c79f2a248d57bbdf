# A request that no machine can meet fails at once, and does not fill the memory first.
# REQUIRES: address-limit
# RUN: ulimit -v 3000000
# RUN: timeout 300 taper run %s | FileCheck %s --match-full-lines --implicit-check-not='{{.+}}'
import io
import os
import random
import struct

import torch
import torch.nn.functional as F

N = 10**15


def seek_and_write():
    stream = io.BytesIO()
    stream.seek(N)
    stream.write(b"x")


def peak_kilobytes():
    with open("/proc/self/status") as status:
        return [int(line.split()[1]) for line in status if line.startswith("VmHWM")][0]


def refuse(error, *requests):
    for position, request in enumerate(requests):
        try:
            request()
            print("met", error.__name__, position)
        except error:
            pass


refuse(
    MemoryError, lambda: "a" * N, lambda: b"a" * N, lambda: bytes(N), lambda: bytearray(N), lambda: [0] * N,
    lambda: (0,) * N, lambda: list(range(N)), lambda: tuple(range(N)), lambda: sorted(range(N)), lambda: "a".ljust(N),
    lambda: "1".zfill(N), lambda: b"a".center(N), lambda: os.urandom(N), lambda: struct.pack(f"{N}x"),
    lambda: (1).to_bytes(N), seek_and_write, lambda: torch.zeros(1).expand(N).tolist(),
)
refuse(
    RuntimeError, lambda: torch.zeros(N), lambda: torch.rand(N), lambda: torch.arange(N), lambda: torch.eye(2**22),
    lambda: torch.randperm(N), lambda: torch.ones(2).repeat(N), lambda: torch.ones(2).repeat_interleave(N),
    lambda: F.pad(torch.ones(2), (0, N)), lambda: torch.ones(10**7, 1) @ torch.ones(1, 10**7),
    lambda: torch.ones(1).expand(N).clone(), lambda: torch.zeros(2**40, 2**40), lambda: torch.linspace(0, 1, N),
    lambda: torch.fft.fft(torch.ones(2), N), lambda: F.one_hot(torch.tensor([1]), N),
    lambda: torch.bincount(torch.tensor([N])), lambda: torch.nn.Linear(10**8, 10**7),
)
refuse(Exception, lambda: torch.tensor([[[0] * 10**5] * 10**5] * 10**5), lambda: random.randbytes(N))
# CHECK: stayed small: True
print("stayed small:", peak_kilobytes() < 400_000)
