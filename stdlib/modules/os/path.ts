"""POSIX path names."""
import os
import re
from os import fspath

sep = "/"
extsep = "."
pathsep = ":"
curdir = "."
pardir = ".."

# The file type bits of a mode.
_FOLDER = 0o040000
_FILE = 0o100000
_LINK = 0o120000

_MOST_LINKS = 256


def exists(path): return _ops.os.kind(fspath(path), True) != 0
def lexists(path): return _ops.os.kind(fspath(path), False) != 0
def isdir(s): return _ops.os.kind(fspath(s), True) == _FOLDER
def isfile(path): return _ops.os.kind(fspath(path), True) == _FILE
def islink(path): return _ops.os.kind(fspath(path), False) == _LINK
def getsize(filename): return os.stat(filename).st_size
def getatime(filename): return os.stat(filename).st_atime
def getmtime(filename): return os.stat(filename).st_mtime
def getctime(filename): return os.stat(filename).st_ctime
def isabs(s): return fspath(s).startswith("/")
def basename(p): return split(p)[1]
def dirname(p): return split(p)[0]
def normcase(s): return fspath(s)
def splitdrive(p): return "", fspath(p)
def abspath(path): return normpath(path if isabs(path) else join(os.getcwd(), path))


def samefile(f1, f2):
    first, second = os.stat(f1), os.stat(f2)
    return first.st_ino == second.st_ino and first.st_dev == second.st_dev


def join(a, *p):
    joined = fspath(a)
    for each in p:
        part = fspath(each)
        if part.startswith("/") or not joined:
            joined = part
        else:
            joined += part if joined.endswith("/") else "/" + part
    return joined


def split(p):
    folder, slash, name = fspath(p).rpartition("/")
    return folder.rstrip("/") or folder + slash, name


def splitext(p):
    path = fspath(p)
    if "." not in basename(path).lstrip("."):
        return path, ""
    dot = path.rfind(".")
    return path[:dot], path[dot:]


def splitroot(p):
    """POSIX lets exactly two leading slashes mean something of their own."""
    path = fspath(p)
    size = 2 if path.startswith("//") and not path.startswith("///") else 1 if path.startswith("/") else 0
    return "", path[:size], path[size:]


def _names(path):
    return [name for name in path.split("/") if name != "" and name != "."]


def _common_length(first, second):
    length = 0
    while length < min(len(first), len(second)) and first[length] == second[length]:
        length += 1
    return length


def normpath(path):
    _, root, rest = splitroot(path)
    kept = []
    for name in _names(rest):
        if name == ".." and kept and kept[-1] != "..":
            kept.pop()
        elif name != ".." or not root:
            kept.append(name)
    return root + "/".join(kept) or "."


def realpath(filename, *, strict: bool = False):
    if strict:
        os.stat(fspath(filename) or ".")
    resolved = "/" if isabs(filename) else os.getcwd()
    pending = _names(fspath(filename))[::-1]
    links = 0
    while pending:
        name = pending.pop()
        inner = dirname(resolved) if name == ".." else join(resolved, name)
        if links < _MOST_LINKS and islink(inner):
            links += 1
            target = os.readlink(inner)
            pending += _names(target)[::-1]
            inner = "/" if isabs(target) else resolved
        resolved = inner
    return resolved


def relpath(path, start=None):
    if not fspath(path):
        raise ValueError("no path specified")
    target, origin = _names(abspath(path)), _names(abspath("." if start is None else start))
    shared = _common_length(target, origin)
    return "/".join([".."] * (len(origin) - shared) + target[shared:]) or "."


def commonprefix(m):
    paths = [fspath(each) for each in m]
    return min(paths)[:_common_length(min(paths), max(paths))] if paths else ""


def commonpath(paths):
    texts = [fspath(each) for each in paths]
    if len({isabs(text) for text in texts}) != 1:
        raise ValueError("commonpath() needs paths that are all absolute or all relative")
    names = [_names(text) for text in texts]
    return ("/" if isabs(texts[0]) else "") + "/".join(names[0][:_common_length(min(names), max(names))])


def expanduser(path):
    text = fspath(path)
    if not text.startswith("~"):
        return text
    user, slash, rest = text[1:].partition("/")
    home = None if user else _ops.os.variable("HOME")
    if home is None:
        home = _ops.os.home_folder(user)
    return text if home is None else home.rstrip("/") + slash + rest or "/"


def expandvars(path):
    def value_of(match):
        return os.getenv(match[1] or match[2] or "", match[0])

    return re.sub(r"(?a)\$(?:(\w+)|\{([^}]*)\})", value_of, fspath(path))
