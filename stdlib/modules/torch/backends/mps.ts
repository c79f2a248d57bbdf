"""There is no back end for Apple's GPUs."""


def is_available(): return False
def is_built(): return False
