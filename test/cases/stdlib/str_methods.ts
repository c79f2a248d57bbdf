def attempt(action):
    try:
        print(repr(action()))
    except (ValueError, TypeError, LookupError, OverflowError) as error:
        print(type(error).__name__)


for text in ["", "hello wORLD", "they're 2nd-rate", "ǆungla ßeta ﬁn", "ΟΔΟΣ ΣΑΣ. Σ", "İstanbul", "ªb Ⅷ ⓐ", "Abc Def"]:
    print([text.lower(), text.upper(), text.title(), text.capitalize(), text.swapcase(), text.casefold()])
    print(text.islower(), text.isupper(), text.istitle())

for text in ["", "abc", "a1", "12", "²", "½", "四", "٣", " \t\x1c", "\u3000", "_x", "1x", "é·", "a\n", "\u200b"]:
    tests = [text.isalpha(), text.isalnum(), text.isdecimal(), text.isdigit(), text.isnumeric(), text.isspace()]
    print(ascii(text), tests, text.isidentifier(), text.isprintable(), text.isascii())

text = "añb,añb,,c"
for start, end in [(0, 99), (1, 6), (-4, -1), (10, 10), (11, 20), (5, 2), (-99, 3)]:
    print([(text.find(x, start, end), text.rfind(x, start, end), text.count(x, start, end)) for x in ["ñb", ",", ""]])
    print(text.startswith("", start, end), text.startswith(("x", "ñ"), start), text.endswith("ñ", start, end))
attempt(lambda: text.index("z"))
attempt(lambda: text.rindex("ñ", 0, 5))

for limit in [-1, 0, 1, 2, 9]:
    print(text.split(",", limit), text.rsplit(",", limit), " a\u2003b  c ".split(None, limit), " a b  c ".rsplit(None, limit))
    print(text.replace("ñ", "nn", limit), "añ".replace("", "-", limit), repr("".replace("", "-", limit)))
print("aaa".split("aa"), "aaa".rsplit("aa"), "aaaa".count("aa"), "".split(), "".split(","))
print(text.partition(","), text.rpartition(","), text.partition("z"), text.rpartition("z"))
attempt(lambda: text.split(""))
attempt(lambda: text.partition(""))

lines = "a\r\nb\rc\n\nd\x0b\u2028e\x85"
print(lines.splitlines(), lines.splitlines(True), "".splitlines(), "x".splitlines(keepends=True))
print(["éaxé".strip("éx"), "  a ".lstrip(), "\xa0a\xa0".rstrip(), "aa".strip(""), "ab".removeprefix("a"), "ab".removesuffix("")])
print(["a\tbé\tc\n\td".expandtabs(), "a\tb".expandtabs(3), "a\tb".expandtabs(tabsize=0)])
print(["é".center(4, "*"), "ab".center(5), "é".ljust(3, "·"), "é".rjust(0), "-1".zfill(5), "".zfill(2), "ab" * 3, "ab" * -1])
attempt(lambda: "a".center(3, "ab"))
print(text[::2], text[::-3], "abcdef"[4:0:-2], text[3:3] == "")


class Vowels:
    def __getitem__(self, code):
        if chr(code) not in "aeiou":
            raise LookupError(code)
        return "*"


print("banana é".translate(str.maketrans("an", "AN", "é")), "abc".translate({97: "xx", 98: None, 99: 0x1F642}))
print(str.maketrans({"a": "b", 99: None}), "banana".translate(Vowels()))
attempt(lambda: str.maketrans("ab", "c"))
attempt(lambda: "a".translate({97: -1}))
attempt(lambda: "-".join([["a"], [1]][1]))
