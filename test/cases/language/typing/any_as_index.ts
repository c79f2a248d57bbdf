# An index of unknown type might be a slice, which must not make what it picks or stores look like a list.
import json


def joined(parts: list[str]) -> str:
    at = json.loads("0")
    return parts[at] + parts[at + 1]


def merged(letters: list[str]) -> list[str]:
    parts = [letters[at] for at in json.loads("[2, 0, 1]")]
    parts[0:2] = [parts[0] + parts[1]]
    return parts


def replaced() -> int:
    pairs = [(1, "a"), (2, "b")]
    pairs[json.loads("1")] = (3, "c")
    number, text = pairs[1]
    return number + len(text)


print(joined(["a", "b"]), merged(["a", "b", "c"]), replaced())
