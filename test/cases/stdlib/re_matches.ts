import re

SUBJECTS = ["", "ab aab\n", "größe 12 ٣\nÉté_x\n", "a\n\nb"]
PATTERNS = [
    r"\w+", r"\W", r"\d+|\s+", r"[^\W\d]+", r"(?a)\w+", r"\b", r"\b\w", r"\w\B", r"(?a)\b\w", r"$", r".$", r"\w*$\n?", r"\Z",
    r"^.", r"(?m)^\w*$", r"(?s).\n.", r"a*", r"a*?", r"|a", r"\b|\w+", r"(a|ab)(b?)", r"(a*)*", r"(a*)+b", r"(?:a*|b)*",
    r"(a)|(b)", r"a{2}|b{,1} ", r"a{1,2000}", r"x{|[]a-]", r"(?i)éTÉ|[A-B]", r"(?i:A)b|A", r"a|[Aa]", r"\xf6\u00df|\N{SPACE}|\012",
    r"(?x) a \ ? b  # comment", r"a(?#note)+", r"[^a]", r"(?P<first>\w)(?P<rest>\w*?)\b",
]
for pattern in PATTERNS:
    print(pattern, [[(m.span(), m.groups()) if m.groups() else m.span() for m in re.finditer(pattern, s)] for s in SUBJECTS])

entry = re.compile(r"(?P<key>\w+)=(?P<value>(-)?\d+)(px)?", re.I | re.M)
print(entry, entry.pattern, entry.flags, entry.groups, dict(entry.groupindex), entry == re.compile(entry.pattern, 10))
found = entry.search("é größe=12;", 2)
if found:
    print(found, found.group(), found["key"], found.group(1, "value", 4), found.groups("-"), found.groupdict())
    print(found.span(2), found.start(3), found.end("key"), found.pos, found.endpos, found.lastindex, found.lastgroup)
    print(found.expand(r"\2:\g<key>\4\n"), found.re is entry, found.string, found.regs)
    for group in [5, -1, "nothing"]:
        try:
            found.group(group)
        except IndexError as error:
            print(error)

word = re.compile(r"^\w|\w$")
print(word.findall("éb\ncd", 1), word.findall("éb\ncd", 0, 3), word.match("éb", 1), word.search("ab", 5), word.search("ab", 1, 0))
print(re.fullmatch(r"a|ab", "ab"), re.fullmatch(r"a$", "a\n"), re.match(r"b", "ab"), re.fullmatch(r"(a*?)(a*?)", "aa"))
print(re.findall(r"(\w)(\d)?", "a1b"), re.findall(r"(?i)k|ß", "Kk\u212aẞ"), re.findall(rb"\w+|\xff$", b"ab\xe9\xff\n"))
print([m.lastgroup for m in re.finditer(r"(?P<number>\d+(\.\d+)?)|(?P<name>\w+)|.", "1.5+x")])

# More distinct characters than fit in a byte.
words = [chr(0x4E00 + index) + chr(0x5E00 + index) for index in range(300)]
print(re.findall(r"\b(?:" + "|".join(words) + r")\b|\w$", f"{words[7]} {words[299]}x {words[256]}\ny\n"))


def tokens(text: str) -> list[str]:
    pattern = re.compile(r"\s*(\w+|\S)")
    result: list[str] = []
    position = 0
    while match := pattern.match(text, position):
        result.append(match.group(1).upper())
        position = match.end()
    return result


print(len(tokens("naïve café, " * 20000)), tokens("é+b "))
