text = "héllo wörld héllo"
for bounds in [(), (3,), (-5,), (0, 4), (20,), (9, 2), (17,)]:
    print(text.find("llo", *bounds), text.rfind("llo", *bounds), text.find("", *bounds))
print([word.center(width, "*") for word in ["a", "ab"] for width in [0, 4, 5]], "-7".zfill(4), "x".zfill(3))
print("a,b,c".rsplit(",", 1), " a b  c ".rsplit(None, 1), "a.b.c".rpartition("."), "abc".rpartition("."))
print("a\r\nb\n\nc\r".splitlines(), "a\r\nb".splitlines(True), "".splitlines())
print([(word.isalpha(), word.isalnum(), word.isdecimal(), word.isascii()) for word in ["", "é", "a1", "12", "a b"]])

table = {n: n * n for n in range(5)}
del table[3]
for step in range(100):
    table[step + 10] = step
    table.popitem()
print(table.popitem(), table.popitem(), table)
