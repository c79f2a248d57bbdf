"""Convert a subset of Markdown to HTML, with nested lists, tables and a table of contents."""
import re
import unicodedata
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Callable, Iterator, Optional

HEADING = re.compile(r"(#{1,6})\s+(.*?)\s*#*$")
ITEM = re.compile(r"(?P<indent> *)(?P<marker>[-*]|\d+\.) +(?P<text>.*)")
RULE = re.compile(r"(?:-{3,}|\*{3,})\s*$")
LINK = re.compile(r'\[([^\]]+)\]\((\S+?)(?: "([^"]*)")?\)')
EMPHASIS: list[tuple[re.Pattern[str], str]] = [
    (re.compile(r"\*\*(.+?)\*\*"), r"<strong>\1</strong>"),
    (re.compile(r"\*([^*\s][^*]*)\*"), r"<em>\1</em>"),
    (re.compile(r"\b_(?P<body>[^_]+)_\b"), r"<em>\g<body></em>"),
    (re.compile(r"~~(.+?)~~"), r"<del>\1</del>"),
]


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def tag(name: str, body: str, **attributes: Optional[str]) -> str:
    extra = "".join(f' {key.rstrip("_")}="{value}"' for key, value in attributes.items() if value is not None)
    return f"<{name}{extra}>{body}</{name}>"


def inline(text: str) -> str:
    protected: list[str] = []

    def protect(match: re.Match[str]) -> str:
        protected.append(tag("code", match.group(1)))
        return f"\x00{len(protected) - 1}\x00"

    text = re.sub(r"`([^`]+)`", protect, escape(text))
    text = LINK.sub(lambda m: tag("a", m[1], href=m[2], title=m[3]), text)
    for pattern, replacement in EMPHASIS:
        text = pattern.sub(replacement, text)
    return re.sub(r"\x00(\d+)\x00", lambda m: protected[int(m.group(1))], text)


def slugify(title: str) -> str:
    plain = "".join(c for c in unicodedata.normalize("NFD", title) if unicodedata.category(c) != "Mn")
    return re.sub(r"[^a-z0-9]+", "-", plain.lower()).strip("-")


@dataclass
class Converter:
    lines: list[str]
    position: int = 0
    outline: dict[str, tuple[int, str]] = field(default_factory=dict)

    def peek(self) -> Optional[str]:
        return self.lines[self.position] if self.position < len(self.lines) else None

    def take(self, keep: Callable[[str], bool]) -> list[str]:
        taken = list(takewhile(keep, self.lines[self.position:]))
        self.position += len(taken)
        return taken

    def heading(self, level: int, title: str) -> str:
        slug = base = slugify(title)
        suffix = 1
        while slug in self.outline:
            suffix += 1
            slug = f"{base}-{suffix}"
        self.outline[slug] = (level, title)
        return tag(f"h{level}", inline(title), id=slug)

    def listing(self, indent: int, ordered: bool) -> Iterator[str]:
        name, pad = "ol" if ordered else "ul", " " * indent
        yield f"{pad}<{name}>"
        while (line := self.peek()) is not None and (item := ITEM.match(line)):
            depth = item.end("indent")
            if depth < indent:
                break
            if depth > indent:
                yield from self.listing(depth, item["marker"].endswith("."))
            else:
                self.position += 1
                yield f"{pad}  {tag('li', inline(item['text']))}"
        yield f"{pad}</{name}>"

    def table(self) -> Iterator[str]:
        head, rules, *body = [re.split(r"\s*\|\s*", row.strip("| ")) for row in self.take(lambda s: s[:1] == "|")]
        aligns = ["right" if rule.endswith(":") else None for rule in rules]
        yield "<table>"
        for index, row in enumerate([head] + body):
            cells = (tag("td" if index else "th", inline(text), align=a) for text, a in zip(row, aligns))
            yield "  " + tag("tr", "".join(cells))
        yield "</table>"

    def __iter__(self) -> Iterator[str]:
        while (line := self.peek()) is not None:
            if not line.strip():
                self.position += 1
            elif found := HEADING.match(line):
                self.position += 1
                hashes, title = found.groups()
                yield self.heading(len(hashes), title)
            elif RULE.match(line):
                self.position += 1
                yield "<hr>"
            elif line.startswith("```"):
                self.position += 1
                code = self.take(lambda s: s != "```")
                self.position += 1
                yield tag("pre", escape("\n".join(code)), class_=line[3:] or None)
            elif line.startswith(">"):
                quoted = [s[1:].removeprefix(" ") for s in self.take(lambda s: s.startswith(">"))]
                yield tag("blockquote", "".join(Converter(quoted)))
            elif line.startswith("|"):
                yield from self.table()
            elif ITEM.match(line):
                yield from self.listing(0, line[0].isdigit())
            else:
                yield tag("p", inline(" ".join(s.strip() for s in self.take(lambda s: bool(s.strip())))))


DOCUMENT = """
# Crème brûlée ##

A **rich** custard with a *thin* crust & a snake_case_name,
baked at `t < 150 * *C*`. See [the notes](notes.html "Oven notes") or [_basics_](#steps).

## Steps
1. Warm the cream
  - do ~~not~~ *never* boil it
  - add vanilla
2. Whisk the yolks

> Be **patient**.
>
> > Really.

| Item | Grams |
|------|------:|
| cream | 500 |
| `sugar` | 90 |

---
## Steps
```python
if wobble > 0:
    bake(minutes=5)
```
"""


def main() -> None:
    converter = Converter(DOCUMENT.splitlines())
    print("\n".join(converter))
    for slug, (level, title) in converter.outline.items():
        print(f"{'  ' * (level - 1)}{title:.<24} #{slug}")


if __name__ == "__main__":
    main()
