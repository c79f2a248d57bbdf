def build(count: int) -> str:
    text = ""
    for index in range(count):
        text += "é" if index % 2 else "x"
    return text


def keep_others_intact(count: int) -> None:
    text = str(count)
    seen = {}
    for index in range(count):
        text += "ü"
        print(text[-2], len(text), text in seen)
        text += str(index)
        if index % 2:
            seen[text] = index
    text += text
    print(text, seen, [key in seen for key in seen])


long = build(2_000_000)
print(len(long), long[-3:])
keep_others_intact(5)
