import random


def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__)


for seed in (0, 1, -7, 2**40 + 3, 1.5, -2.5, "", "taper", "\0\0é" * 900):
    random.seed(seed)
    print(random.random(), random.getrandbits(5), random.getrandbits(63), random.getrandbits(0))

random.seed(9)
print(random.randrange(10), random.randrange(-5, 5), random.randrange(100, 0, -7), random.randint(1, 1), random.randint(0, 2**62))
deck = list(range(12))
random.shuffle(deck)
print(deck, random.choice("xyz"), random.sample(deck, 12), random.sample(range(10**9), 2), random.sample(range(90), 8))
print(random.sample("ab", 5, counts=[4, 2]), random.choices("abc", k=4), random.choices("abc", [1, 0.5, 3], k=4))
print(random.choices("abc", cum_weights=(1, 2, 9), k=4), sum([random.random() for _ in range(2000)]))
for _ in range(8):
    print(random.uniform(1, 3), random.triangular(), random.triangular(1, 9, 2), random.gauss(), random.normalvariate(5, 2))
    print(random.lognormvariate(0, 1), random.expovariate(3), random.paretovariate(2), random.weibullvariate(1, 1.5))
    print([random.gammavariate(shape, 2) for shape in (0.3, 1, 7)], random.betavariate(2, 3), random.vonmisesvariate(1, 4))
    print([random.binomialvariate(n, p) for n in (0, 1, 12, 50, 9000) for p in (0, 0.3, 0.8, 1)])

first = random.Random(4)
first.gauss()
second = random.Random()
second.setstate(first.getstate())
print(first.gauss() == second.gauss(), first.random() == second.random(), first.getstate()[1][-3:])
attempt(lambda: first.setstate((3, (1, 2), None)))
attempt(lambda: random.randrange(0))
attempt(lambda: random.randrange(1, 5, 0))
attempt(lambda: random.randint(2, 1))
attempt(lambda: random.choice(""))
attempt(lambda: random.sample("ab", 3))
attempt(lambda: random.choices("ab", [1]))
attempt(lambda: random.choices("ab", [0, 0]))
attempt(lambda: random.getrandbits(-1))
attempt(lambda: random.gammavariate(0, 1))
