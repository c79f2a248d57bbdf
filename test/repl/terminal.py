"""Runs a command on a pseudo-terminal, and types at it as a person would."""

import fcntl
import os
import pty
import re
import select
import signal
import struct
import termios
import time

DEADLINE_SECONDS = 60
CTRL_C, CTRL_D, CTRL_R, CTRL_U, CTRL_W, TAB, UP, LEFT = "\x03", "\x04", "\x12", "\x15", "\x17", "\t", "\x1b[A", "\x1b[D"
PROMPT = r"(?m)^(>>>|\.\.\.) \Z"


class Terminal:
    def __init__(self, command: list[str], folder: str, environment: dict[str, str]) -> None:
        self.unread = b""
        self.prompt = ""  # The latest one.
        self.status: int | None = None
        self.process, self.device = pty.fork()
        if self.process == 0:
            try:
                fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("4H", 50, 200, 0, 0))
                os.chdir(folder)
                os.execve(command[0], command, environment)
            finally:
                os._exit(127)

    def close(self) -> None:
        if self.status is None:
            os.kill(self.process, signal.SIGKILL)
            os.waitpid(self.process, 0)
        os.close(self.device)

    def press(self, keys: str) -> None:
        """Reads while it writes, because a long paste fills the buffers in both directions."""
        rest = keys.replace("\n", "\r").encode()
        while rest:
            readable, writable, _ = select.select([self.device], [self.device], [], DEADLINE_SECONDS)
            assert readable or writable, "the terminal takes no more input"
            if readable:
                self.receive(time.monotonic())
            else:
                rest = rest[os.write(self.device, rest[:1024]) :]

    def receive(self, deadline: float) -> bool:
        """False once the command has closed the terminal."""
        if not select.select([self.device], [], [], max(deadline - time.monotonic(), 0))[0]:
            raise AssertionError(f"nothing came after {self.unread!r}")
        try:
            chunk = os.read(self.device, 1 << 16)
        except OSError:
            return False
        self.unread += chunk.replace(b"\r", b"")
        return bool(chunk)

    def expect(self, pattern: str) -> str:
        """Waits for a match, and returns all that was shown up to its end."""
        deadline = time.monotonic() + DEADLINE_SECONDS
        while not (match := re.search(pattern.encode(), self.unread)):
            assert self.receive(deadline), f"the command ended after {self.unread!r}"
            assert time.monotonic() < deadline, f"no match for {pattern!r} in {self.unread[-1000:]!r}"
        shown, self.unread = self.unread[: match.end()], self.unread[match.end() :]
        return shown.decode()

    def answer(self) -> str:
        """What is shown before the next prompt."""
        shown = self.expect(PROMPT)
        self.prompt = shown[-4:]
        return shown[:-4]

    def enter(self, *lines: str) -> str:
        """Types each line at its own prompt, and returns what they printed."""
        printed = ""
        for line in lines:
            self.press(line + "\n")
            self.expect("\n")
            printed += self.answer()
        return printed

    def finish(self) -> str:
        """Waits for the command to end, and returns the rest of what it showed."""
        deadline = time.monotonic() + DEADLINE_SECONDS
        while self.receive(deadline):
            pass
        self.status = os.waitstatus_to_exitcode(os.waitpid(self.process, 0)[1])
        return self.unread.decode()
