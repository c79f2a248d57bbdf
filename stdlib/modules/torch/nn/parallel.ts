"""Without GPUs, the wrapper only adds `module.` to the names of the weights."""
from .modules.module import Module


class DataParallel(Module):
    def __init__(self, module: Module, device_ids=None, output_device=None, dim: int = 0):
        super().__init__()
        self.module = module

    def forward(self, *inputs, **kwargs): return self.module(*inputs, **kwargs)
