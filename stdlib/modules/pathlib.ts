"""POSIX paths as objects. Each holds its text, with no empty or "." names and no trailing slash."""
import io
import os
import re
from os.path import _common_length, _names
from typing import Final


def _translate(found):
    wildcard = found[0]
    if wildcard == "*" or wildcard == "?":
        return ".*" if wildcard == "*" else "."
    if len(wildcard) == 1:
        return re.escape(wildcard)
    members = re.escape(wildcard[1:-1]).replace("\\-", "-")
    return f"[^{members[1:]}]" if members.startswith("!") else f"[{members}]"


def _matcher(pattern):
    """For one name. A closing bracket that comes first in a set is a member of it."""
    return re.compile(re.sub(r"(?s)\[(?:!.|[^!])[^\]]*\]|.", _translate, pattern), re.DOTALL)


def _entries(folder):
    try:
        return os.listdir(folder)
    except OSError:
        return []


def _select(folders, pattern):
    if pattern == "**":
        return list({inner: None for folder in folders for inner, _, _ in os.walk(folder)})
    if pattern == "..":
        return [folder + "/.." for folder in folders if os.path.isdir(folder)]
    if "**" in pattern:
        raise ValueError("Invalid pattern: '**' can only be an entire path component")
    matcher = _matcher(pattern)
    return [os.path.join(folder, name) for folder in folders for name in _entries(folder) if matcher.fullmatch(name)]


class PurePosixPath:
    _text: str

    def __init__(self, *segments):
        _, root, rest = os.path.splitroot(os.path.join("", *segments))
        self._text = root + "/".join(_names(rest)) or "."

    def with_segments(self, *segments): return type(self)(os.path.join("", *segments))
    def joinpath(self, *segments): return self.with_segments(self._text, *segments)
    def __truediv__(self, other: str | os.PathLike): return self.with_segments(self._text, other)
    def __rtruediv__(self, other: str | os.PathLike): return self.with_segments(other, self._text)
    def __str__(self): return self._text
    def __bytes__(self): return os.fsencode(self._text)
    def __repr__(self): return f"{type(self).__name__}({self._text!r})"
    def __hash__(self): return hash(self._text)
    def __eq__(self, other: PurePosixPath): return self._text == other._text
    def __lt__(self, other: PurePosixPath): return self._text.split("/") < other._text.split("/")
    def __gt__(self, other: PurePosixPath): return other < self
    def __le__(self, other: PurePosixPath): return not other < self
    def __ge__(self, other: PurePosixPath): return not self < other
    def is_absolute(self): return self._text.startswith("/")

    __fspath__ = as_posix = __str__

    @property
    def drive(self): return ""

    @property
    def root(self): return os.path.splitroot(self._text)[1]

    @property
    def anchor(self): return self.root

    @property
    def parts(self): return tuple(([self.root] if self.root else []) + _names(self._text))

    @property
    def name(self): return "" if self._text == "." else os.path.basename(self._text)

    @property
    def stem(self): return self.name.removesuffix(self.suffix)

    @property
    def parent(self): return self.with_segments(os.path.dirname(self._text))

    @property
    def parents(self):
        names = _names(self._text)
        return tuple([self.with_segments(self.root + "/".join(names[:size])) for size in reversed(range(len(names)))])

    @property
    def suffix(self):
        stem, dot, extension = self.name.rpartition(".")
        return dot + extension if stem and extension else ""

    @property
    def suffixes(self):
        return ["." + each for each in self.name.lstrip(".").split(".")[1:] if not self.name.endswith(".")]

    def with_name(self, name: str):
        if not self.name:
            raise ValueError(f"{self!r} has an empty name")
        if not name or name == "." or "/" in name:
            raise ValueError(f"Invalid name {name!r}")
        return self.parent / name

    def with_stem(self, stem: str):
        return self.with_name(stem + self.suffix)

    def with_suffix(self, suffix: str):
        if suffix == "." or (suffix and not suffix.startswith(".")):
            raise ValueError(f"Invalid suffix {suffix!r}")
        return self.with_name(self.stem + suffix)

    def is_relative_to(self, other, /):
        base = PurePosixPath(other)
        return self.root == base.root and self.parts[:len(base.parts)] == base.parts

    def relative_to(self, other, /, *, walk_up: bool = False):
        base = PurePosixPath(other)
        shared = _common_length(self.parts, base.parts)
        climbed = base.parts[shared:]
        if self.root != base.root or (climbed and not walk_up) or ".." in climbed:
            raise ValueError(f"{self._text!r} is not in the subpath of {base._text!r}")
        return self.with_segments("../" * len(climbed) + "/".join(self.parts[shared:]))

    def match(self, path_pattern):
        pattern = PurePosixPath(path_pattern)
        count = len(pattern.parts)
        if count == 0:
            raise ValueError("empty pattern")
        names = self.parts if pattern.root else tuple(_names(self._text)[-count:])
        return len(names) == count and all([_matcher(each).fullmatch(name) for each, name in zip(pattern.parts, names)])


class PosixPath(PurePosixPath):
    @staticmethod
    def cwd(): return PosixPath(os.getcwd())

    @staticmethod
    def home(): return PosixPath("~").expanduser()

    def exists(self, *, follow_symlinks: bool = True): return _ops.os.kind(self._text, follow_symlinks) != 0
    def is_dir(self): return os.path.isdir(self)
    def is_file(self): return os.path.isfile(self)
    def is_symlink(self): return os.path.islink(self)
    def samefile(self, other_path): return os.path.samefile(self, other_path)
    def stat(self, *, follow_symlinks: bool = True): return os.stat(self, follow_symlinks=follow_symlinks)
    def lstat(self): return os.lstat(self)
    def chmod(self, mode: int): os.chmod(self, mode)
    def rmdir(self): os.rmdir(self)
    def symlink_to(self, target, target_is_directory: bool = False): os.symlink(target, self)
    def readlink(self): return self.with_segments(os.readlink(self))
    def absolute(self): return self if self.is_absolute() else self.with_segments(os.getcwd(), self._text)
    def resolve(self, strict: bool = False): return self.with_segments(os.path.realpath(self, strict=strict))
    def rglob(self, pattern): return self.glob(os.path.join("**", pattern))

    def expanduser(self):
        expanded = os.path.expanduser(self)
        if expanded.startswith("~"):
            raise RuntimeError("Could not determine home directory.")
        return self.with_segments(expanded)

    def as_uri(self):
        if not self.is_absolute():
            raise ValueError("relative path can't be expressed as a file URI")
        return "file://" + re.sub(rb"[^\w.~/-]", lambda found: b"%%%02X" % found[0][0], bytes(self)).decode()

    def open(self, mode: Final[str] = "r", buffering: int = -1, encoding=None, errors=None, newline=None):
        return io.open(self._text, mode, buffering, encoding, errors, newline)

    def read_text(self, encoding=None, errors=None):
        with io.open(self._text, "r", -1, encoding, errors) as file:
            return file.read()

    def write_text(self, data: str, encoding=None, errors=None, newline=None):
        with io.open(self._text, "w", -1, encoding, errors, newline) as file:
            return file.write(data)

    def read_bytes(self):
        with io.open(self._text, "rb") as file:
            return file.read()

    def write_bytes(self, data: bytes | bytearray):
        with io.open(self._text, "wb") as file:
            return file.write(data)

    def touch(self, mode: int = 0o666, exist_ok: bool = True):
        if exist_ok and self.exists():
            _ops.os.touch(self._text)
        else:
            os.close(_ops.os.open(self._text, "a" if exist_ok else "x", mode))

    def mkdir(self, mode: int = 0o777, parents: bool = False, exist_ok: bool = False):
        if parents:
            os.makedirs(self._text, mode, exist_ok)
        elif not exist_ok or not self.is_dir():
            os.mkdir(self, mode)

    def unlink(self, missing_ok: bool = False):
        if not missing_ok or os.path.lexists(self):
            os.remove(self)

    def rename(self, target):
        os.rename(self, target)
        return self.with_segments(target)

    replace = rename

    def iterdir(self):
        for name in os.listdir(self):
            yield self / name

    def walk(self, top_down: bool = True, on_error=None, follow_symlinks: bool = False):
        for folder, folders, files in os.walk(self, top_down, on_error, follow_symlinks):
            links = [name for name in folders if not follow_symlinks and os.path.islink(os.path.join(folder, name))]
            folders[:] = [name for name in folders if name not in links]
            yield self.with_segments(folder), folders, files + links

    def glob(self, pattern):
        text = os.fspath(pattern)
        if text.startswith("/"):
            raise NotImplementedError("Non-relative patterns are unsupported")
        if not _names(text):
            raise ValueError(f"Unacceptable pattern: {text!r}")
        found = [self._text]
        for each in _names(text):
            found = _select(found, each)
        for path in found:
            if not text.endswith("/") or os.path.isdir(path):
                yield self.with_segments(path)


PurePath = PurePosixPath
Path = PosixPath
