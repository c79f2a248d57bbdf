import io
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext, redirect_stdout, suppress
from typing import Iterator


@contextmanager
def step(name: str, swallow: bool = False) -> Iterator[str]:
    print("begin", name)
    try:
        yield name.upper()
    except KeyError:
        print("rolling back", name)
        if not swallow:
            raise
    finally:
        print("end", name)


@contextmanager
def translated():
    try:
        yield
    except ZeroDivisionError as error:
        raise ValueError("translated") from error


class Resource(AbstractContextManager):
    def __exit__(self, *details):
        print("released", details[0])

    def close(self):
        print("closed")


@step("decorated")
def work(n):
    return n + 1


def early() -> int:
    with step("early") as name:
        return len(name)


def main() -> None:
    with step("outer", swallow=True) as name, step("inner"):
        print(name)
        raise KeyError(name)
    print(work(1), work(2), early())
    with suppress(KeyError, ValueError), translated():
        print(1 // (len(name) - 5))
    with nullcontext(3) as three, closing(Resource()), Resource():
        print(three)
    with ExitStack() as stack:
        names = [stack.enter_context(step(each, swallow=each == "a")) for each in "ab"]
        stack.callback(print, "callback", names, sep=":")
        raise KeyError("x")
    buffer = io.StringIO()
    with redirect_stdout(buffer):
        print("captured")
    print(repr(buffer.getvalue()))


main()
