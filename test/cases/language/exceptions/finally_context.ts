# What a `finally` clause raises has the exception that it displaced as its context.
def chain(error):
    return [] if error is None else [str(error), *chain(error.__context__)]


def run(body, cleanup):
    try:
        try:
            body()
        finally:
            cleanup()
    except ValueError as error:
        print(chain(error))


def fails(message):
    def fail():
        raise ValueError(message)

    return fail


def fails_twice():
    try:
        raise ValueError("inner")
    except ValueError:
        raise ValueError("cleanup")


same = ValueError("same")


def raises_the_same():
    raise same


run(fails("body"), fails("cleanup"))
run(lambda: None, fails("cleanup"))
run(fails("body"), lambda: None)
run(fails("body"), fails_twice)
run(raises_the_same, raises_the_same)
try:
    raise ValueError("outer")
except ValueError:
    run(fails("body"), fails("cleanup"))
    run(lambda: None, fails("cleanup"))
