import os
import tempfile
from os import path

for each in ["", "/", "//a", "///a//b/", "a/./b/../../..", "/..", ".rc", "a.b/c", "x.tar.gz", "..a.", "a/"]:
    print(repr(each), path.split(each), path.splitext(each), path.normpath(each), path.isabs(each), path.join(each, "z", ""))
print(path.join("a", "/b", "c"), path.relpath("/a/b", "/a/c/d"), path.relpath("a", "a"), path.commonpath(["/a/bc", "/a/bd/"]))
print(path.commonprefix(["/a/bc", "/a/bd"]), path.commonprefix([]), os.sep, os.name, repr(os.linesep), os.strerror(2))

os.environ["TAPER_CASE"] = "é"
os.environ.update({"HOME": "/home/me/"})
print(os.getenv("TAPER_CASE"), os.environ.get("TAPER_NONE", 1), "TAPER_CASE" in os.environ, os.environ.setdefault("TAPER_CASE", "x"))
print(path.expandvars("$TAPER_CASE/${TAPER_CASE}/$TAPER_NONE"), path.expanduser("~/a"), path.expanduser("a~"), os.environ.copy()["HOME"])
del os.environ["TAPER_CASE"]
print(os.environ.pop("TAPER_CASE", None), [key for key, _ in os.environ.items() if key == "HOME"])


def attempt(action):
    try:
        print(action())
    except (OSError, KeyError) as error:
        print(type(error).__name__, error)


attempt(lambda: os.environ["TAPER_CASE"])
with tempfile.TemporaryDirectory(prefix="case-") as folder:
    os.chdir(folder)
    print(path.basename(folder)[:5], path.samefile(os.getcwd(), folder), oct(os.stat(".").st_mode))
    os.makedirs("a/b/c/")
    os.makedirs("a/b", exist_ok=True)
    os.mkdir("a/skipped")
    with open("a/b/f.txt", "w") as file:
        file.write("four")
    os.symlink("a/b", "link")
    print(path.isdir("link"), path.islink("link"), path.isfile("link/f.txt"), path.getsize("link/f.txt"), os.readlink("link"))
    print(path.relpath(path.realpath("link/../b/c")), path.exists("nothing"), path.exists("a\0"), path.getmtime("a") > 0)
    for top, folders, files in os.walk("."):
        folders[:] = sorted(name for name in folders if name != "skipped")
        print(top, folders, files)
    print([top for top, _, _ in os.walk("a/b", topdown=False)], list(os.walk("nothing")))
    with os.scandir("a/b") as entries:
        print(sorted((entry.name, entry.path, entry.is_dir(), entry.is_file()) for entry in entries))
    os.replace("a/b/f.txt", "g.txt")
    os.rmdir("a/b/c")
    os.unlink("link")
    print(sorted(os.listdir()), os.listdir("a/b"))
    attempt(lambda: os.makedirs("a/b"))
    attempt(lambda: os.makedirs("g.txt", exist_ok=True))
    attempt(lambda: os.rmdir("a"))
    attempt(lambda: os.remove("a"))
    attempt(lambda: os.rename("nothing", "other"))
    attempt(lambda: os.listdir("g.txt"))
    os.chdir("/")
print(path.exists(folder))
