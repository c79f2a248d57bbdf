"""Counts what one call of a workload has to do: `python -m benchlib.cost WORKLOAD` prints a Cost as JSON."""

import json
import math
import sys
from typing import Any, NamedTuple

from .prepare import load
from .workload import SETS, Workload


class Cost(NamedTuple):
    operations: int  # in products, convolutions and attention, each done the direct way
    moved_bytes: int  # the inputs, the outputs, and each weight as often as it is used
    working_set: int  # the bytes that the timing loop touches before it comes round again


def count(workload: Workload) -> Cost:
    import torch
    from torch.nn.attention import SDPBackend, sdpa_kernel
    from torch.utils._python_dispatch import TorchDispatchMode
    from torch.utils.flop_counter import FlopCounterMode

    program = load("workload", workload.path)
    call = program.build().eval() if workload.is_module else program.run
    inputs = program.make_inputs(0)
    weights = {weight.data_ptr() for weight in call.state_dict().values()} if workload.is_module else set()
    uses: list[tuple[int, int]] = []
    gathered: list[int] = []

    class WeightReads(TorchDispatchMode):
        def __torch_dispatch__(self, op: Any, _types: Any, arguments: Any = (), keywords: Any = None) -> Any:
            if "embedding" in op.name():
                gathered.append(arguments[1].numel() * math.prod(arguments[0].shape[1:]) * arguments[0].itemsize)
            elif not op.is_view:
                tensors = [each for each in arguments if isinstance(each, torch.Tensor)]
                uses.extend((each.data_ptr(), each.nbytes) for each in tensors if each.data_ptr() in weights)
            return op(*arguments, **(keywords or {}))

    # The counter has no formula for the CPU's fused attention.
    with torch.no_grad(), sdpa_kernel(SDPBackend.MATH), FlopCounterMode(display=False) as counter, WeightReads():
        outputs = call(*inputs)
    own = sum(gathered) + sum(each.nbytes for each in (*inputs, *(outputs if type(outputs) is tuple else [outputs])))
    return Cost(counter.get_total_flops(), own + sum(size for _, size in uses), SETS * own + sum(dict(uses).values()))


if __name__ == "__main__":
    print(json.dumps(count(Workload(sys.argv[1]))))
