def numbers():
    for _ in range(2):

        class Stops:
            break  # error: `break` mentions "outside a loop"

    class Returns:
        return  # error: `return` mentions "outside a function"

    class Yields:
        yield  # error: `yield` mentions "outside a function"


numbers()
try:
    return  # error: `return` mentions "outside a function"
finally:
    pass
