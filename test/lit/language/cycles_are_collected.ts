# Each kind of cycle holds a suspended generator, whose `finally` shows that the cycle went while the program ran.
# RUN: taper run --jit=off %s | FileCheck --match-full-lines %s
# RUN: taper run --jit=eager %s | FileCheck --match-full-lines %s

freed: set[str] = set()


def watch(name: str, held=None):
    def suspended(held):
        try:
            yield
        finally:
            freed.add(name)

    generator = suspended(held)
    next(generator)
    return generator


class Node:
    def __init__(self, payload):
        self.payload = payload
        self.link = None

    def method(self):
        return self.payload


def linked(name: str):
    first, second = Node(watch(name)), Node(None)
    first.link, second.link = second, first
    return first


def through_containers():
    items = [watch("list")]
    items.append((items,))
    table = {"payload": watch("dict")}
    table["self"] = table
    member = Node(watch("set"))
    member.link = {member}


def through_functions():
    payload = watch("closure")

    def recursive():
        return payload, recursive

    node = Node(watch("method"))
    node.link = node.method


def through_a_generator():
    node = Node(None)
    node.link = watch("generator", node)


def through_an_exception():
    error = ValueError(watch("exception"))
    error.__cause__ = KeyError(error)


kept = linked("kept")
linked("object")
through_containers()
through_functions()
through_a_generator()
through_an_exception()
for _ in range(20000):
    litter = Node(None)
    litter.link = litter

# CHECK:      closure dict exception generator list method object set
# CHECK-NEXT: True
print(*sorted(freed))
print(kept.link.link is kept)
