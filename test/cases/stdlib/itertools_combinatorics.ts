from itertools import combinations, combinations_with_replacement, permutations, product


def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__)


def labels(names: list[str], sizes: list[int]) -> list[str]:
    return [name.upper() + str(size + 1) for name, size in product(names, sizes)]


print(labels(["a", "b"], [1, 2]))
print(list(product()), list(product([1], [])), list(product("ab", [1], (None, 2.5))))
print(list(product("ab", [0], repeat=2)), list(product("ab", repeat=0)), list(product(*[[1, 2], [3], [4, 5]])))
for length in range(6):
    for choose in (permutations, combinations, combinations_with_replacement):
        print(length, " ".join(["".join(each) for each in choose("abcd", length)]), len(list(choose("", length))))
print(list(permutations(range(3))))
attempt(lambda: permutations("ab", -1))
attempt(lambda: combinations("ab", -1))
attempt(lambda: product("ab", repeat=-1))
