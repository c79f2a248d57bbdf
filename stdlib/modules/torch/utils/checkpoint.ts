"""Checkpoints save memory only for gradients, so these just call their functions."""


def checkpoint(function, *args, use_reentrant: bool | None = None, preserve_rng_state: bool = True, **kwargs):
    return function(*args, **kwargs)


def checkpoint_sequential(functions, segments: int, input, use_reentrant: bool | None = None):
    for function in functions:
        input = function(input)
    return input
