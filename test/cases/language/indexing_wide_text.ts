import traceback

text = "".join(chr([97, 233, 0x4E2D, 0x1F600][index * index % 7 % 4]) for index in range(200000))
print(sum(text[index] == text[-1 - index] for index in range(len(text))))
print([ord(text[index * 7919 % len(text)]) for index in range(12)], text[31:35], text[-34:-30], text[100000:100003])
grown = ""
for index in range(300):
    grown += "é" if index % 3 else "a"
    if index % 50 == 49:
        print(len(grown), grown[index // 2], grown[index - 40])

try:
    {}[text[2]]
except KeyError as error:
    print(traceback.format_exc().splitlines()[::3][0], traceback.format_exception(error)[-1], end="")
print(traceback.format_exc(), end="")
