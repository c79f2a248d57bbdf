"""An object that a compiled loop stores in itself is collected, whichever variable it is stored from."""
closed = [0]


def witness():
    try:
        yield 1
    finally:
        closed[0] += 1


def started():
    held = witness()
    next(held)
    return held


class Node:
    def __init__(self, held):
        self.held = held
        self.link = None


def tie(count):
    node = Node(None)
    for index in range(count):
        for _ in range(1 + index % 2):
            node = Node(None)
        node.held = started()
        node.link = node if index % 3 else None


tie(30000)
print(closed[0] > 25000)
