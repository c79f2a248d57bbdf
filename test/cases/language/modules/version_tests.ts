import os
import sys
from sys import version_info

if sys.version_info >= (3, 8):
    from typing import Literal
else:
    from backports import Literal

if sys.version_info[0] == 2 or version_info.major < 3 or sys.version_info[:2] <= (3, 6):
    print(unicode("old"))
if sys.platform.startswith("win") or sys.platform == "darwin" or os.name == "nt":
    import winreg
print(not sys.version_info.minor > 12, sys.version_info == (3, 12), sys.platform.startswith("linux") and "yes")
