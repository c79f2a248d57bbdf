"""State of the process that tensors depend on."""


def manual_seed(seed: int): _ops.random.seed(seed)
def set_num_threads(count: int, /): _ops.threads.set(count)
def get_num_threads(): return _ops.threads.count()
