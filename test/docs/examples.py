#!/usr/bin/env python3
"""Runs the examples in README.md and docs/, and checks their links.

python    A program, example.ts. The plain block directly after it is what it prints: standard output, then standard
          error. A fragment that cannot run goes in a `py` block.
pycon     A transcript of the prompt.
console   Commands after `$ `, each with what it prints. Those that name example.ts are run on the page's latest
          program. `...` stands for what is left out.

A block that starts with the comment `From PATH` quotes that file, and has to be found there.
"""

import argparse
import difflib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import references
from markdown_text import BLOCK, ROOT, is_trimmed_from, place_of

PROGRAM = "example.ts"
TIMEOUT_SECONDS = 120
ERROR = re.compile(r"^(\S+:\d+:\d+: error: |Traceback \(most recent call last\):)", re.MULTILINE)
TYPED = re.compile(r"^(?:>>>|\.\.\.)(?: |$)(.*\n)", re.MULTILINE)
COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


@dataclass
class Example:
    place: str
    code: str
    expected: str
    is_transcript: bool = False
    shell_command: str = ""

    @property
    def status(self) -> int:
        return 1 if ERROR.search(self.expected) else 0

    def accepts(self, printed: str) -> bool:
        return is_trimmed_from(self.expected, printed) if self.shell_command else printed == self.expected


def examples_in(page: Path) -> Iterator[Example]:
    text = page.read_text(encoding="utf-8")
    blocks = list(BLOCK.finditer(text))
    latest_program = ""
    for block, following in zip(blocks, [*blocks[1:], None]):
        place, code = place_of(page, block), block["text"]
        if block["language"] == "pycon":
            yield Example(place, "".join(TYPED.findall(code)), TYPED.sub("", code), is_transcript=True)
        elif block["language"] == "python":
            is_output = following and not following["language"] and not text[block.end() : following.start()].strip()
            latest_program = code
            yield Example(place, code, following["text"] if following and is_output else "")
        elif block["language"] == "console":
            for command, printed in COMMAND.findall(code):
                if PROGRAM in command:
                    yield Example(place, latest_program, printed, shell_command=command)


def mismatch(example: Example, command: list[str]) -> str:
    """How the command's output or exit status differs from the page's. Empty if neither does."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, PROGRAM).write_text(example.code, encoding="utf-8")
        try:
            result = subprocess.run(
                command,
                cwd=folder,
                input=example.code if example.is_transcript else "",
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT if example.is_transcript else subprocess.PIPE,
                encoding="utf-8",
                timeout=TIMEOUT_SECONDS,
            )
        except subprocess.TimeoutExpired:
            return f"{command[0]} did not finish\n"
    printed = result.stdout + (result.stderr or "")
    if not example.accepts(printed):
        lines = example.expected.splitlines(keepends=True), printed.splitlines(keepends=True)
        return "".join(difflib.unified_diff(*lines, "the page", example.shell_command or command[0]))
    if result.returncode != example.status:
        return f"{command[0]} exited with {result.returncode}, not {example.status}\n"
    return ""


def problem_with(example: Example, taper: str, python: str | None) -> str:
    if not example.expected:
        return "the example has no expected output\n"
    if example.is_transcript:
        return mismatch(example, [taper])
    if example.shell_command:
        return mismatch(example, ["bash", "-c", f'taper() {{ "$0" "$@"; }}; {example.shell_command}', taper])
    problem = mismatch(example, [taper, "run", PROGRAM])
    if python and example.status == 0:
        problem += mismatch(example, [python, PROGRAM])
    return problem


def program(name: str) -> str:
    """Examples run in a folder of their own, so the path is made absolute."""
    if found := shutil.which(name):
        return os.path.abspath(found)
    raise argparse.ArgumentTypeError(f"cannot run {name}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pages", nargs="*", type=Path, default=[ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))])
    parser.add_argument("--taper", type=program, required=True)
    parser.add_argument("--python", type=program, help="also run the programs that succeed under this Python")
    options = parser.parse_args()

    broken = [problem for page in options.pages for problem in references.problems_in(page)]
    print(*broken, f"{len(broken)} broken links or quotations", sep="\n")
    examples = [example for page in options.pages for example in examples_in(page)]
    failures = 0
    for example in examples:
        if problem := problem_with(example, options.taper, options.python):
            print(f"{example.place}: FAILED\n{problem}")
            failures += 1
    print(f"{len(examples) - failures} of {len(examples)} examples passed" if examples else "found no examples")
    return 0 if examples and not failures and not broken else 1


if __name__ == "__main__":
    sys.exit(main())
