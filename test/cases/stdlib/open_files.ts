import io
import os
import tempfile


def attempt(action):
    try:
        print(action())
    except io.UnsupportedOperation:
        print("unsupported")
    except OSError as error:
        print(type(error).__name__, error, error.errno, error.filename, error.args)
    except (ValueError, LookupError) as error:
        print(type(error).__name__)


def contents(name: str) -> bytes:
    with open(name, "rb") as file:
        return file.read()


def main() -> None:
    with open("a.txt", "w", encoding="utf-8", newline="") as out:
        print(out.write("é€\r\n🙂b\rc\nd"), out.tell(), out.name, out.mode, out.encoding, out.readable(), out)
    for newline in [None, "", "\n", "\r", "\r\n"]:
        with open("a.txt", encoding="utf-8", newline=newline) as source:
            print(list(source), source.seek(0), [source.read(3), source.read(1), source.readline(1), source.readline(), source.read()])
    with open("a.txt", "r+", encoding="utf-8") as both:
        both.readline()
        position = both.tell()
        both.seek(position)
        both.write("1234")
        both.seek(position)
        print(repr(both.read()), both.truncate(position))
    with open("a.txt", "a+") as log:
        log.write("end")
        log.seek(0)
        print(log.readlines())
    with open("b.bin", "w+b") as raw:
        raw.write(bytes(range(8)))
        print(raw.seek(2), raw.read(2), raw.write(b"xx"), raw.read(), raw.seek(-3, os.SEEK_CUR), raw.tell(), raw.readline())
    with open("b.bin", "wb", buffering=0) as raw:
        print(raw.write(b"at once"), contents("b.bin"))
    for encoding in ["utf-16", "utf-8-sig", "cp1252"]:
        for mode in "wa":
            with open("c.txt", mode, encoding=encoding, newline="\r\n") as out:
                out.write("€\n")
        print(contents("c.txt"), open("c.txt", encoding=encoding).readlines())

    open("dropped.txt", "w").write("é" * 50000 + "\n" + "line\n" * 50000)
    print([len(line) for line in open("dropped.txt")][:2], len(open("dropped.txt").read(60001)))

    attempt(lambda: open("missing.txt"))
    attempt(lambda: open("a.txt", "x"))
    attempt(lambda: open("."))
    attempt(lambda: open("a.txt/b", "w"))
    attempt(lambda: open("a.txt", "rw"))
    attempt(lambda: open("a.txt", "rb", encoding="utf-8"))
    attempt(lambda: open("a.txt", encoding="nothing"))
    attempt(lambda: open("a\0"))
    attempt(lambda: open("a.txt").write("x"))
    attempt(lambda: open("a.txt", "ab").read())
    attempt(lambda: open("a.txt").seek(1, 1))
    attempt(lambda: open("c.txt", encoding="utf-8").read())
    attempt(lambda: open("c.txt", errors="replace").read())
    attempt(lambda: source.read())
    full = open("/dev/full", "w")
    full.write("x")
    attempt(lambda: full.close())
    print(full.closed, OSError("plain"), OSError("plain").errno, FileNotFoundError(2, "gone", "f"), IOError is OSError)


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    main()
    os.chdir("/")
