"""Files, folders and the environment, on POSIX. A path is a str or has __fspath__."""
import io
import os.path
from os.path import _FILE, _FOLDER

name = "posix"
sep = "/"
altsep = None
extsep = "."
pathsep = ":"
linesep = "\n"
curdir = "."
pardir = ".."
devnull = "/dev/null"

F_OK = 0
X_OK = 1
W_OK = 2
R_OK = 4
SEEK_SET = 0
SEEK_CUR = 1
SEEK_END = 2

error = OSError


class PathLike:
    _required_ = ("__fspath__",)


def fspath(path):
    if isinstance(path, str):
        return path
    if hasattr(path, "__fspath__"):
        return path.__fspath__()
    return _ops.static.reject("expected str or os.PathLike object, not {}", path)


class _Environment:
    def __iter__(self): return iter(_ops.os.variable_names())
    def __len__(self): return len(_ops.os.variable_names())
    def __contains__(self, key: str): return _ops.os.variable(key) is not None
    def __setitem__(self, key: str, value: str): _ops.os.set_variable(key, value)
    def __delitem__(self, key: str): self.pop(key)
    def __or__(self, other: dict): return self.copy() | other
    def __repr__(self): return f"environ({self.copy()})"
    def copy(self): return {key: self[key] for key in self}
    def keys(self): return self.copy().keys()
    def values(self): return self.copy().values()
    def items(self): return self.copy().items()
    def get(self, key: str, default=None): return getenv(key, default)

    def __getitem__(self, key: str):
        value = _ops.os.variable(key)
        if value is None:
            raise KeyError(key)
        return value

    def setdefault(self, key: str, value: str):
        if key not in self:
            self[key] = value
        return self[key]

    def pop(self, key: str, *default):
        value = getenv(key, default[0]) if default else self[key]
        _ops.os.remove_variable(key)
        return value

    def update(self, other=(), /, **named):
        for key, value in (dict(other) | named).items():
            self[key] = value

    def clear(self):
        for key in self:
            del self[key]


environ = _Environment()


def getenv(key: str, default=None):
    value = _ops.os.variable(key)
    return default if value is None else value


def _seconds(nanoseconds):
    return nanoseconds // 1_000_000_000 + nanoseconds % 1_000_000_000 * 1e-9


class stat_result:
    def __init__(self, fields):
        self.st_mode, self.st_ino, self.st_dev, self.st_nlink, self.st_uid, self.st_gid, self.st_size = fields[:7]
        self.st_atime_ns, self.st_mtime_ns, self.st_ctime_ns = fields[7:]
        self.st_atime, self.st_mtime, self.st_ctime = _seconds(fields[7]), _seconds(fields[8]), _seconds(fields[9])


def stat(path, *, follow_symlinks: bool = True): return stat_result(_ops.os.status(fspath(path), follow_symlinks))
def lstat(path): return stat(path, follow_symlinks=False)
def access(path, mode: int): return _ops.os.access(fspath(path), mode)
def chmod(path, mode: int): _ops.os.set_permissions(fspath(path), mode)
def remove(path): _ops.os.remove(fspath(path))
def rename(src, dst): _ops.os.rename(fspath(src), fspath(dst))
def symlink(src, dst, target_is_directory: bool = False): _ops.os.make_link(fspath(src), fspath(dst))
def readlink(path): return _ops.os.read_link(fspath(path))
def mkdir(path, mode: int = 0o777): _ops.os.make_folder(fspath(path), mode)
def rmdir(path): _ops.os.remove_folder(fspath(path))
def listdir(path=None): return _ops.os.list_folder("." if path is None else fspath(path))
def chdir(path): _ops.os.change_folder(fspath(path))
def getcwd(): return _ops.os.current_folder()
def close(fd: int): _ops.os.close(fd)
def fsync(fd): _ops.os.sync(fd if isinstance(fd, int) else fd.fileno())
def isatty(fd: int, /): return _ops.os.is_terminal(fd)
def getpid(): return _ops.os.process_id()
def cpu_count(): return _ops.os.processor_count()
def strerror(code: int, /): return _ops.os.describe_error(code)
def urandom(size: int, /): return _ops.os.random_bytes(size)


def fsencode(filename):
    return filename if isinstance(filename, bytes) else fspath(filename).encode("utf-8", "surrogateescape")


def fsdecode(filename):
    return filename.decode("utf-8", "surrogateescape") if isinstance(filename, bytes) else fspath(filename)


unlink = remove
replace = rename
fdopen = io.open


def makedirs(name, mode: int = 0o777, exist_ok: bool = False):
    parent, last = os.path.split(fspath(name).rstrip("/"))
    if parent and not os.path.exists(parent):
        makedirs(parent, exist_ok=True)
        if last == ".":
            return
    try:
        mkdir(name, mode)
    except OSError:
        if not exist_ok or not os.path.isdir(name):
            raise


class DirEntry:
    name: str
    path: str

    def __init__(self, folder, name):
        self.name, self.path = name, os.path.join(folder, name)

    def __fspath__(self): return self.path
    def __repr__(self): return f"<DirEntry {self.name!r}>"
    def is_symlink(self): return os.path.islink(self)
    def is_dir(self, *, follow_symlinks: bool = True): return _ops.os.kind(self.path, follow_symlinks) == _FOLDER
    def is_file(self, *, follow_symlinks: bool = True): return _ops.os.kind(self.path, follow_symlinks) == _FILE
    def stat(self, *, follow_symlinks: bool = True): return stat(self, follow_symlinks=follow_symlinks)


class _Entries:
    def __init__(self, folder):
        self._unread = [DirEntry(folder, name) for name in reversed(listdir(folder))]

    def __iter__(self): return self
    def __enter__(self): return self
    def __exit__(self, *raised): self.close()
    def close(self): self._unread.clear()

    def __next__(self):
        if not self._unread:
            raise StopIteration
        return self._unread.pop()


def scandir(path=None):
    return _Entries("." if path is None else fspath(path))


def _contents(folder, onerror):
    try:
        names = listdir(folder)
    except OSError as problem:
        if onerror is not None:
            onerror(problem)
        return None
    folders, files = [], []
    for each in names:
        (folders if os.path.isdir(os.path.join(folder, each)) else files).append(each)
    return folder, folders, files


def walk(top, topdown: bool = True, onerror=None, followlinks: bool = False):
    # Holds folders to enter and, when going bottom-up, the contents of those whose turn comes afterwards.
    pending = [fspath(top)]
    while pending:
        item = pending.pop()
        if not isinstance(item, str):
            yield item
            continue
        contents = _contents(item, onerror)
        if contents is None:
            continue
        if topdown:
            yield contents
        else:
            pending.append(contents)
        for each in reversed(contents[1]):
            inner = os.path.join(item, each)
            if followlinks or not os.path.islink(inner):
                pending.append(inner)
