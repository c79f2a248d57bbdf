"""CUDA's switches."""


class _MatmulSwitches:
    def __init__(self):
        self.allow_tf32 = False
        self.allow_fp16_reduced_precision_reduction = True
        self.allow_bf16_reduced_precision_reduction = True


matmul = _MatmulSwitches()


def is_built(): return False
def enable_flash_sdp(enabled: bool): pass
def enable_math_sdp(enabled: bool): pass
def enable_mem_efficient_sdp(enabled: bool): pass
