"""Binary min-heaps in lists. Items land where Python puts them, since programs print their heaps.

They move by swaps, so a comparison that raises loses none.
"""


def _rise(heap, at: int, top: int):
    item = heap[at]
    while at > top:
        parent = (at - 1) >> 1
        if not item < heap[parent]:
            break
        heap[at], heap[parent] = heap[parent], item
        at = parent


def _sink(heap, top: int):
    # Going all the way down and then back up takes fewer comparisons, because most items belong near the bottom.
    at, size = top, len(heap)
    while (child := 2 * at + 1) < size:
        if child + 1 < size and not heap[child] < heap[child + 1]:
            child += 1
        heap[at], heap[child] = heap[child], heap[at]
        at = child
    _rise(heap, at, top)


def heappush(heap: list, item, /):
    heap.append(item)
    _rise(heap, len(heap) - 1, 0)


def heappop(heap: list, /):
    last = heap.pop()
    return heapreplace(heap, last) if heap else last


def heapreplace(heap: list, item, /):
    least = heap[0]
    heap[0] = item
    _sink(heap, 0)
    return least


def heappushpop(heap: list, item, /):
    return heapreplace(heap, item) if heap and heap[0] < item else item


def heapify(heap: list, /):
    for top in range(len(heap) // 2 - 1, -1, -1):
        _sink(heap, top)


def _leaders(count, iterable, key, reverse):
    # Cutting back now and then bounds the memory. The sort is stable, so the earliest of equals stay.
    if count <= 0:
        return []
    ranked = []
    for item in iterable:
        ranked.append((item if key is None else key(item), item))
        if len(ranked) // 2 > max(count, 256):
            ranked.sort(key=lambda entry: entry[0], reverse=reverse)
            del ranked[count:]
    ranked.sort(key=lambda entry: entry[0], reverse=reverse)
    return [item for _, item in ranked[:count]]


def nsmallest(n: int, iterable, key=None): return _leaders(n, iterable, key, False)
def nlargest(n: int, iterable, key=None): return _leaders(n, iterable, key, True)


class _Head:
    """The next item of one input of `merge`. Of equals, that of the earlier input is less."""

    def __init__(self, item, rank, source: int, reverse: bool):
        self.item, self.rank, self.source, self.reverse = item, rank, source, reverse

    def __lt__(self, other):
        if self.rank == other.rank:
            return self.source < other.source
        return other.rank < self.rank if self.reverse else self.rank < other.rank


def merge(*iterables, key=None, reverse: int = False):
    sources = [_generator_of(iterable) for iterable in iterables]
    heads = []

    def advance(source):
        for item in sources[source]:
            heappush(heads, _Head(item, item if key is None else key(item), source, bool(reverse)))
            break

    for source in range(len(sources)):
        advance(source)
    while heads:
        head = heappop(heads)
        yield head.item
        advance(head.source)
