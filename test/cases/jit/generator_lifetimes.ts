log = []


def guarded():
    try:
        yield 1
        yield 2
    finally:
        log.append("closed")


def make():
    started = guarded()
    next(started)
    return [str(len(log)), "x"], started


# The tuple is the last to hold the generator, and goes before its other item is used.
def late(count):
    wrong = 0
    for _ in range(count):
        log.clear()
        words = make()[0]
        log.append(words[1])
        wrong += log[0] != "closed"
    return wrong


def keeps_identity(count):
    items = (each for each in range(count + 1))
    before = id(items)
    spare = []
    for item in items:
        if item == count - 1:
            break
        if item % 1000 == 0:
            spare.append(each for each in spare)
    return id(items) == before, next(items)


print(late(60000), keeps_identity(200000))
