"""The `taper` command. It is outside the package so that it starts without loading the library."""

import os
import signal
import sys


def main() -> None:
    command = os.path.join(os.path.dirname(__file__), "taper", "bin", "taper")
    # Python ignores this signal, and the command would inherit that.
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    os.execv(command, ["taper", *sys.argv[1:]])
