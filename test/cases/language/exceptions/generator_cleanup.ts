from contextlib import contextmanager


def guarded(name, count=3):
    print("open", name)
    try:
        for index in range(count):
            yield index
    finally:
        print("close", name)


@contextmanager
def section(name):
    print("enter", name)
    try:
        yield name
    finally:
        print("leave", name)


def within():
    with section("w") as name:
        yield name
        yield name * 2


def held():
    numbers = guarded("held")
    next(numbers)
    print("still held")
    numbers = guarded("second")
    next(numbers)
    box = [guarded("boxed")]
    next(box[0])
    print("clearing")
    box.clear()
    print("returning")


def first_odd():
    for number in guarded("search"):
        if number % 2:
            print("found")
            return number


def outer():
    try:
        result = yield from inner()
        yield result
    finally:
        print("outer done")


def inner():
    try:
        yield 1
        return "returned"
    finally:
        print("inner done")


def stubborn():
    try:
        yield 1
    except ValueError as error:
        yield f"caught {error}"
    except GeneratorExit:
        print("asked to exit")
        raise


def leaky():
    yield next(iter([]))


held()
print(first_odd(), next(within()))
print(list(outer()), next(outer()))
unstarted = guarded("never")
del unstarted
running = stubborn()
print(next(running), running.throw(ValueError("x")))
running = stubborn()
next(running)
running.close()
running.close()
print(list(running), any(n == 1 for n in guarded("any")))
finished = inner()
next(finished)
try:
    next(finished)
except StopIteration as end:
    print(end.value)
try:
    list(leaky())
except RuntimeError as error:
    print(type(error.__cause__).__name__)
try:
    for number in guarded("raising"):
        print(1 // number)
except ZeroDivisionError:
    print("handled")
last = guarded("at exit")
next(last)
print("end")
