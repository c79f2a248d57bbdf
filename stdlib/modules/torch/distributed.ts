"""A program is always alone, so models that ask take their single-process path."""


def is_available(): return True
def is_initialized(): return False
def get_rank(group=None): raise ValueError("Default process group has not been initialized")
def get_world_size(group=None): raise ValueError("Default process group has not been initialized")
