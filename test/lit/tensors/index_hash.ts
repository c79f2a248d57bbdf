# RUN: taper run --jit=off %s | FileCheck --match-full-lines %s
# RUN: taper run --jit=eager %s | FileCheck --match-full-lines %s
import taper
import torch


def slowly(number, width, seed, modulo):
    """The definition, on tensors of one element, which wrap."""
    hashed = (torch.tensor(seed) * 0xDEADBEEF).to(width)
    for byte in number.to_bytes(width.itemsize, "little", signed=True):
        hashed = hashed * 65537 + (byte - 256 if byte > 127 else byte)
    return int(hashed) % modulo


# CHECK:      tensor([42532, 32758, 49324], dtype=torch.int32)
# CHECK-NEXT: True
# CHECK-NEXT: tensor([74204,  4472, 58776])
# CHECK-NEXT: True
for width in (torch.int32, torch.int64):
    print(taper.index_hash(torch.tensor([0, 200, -1], dtype=width), modulo=100003, seed=7))
    limits = torch.iinfo(width)
    ids = torch.tensor([[limits.min, limits.max], [128, -129]], dtype=width).t()
    wanted = [[slowly(each, width, -(2**40), limits.max) for each in row] for row in ids.tolist()]
    print(taper.index_hash_(ids, modulo=limits.max, seed=-(2**40)) is ids and ids.tolist() == wanted)

# CHECK-NEXT: torch.Size([0, 2]) torch.Size([])
print(taper.index_hash(ids[:0], modulo=3).shape, taper.index_hash(ids[0, 0], modulo=3).shape)

# CHECK-NEXT: ValueError
# CHECK-NEXT: ValueError
# CHECK-NEXT: TypeError
for given, modulo in [(ids, 0), (ids.int(), 2**31), (ids.float(), 5)]:
    try:
        taper.index_hash(given, modulo=modulo)
    except Exception as error:
        print(type(error).__name__)
