import itertools as it


def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__)


def noisy(count):
    try:
        for number in range(count):
            print("pull", number)
            yield number
    finally:
        print("closed")


counter = it.count(5)
print(next(counter), next(counter), counter, it.count(0.5, 2), list(zip("ab", it.count(1.5, -1))))
print(list(it.repeat("x", 2)), list(it.repeat(1, -1)), list(map(pow, range(3), it.repeat(2))))
print(list(it.islice(it.cycle([1, 2]), 5)), list(it.cycle("")))
print(list(it.chain()), list(it.chain([1], "ab", (2.5,))), next(it.chain([], [7])))
print(list(it.chain.from_iterable(range(n) for n in range(4))))
print(list(it.accumulate([1, 2, 3])), list(it.accumulate("ab", initial=">")), list(it.accumulate([2, 1, 3], max)))
print(list(it.accumulate([], initial=0)), list(it.accumulate(range(0))))
print(list(it.compress("abcd", [1, 0, 1])), list(it.filterfalse(None, [0, 1, 2, 0])))
print(list(it.takewhile(bool, [1, 0, 1])), list(it.dropwhile(bool, [1, 0, 1])), list(it.starmap(divmod, [(7, 2)])))
for bounds in [(0, 0, 1), (2, 1, 1), (1, 6, 3), (3, 3, 1), (0, 20, 4)]:
    source = iter(range(9))
    print(list(it.islice(source, *bounds)), list(source))
print(list(it.islice("abc", None)), list(it.islice("abc", 1, None)), list(it.islice("abc", None, None, 2)))
attempt(lambda: it.islice("abc", -1))
attempt(lambda: it.islice("abc", 0, 1, 0))
attempt(lambda: it.tee("abc", -1))
attempt(lambda: it.batched("abc", 0))

shared = noisy(3)
print(next(it.chain(shared)), list(it.islice(shared, 1)), list(shared))
left, right = it.tee(noisy(2))
print(next(left), list(right), list(left))
left, right = it.tee(range(200000))
print(sum(left), next(right))
del left, right

print(list(it.pairwise("abc")), list(it.pairwise("a")), list(it.batched(range(5), 2)))
print(list(it.zip_longest("abc", [1], fillvalue=0)), list(it.zip_longest()), list(it.zip_longest(*[[1], [2, 3]])))
print(list(it.zip_longest(*[iter("abcde")] * 2)))
print([(key, list(run)) for key, run in it.groupby([1, 3, 2, 4, 5], lambda n: n % 2)])
print([key for key, _ in it.groupby("aabca")], [(key, list(run)) for key, run in list(it.groupby("aab"))])
