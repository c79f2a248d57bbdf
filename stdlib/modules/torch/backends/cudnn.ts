"""cuDNN's switches."""
# Not literals, which would be constants that a program cannot assign.
allow_tf32 = _ops.static.forget(True)
benchmark = _ops.static.forget(False)
deterministic = _ops.static.forget(False)
enabled = _ops.static.forget(True)


def is_available(): return False
def version(): return None
