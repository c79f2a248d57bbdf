"""Fills lines with words, which may break after a hyphen."""


def _is_letters(text: str, count: int):
    return len(text) == count and text.replace("_", "a").isalpha()


def _breaks_before(word: str, at: int):
    before, after = word[:at], word[at:]
    if after.startswith("--") and after.lstrip("-")[:1].isalnum() and not before.endswith("-"):
        return before[-1].isalnum() or before[-1] in "_!\"'&.,?"
    if before.endswith("--") and after[0].isalnum():
        return before.rstrip("-") != "" and _breaks_before(word, len(before.rstrip("-")))
    joins_left = _is_letters(before[-3:-1], 2) or (before[-3:-2] == "-" and _is_letters(before[-4:-1:2], 2))
    joins_right = _is_letters(after[:2], 2) or (after[1:2] == "-" and _is_letters(after[:3:2], 2))
    return before.endswith("-") and joins_left and joins_right


def _pieces(word: str):
    cuts = [0] + [at for at in range(1, len(word)) if "-" in word and _breaks_before(word, at)] + [len(word)]
    return [word[start:end] for start, end in zip(cuts, cuts[1:])]


def _wrap(text: str, width: int):
    lines = []
    line = ""
    for word in text.split():
        line += " " if line else ""
        for piece in _pieces(word):
            while len(line) + len(piece) > width:
                if len(line) <= width < len(piece):  # It fits on no line, so it starts on this one.
                    room = width - len(line)
                    hyphen = piece.rfind("-", 0, room)
                    cut = hyphen + 1 if hyphen > 0 and piece[:hyphen].strip("-") else room
                    line, piece = line + piece[:cut], piece[cut:]
                else:
                    line = line.rstrip()
                lines.append(line)
                line = ""
            line += piece
    return lines + [line] if line else lines
