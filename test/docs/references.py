"""Checks what a page says of other files: its relative links, and the source that it quotes."""

import re
from collections.abc import Iterator
from pathlib import Path

from markdown_text import BLOCK, ROOT, is_trimmed_from, place_of

LINK = re.compile(r"\]\((?!\w+:)(?P<path>[^)#\s]*)(?:#(?P<anchor>[^)\s]*))?\)")
HEADING = re.compile(r"^#+ (.+)$", re.MULTILINE)
CODE_SPAN = re.compile(r"`[^`\n]+`")
QUOTATION = re.compile(r"(?://|#) From (?P<path>\S+)\n")


def blanked(pattern: re.Pattern[str], text: str) -> str:
    """Keeps every offset, so that places in the result are those in the page."""
    return pattern.sub(lambda found: re.sub(r".", " ", found[0]), text)


def anchors_in(page: Path) -> set[str]:
    headings = HEADING.findall(blanked(BLOCK, page.read_text(encoding="utf-8")))
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page: Path, text: str) -> Iterator[str]:
    for link in LINK.finditer(blanked(CODE_SPAN, blanked(BLOCK, text))):
        target = page.parent / link["path"] if link["path"] else page
        if not target.exists():
            yield f"{place_of(page, link)}: there is no {link['path']}"
        elif link["anchor"] and link["anchor"] not in anchors_in(target):
            yield f"{place_of(page, link)}: {target.name} has no heading #{link['anchor']}"


def unindented(text: str) -> str:
    return re.sub(r"^ +", "", text, flags=re.MULTILINE)


def stale_quotations(page: Path, text: str) -> Iterator[str]:
    for block in BLOCK.finditer(text):
        if quotation := QUOTATION.match(block["text"]):
            source, quoted = ROOT / quotation["path"], f"...\n{block['text'][quotation.end() :]}...\n"
            actual = source.read_text(encoding="utf-8") if source.is_file() else ""
            if not is_trimmed_from(unindented(quoted), unindented(actual)):
                yield f"{place_of(page, block)}: these lines are not in {quotation['path']}"


def problems_in(page: Path) -> list[str]:
    text = page.read_text(encoding="utf-8")
    return [*broken_links(page, text), *stale_quotations(page, text)]
