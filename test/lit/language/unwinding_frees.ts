# An exception frees what each frame that it leaves was holding, which a suspended generator's `finally` shows.
# RUN: taper run --jit=off %s | FileCheck --match-full-lines %s
# RUN: taper run --jit=eager %s | FileCheck --match-full-lines %s
from contextlib import nullcontext

alive = 0


def watch():
    def suspended():
        global alive
        alive += 1
        try:
            while True:
                yield 0
        finally:
            alive -= 1

    generator = suspended()
    next(generator)
    return generator


def fail(*held):
    raise ValueError(watch())


def in_locals(depth=3):
    held = watch()
    return (in_locals(depth - 1) if depth else fail(held)), held


def in_temporaries():
    return [watch(), {"key": watch()}, fail(watch())]


def in_a_loop():
    with nullcontext(watch()):
        for _ in watch():
            fail()


def in_a_generator():
    return list(fail(held) for held in [watch(), watch()])


def in_the_library():
    return sorted([watch(), watch()], key=fail)


def in_a_handler():
    try:
        fail()
    except ValueError:
        fail()


def in_a_runaway():
    held = watch()
    return in_a_runaway(), held


class HalfMade:
    def __init__(self):
        self.held = watch()
        fail()


# CHECK-COUNT-8: 0 alive
for attempt in [
    in_locals,
    in_temporaries,
    in_a_loop,
    in_a_generator,
    in_the_library,
    in_a_handler,
    in_a_runaway,
    HalfMade,
]:
    try:
        attempt()
        continue
    except (ValueError, RecursionError):
        pass
    print(alive, "alive")
