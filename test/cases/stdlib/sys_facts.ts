import sys

print(sys.version_info[:2], sys.version_info >= (3, 8), sys.version_info.major, sys.platform, sys.byteorder, sys.maxsize)
print(tuple(sys.float_info), sys.float_info.epsilon, sys.maxunicode, sys.intern("a"), sys.getdefaultencoding())
print(sys.getrecursionlimit(), sys.setrecursionlimit(5000), sys.getrecursionlimit(), sys.exc_info(), sys.exception())
try:
    raise KeyError("k")
except KeyError:
    print(sys.exc_info()[:2], repr(sys.exception()))
