import copy


class Tokenizer:
    def __init__(self):
        self.vocabulary = ["a"]
        self.cache = {"a": 0}

    def __getstate__(self):
        return {**self.__dict__, "cache": None}


class Reloading(Tokenizer):
    def __setstate__(self, state):
        self.__dict__ = state
        self.cache = {}


class Upgrading(dict):
    def __init__(self):
        super().__init__(items=[1])
        self.version = 1

    def __setstate__(self, state):
        self.__dict__.update(state)
        self.version += 1


class Rebuilt:
    def __init__(self, parts):
        self.parts = parts
        self.uses = 0

    def __reduce__(self):
        return Rebuilt, (self.parts,)


for duplicate in [copy.copy, copy.deepcopy]:
    for tokenizer in [Tokenizer(), Reloading()]:
        twin = duplicate(tokenizer)
        print(type(twin).__name__, vars(twin), twin.vocabulary is tokenizer.vocabulary)
    table = Upgrading()
    print(duplicate(table), duplicate(table).version, duplicate(table)["items"] is table["items"])
    used = Rebuilt([1])
    used.uses = 5
    print(duplicate(used).uses, duplicate(used).parts is used.parts)

shared = Reloading()
first, second = copy.deepcopy([shared, shared])
print(first is second, first is shared, first.cache)
