"""These just call their functions, so the gradients are right and no memory is saved."""


def checkpoint(function, *args, use_reentrant: bool | None = None, preserve_rng_state: bool = True, **kwargs):
    return function(*args, **kwargs)


def checkpoint_sequential(functions, segments: int, input, use_reentrant: bool | None = None):
    for function in functions:
        input = function(input)
    return input
