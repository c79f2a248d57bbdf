import sys

try:
    import no_such_module
except ImportError as error:
    no_such_module = None
    print(type(error).__name__, error)
try:
    from math import no_such_name
except ImportError:
    print("no name")


class AppError(Exception):
    def __init__(self, message, *, code=1):
        super().__init__(message)
        self.code = code


def again():
    raise


def chain(error):
    return type(error).__name__, type(error.__cause__).__name__, type(error.__context__).__name__, error.__suppress_context__


def attempt(action):
    try:
        try:
            {}["missing" + str(len(sys.argv))]
        except KeyError as first:
            action(first)
    except Exception as error:
        print(chain(error))


def caused(first):
    raise AppError("bad", code=2) from first


def hidden(first):
    raise AppError("bad") from None


attempt(caused)
attempt(hidden)
attempt(lambda first: 1 // 0)
attempt(lambda first: again())
attempt(lambda first: print(sys.exception() is first))
try:
    again()
except RuntimeError as error:
    error.add_note("a note")
    print(error, error.__notes__, error.__context__, sys.exception() is error)
print(sys.exception(), no_such_module, vars(AppError("m", code=3)))
