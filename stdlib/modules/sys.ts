"""The process: its arguments, streams and exit status."""


class _Stream:
    def __init__(self, descriptor: int):
        self._descriptor = descriptor

    def write(self, text: str, /):
        _ops.io.write(self._descriptor, text, False)
        return len(text)

    def flush(self):
        _ops.io.write(self._descriptor, "", True)


argv = _ops.process.arguments()
stdout = _Stream(1)
stderr = _Stream(2)
maxsize = 9223372036854775807


def exit(status=None, /):
    raise SystemExit(status)
