import re

print(re.sub(r"(\w+) (?P<b>\w+)", r"\g<b> \1\g<0>\t\\\.\101\0", "é b").encode(), re.sub(r"(a)|b", r"[\1]", "ab"))
print(re.sub(r"", "-", "éa"), re.sub(r"x*", "-", "axé"), re.sub(r"\s*$", "!", "a \n"), re.subn("a", "b", "aaa", count=2))
print(re.sub(r"\d+", lambda m: str(int(m[0]) * 2), "é1 ß22 3", 2), re.subn(r"\b", lambda m: "|", "é b"), re.sub("a", "b", "a", -1))
print(re.sub(rb"(\d)", rb"<\1>", b"a1\xff"), re.sub(rb"a", lambda m: m[0].upper(), b"bab"), re.sub("A", "x", "a", flags=re.I))
print(re.split(r"\W+", "é, b."), re.split(r"(,)|;", "a,b;c"), re.split(r"\b", "é b"), re.split(r"", "ab"), re.split(",", "a,b,c", 1))
print(re.escape("a.b é-_\n#"), re.escape(b"a+\xff"), re.compile(re.compile("a")).pattern)

for pattern in ["(", "a)", "[a", "[b-a]", r"[\d-z]", "*", "a**", "^*", "a{2,1}", "\\", r"\q", r"\x1", "(?P<1>a)", "(?P<a>)(?P<a>)",
                "a(?i)", r"\N{nothing}", "a\n(b", r"\p{L}"]:
    try:
        re.compile(pattern)
    except re.error as error:
        print(repr(pattern), error.pattern == pattern, error.pos, error.lineno)

for template in [r"\2", r"\g<x>", r"\g<", r"\q", "\\"]:
    try:
        re.sub("(a)", template, "a")
    except (re.error, IndexError) as error:
        print(type(error).__name__, error)

try:
    re.match("a", b"a")
except TypeError as error:
    print(error)
