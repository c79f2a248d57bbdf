from operator import attrgetter, call, methodcaller


def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__)


class Node:
    def __init__(self, name, parent=None):
        self.name, self.parent = name, parent

    def greet(self, greeting, mark="."):
        return f"{greeting} {self.name}{mark}"


leaf = Node("leaf", Node("root"))
print(attrgetter("name")(leaf), attrgetter("parent.name", "name")(leaf), attrgetter("a.b", "c"))
print(methodcaller("greet", "hi", mark="!")(leaf), methodcaller("upper")("a"), methodcaller("f", 1, k="v"))
print(call(leaf.greet, "bye", mark="?"), min([leaf, Node("bud")], key=attrgetter("name")).name)
attempt(lambda: attrgetter("size")(leaf))
