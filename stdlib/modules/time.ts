"""Clocks."""


def time_ns(): return _ops.clock.wall()
def monotonic_ns(): return _ops.clock.steady()
def process_time_ns(): return _ops.clock.processor()
def time(): return time_ns() / 1e9
def monotonic(): return monotonic_ns() / 1e9
def process_time(): return process_time_ns() / 1e9
def sleep(seconds: float, /): _ops.clock.sleep(seconds)


perf_counter = monotonic
perf_counter_ns = monotonic_ns
