"""The properties of characters, and the normal forms of text."""

unidata_version = "15.0.0"


def category(character: str, /): return _ops.unicode.category(ord(character))
def combining(character: str, /): return _ops.unicode.combining_class(ord(character))
def bidirectional(character: str, /): return _ops.unicode.direction(ord(character))
def mirrored(character: str, /): return _ops.unicode.mirrored(ord(character))
def east_asian_width(character: str, /): return _ops.unicode.width(ord(character))


def _absent(default, kind):
    if not default:
        raise ValueError("not a " + kind)
    return default[0]


def decimal(character: str, /, *default):
    value = _ops.unicode.numeric(ord(character))
    return int(value) if character.isdecimal() else _absent(default, "decimal")


def digit(character: str, /, *default):
    value = _ops.unicode.numeric(ord(character))
    return int(value) if character.isdigit() else _absent(default, "digit")


def numeric(character: str, /, *default):
    value = _ops.unicode.numeric(ord(character))
    return value if character.isnumeric() else _absent(default, "numeric character")


def lookup(name: str, /):
    code = _ops.unicode.named(name)
    if code is None:
        raise KeyError(f"undefined character name '{name}'")
    return chr(code)


def normalize(form: str, text: str, /):
    if form != "NFC" and form != "NFD" and form != "NFKC" and form != "NFKD":
        raise ValueError("invalid normalization form")
    return text if text.isascii() else _ops.unicode.normalize(text, form.endswith("C"), "K" in form)


def is_normalized(form: str, text: str, /):
    return normalize(form, text) == text
