import sys


def handled():
    return repr(sys.exception())


def clean_up(error):
    try:
        if error:
            raise error
    finally:
        print("finally sees", handled())
        try:
            pass
        finally:
            print("and so does an inner one", handled())
        raise


for error in [KeyError("passing"), None]:
    try:
        clean_up(error)
    except Exception as caught:
        print(type(caught).__name__, caught.__context__)
print(handled())

try:
    raise ValueError("outer")
except ValueError:
    try:
        clean_up(None)
    except ValueError as caught:
        print("from the caller's handler", caught)
    try:
        pass
    finally:
        print("in a handler", handled())
