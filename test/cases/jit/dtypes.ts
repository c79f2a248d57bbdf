# Every pair of dtypes promotes, wraps and rounds alike in both tiers.
import torch

DTYPES = [torch.bool, torch.uint8, torch.int8, torch.int32, torch.int64, torch.float16, torch.bfloat16, torch.float64]


def mix(left, others):
    results = []
    for right in others:
        results += [left * right + left, left * 3 + right > 100, torch.cat([left, right]) * 1.5]
    return results + [(left * left).sum(), (left + 1).amax(), (left > 0) & (left != 127)]


base = torch.tensor([0.0, 1.0, 2.7, 100.3, 127.0])
tensors = [base.to(dtype) for dtype in DTYPES]
for left in tensors:
    for result in mix(left, tensors):
        print(result.dtype, result.tolist())
